import { bootstrapPercentile, comparePercentiles } from '../../src/stats/bootstrap-percentile';
import { wilson } from '../../src/stats/wilson';
import { evaluate, HUMAN, only, ownRules, record, runOf, times } from '../support/gate-runs';

const near = (interval, digits = 9) => interval.map((end) => expect.closeTo(end, digits));
const numbered = (count, make) =>
  Array.from({ length: count }, (_, index) => ({ id: `c${1000 + index}`, ...make(index) }));
const intervalOf = (cases, rule, options) =>
  ownRules(evaluate(cases, { gate: only({ ...rule, confidence: 0.95 }), ...options }))[0].interval;

describe("a rule's interval is in its metric's unit", () => {
  // Costs of 1 and 3 have a deviation of 1, so the mean of 100 lies within 0.2 of 2. The baseline always costs 1.
  const spending = numbered(100, (index) => ({ was: [{ cost_usd: 1 }], now: [{ cost_usd: 1 + 2 * (index % 2) }] }));
  const metrics = { total: { sum: 'cost_usd' } };

  test.each([
    [{ metric: 'cost_per_case_usd', above: 5 }, [1.8, 2.2], 1],
    [{ metric: 'cost_per_case_usd', rises: 5 }, [0.8, 1.2], 1],
    [{ metric: 'total', above: 500 }, [180, 220], -1],
    [{ metric: 'total', rises: 500 }, [80, 120], -1],
  ])('%j', (rule, interval, digits) => {
    expect(intervalOf(spending, rule, { metrics })).toEqual(near(interval, digits));
  });

  test('a sum over too few cases has none', () => {
    expect(intervalOf(spending.slice(0, 9), { metric: 'total', above: 500 }, { metrics })).toBeNull();
  });

  test('a count', () => {
    const interval = intervalOf([...times(4, 'p>f'), ...times(16, 'p>p')], { metric: 'regressions', above: 9 });
    expect(interval).toEqual(near(wilson(4, 20).interval.map((end) => end * 20)));
  });

  test('a share leaves out the cases that add nothing to it, and its change is a share too', () => {
    const claims = (met, of) => [{ verdicts: { check: { letter: 'p', counts: { met, of } } } }];
    const graders = { check: { type: 'faithfulness' } };
    const cases = numbered(100, (index) => ({ was: claims(1, 1), now: claims(index % 2, 1) }));
    const silent = times(50, { was: claims(0, 0), now: claims(0, 0) });
    expect(intervalOf([...cases, ...silent], { metric: 'faithfulness', below: 0.1 }, { graders })).toEqual(
      near(wilson(50, 100).interval),
    );
    expect(intervalOf(cases, { metric: 'faithfulness', drops: 0.9 }, { graders })).toEqual(near([-0.6, -0.4], 1));
  });

  test('cases that add nothing to a share do not make up the 30 units that its spread needs', () => {
    const claims = (met, of) => ({ now: [{ verdicts: { check: { letter: 'p', counts: { met, of } } } }] });
    const cases = [...times(5, claims(4, 10)), ...times(5, claims(6, 10)), ...times(30, claims(0, 0))];
    const graders = { check: { type: 'faithfulness' } };
    expect(intervalOf(cases, { metric: 'faithfulness', below: 0.1 }, { graders })).toEqual(
      near(wilson(5, 10).interval),
    );
  });

  test.each([undefined, 'pair'])('a percentile, clustered by %s', (cluster_by) => {
    const size = cluster_by ? 2 : 1;
    const cases = numbered(100 * size, (index) => ({
      was: [{ latency_ms: 1000 * index }],
      now: [{ latency_ms: 2000 * index }],
      pair: index >> 1,
    }));
    const units = Array.from({ length: 100 }, (_, unit) => {
      const baseline = Array.from({ length: size }, (_, index) => unit * size + index);
      return { baseline, candidate: baseline.map((seconds) => 2 * seconds) };
    });
    const alone = bootstrapPercentile(
      units.map((unit) => unit.candidate),
      95,
      { seed: 1 },
    );
    const found = ['above', 'rises'].map((test) =>
      intervalOf(cases, { metric: 'latency_p95_s', [test]: 999 }, { cluster_by }),
    );
    expect(found).toEqual([alone.interval, comparePercentiles(units, 95, { seed: 1 }).interval]);
    expect(found).not.toContain(null);
  });

  test('each cluster is one unit', () => {
    const cases = numbered(20, (index) => ({ now: index < 4 ? 'f' : 'p', document: index >> 2 }));
    expect(intervalOf(cases, { metric: 'pass_rate', below: 0.1 }, { cluster_by: 'document' })).toEqual(
      near(wilson(4, 5).interval),
    );
  });
});

describe("a report's metrics", () => {
  const answer = (letter, cost_usd) => [{ verdicts: { check: letter }, cost_usd, latency_ms: 500 }];
  const cases = [...'ppppppfffp'].map((was, index) => ({
    was: answer(was, 1),
    now: answer(index < 9 ? 'p' : 'f', 3),
    slice: 'a',
  }));

  test('have an interval for a share, and a difference for all but counts', () => {
    const { metrics, paired, slices } = evaluate(cases);
    const rates = {
      baseline: { value: 0.7, n: 10, interval: near(wilson(7, 10).interval) },
      candidate: { value: 0.9, n: 10, interval: near(wilson(9, 10).interval) },
    };
    const difference = { value: expect.closeTo(0.2), n: 10, interval: paired.interval };
    expect([metrics.pass_rate, slices[0].metrics.pass_rate]).toEqual([{ ...rates, difference }, rates]);
    expect(metrics.cost_per_case_usd).toEqual({
      baseline: { value: 1, n: 10, interval: null },
      candidate: { value: 3, n: 10, interval: null },
      difference: { value: 2, n: 10, interval: null, note: 'too little data for an interval' },
    });
    expect(metrics.error_rate.candidate.interval).toEqual(near(wilson(0, 10).interval));
    expect(metrics.latency_p95_s.candidate).toMatchObject({ value: 0.5, note: expect.stringContaining('the maximum') });
    expect(metrics.regressions).toEqual({ baseline: null, candidate: { value: 1, n: 10, interval: null } });
    const none = { value: 0, n: 0, interval: null };
    expect([metrics.critical_failures, metrics.privacy_leaks]).toEqual(times(2, { baseline: none, candidate: none }));
  });

  test('say what is unknown', () => {
    const unpriced = [...cases, { was: answer('p', 1), now: answer('p', null) }, 'p'];
    expect(evaluate(unpriced).metrics.cost_per_case_usd).toMatchObject({
      baseline: { value: 1 },
      candidate: { value: null, n: 0, note: 'not reported for every answer' },
      difference: { value: null, interval: null, note: 'unknown for one role' },
    });
    expect(evaluate(['e>p']).metrics.pass_rate).toMatchObject({
      baseline: { value: null, note: 'nothing to count' },
      difference: { value: null },
    });
    const { metrics } = evaluate(['p']);
    expect([metrics.pass_rate.baseline, metrics.regressions]).toEqual([null, undefined]);
  });

  test('have no interval after an early stop', () => {
    const halted = record('work_ended', { halt: { reason: 'fail_fast', message: '' } });
    const { metrics, rules, detectable_drop } = runOf([...cases, 'u>u']).decide([halted]);
    const note = 'stopped early';
    expect(metrics.pass_rate).toMatchObject({
      candidate: { interval: null, note },
      difference: { interval: null, note },
    });
    expect([rules[0].metric, detectable_drop]).toEqual(['critical_failures', { value: null, note }]);
  });
});

describe('a gain', () => {
  const gained = (fixed, ...more) => evaluate([...times(fixed, 'f>p'), ...more], { graders: { check: HUMAN } }).paired;

  test.each(['p>e', 'p>w', 'p>u', 'w>f'])('is not claimed while %s could undo it', (missing) => {
    expect([gained(7, missing, missing).finding, gained(14, missing, missing).finding]).toEqual([
      'no_clear_difference',
      'better',
    ]);
  });

  test('or a loss in a slice is claimed only if it survives the adjustment', () => {
    const slice = (name, count, was, now) => [
      ...times(count, { was, now, slice: name }),
      ...times(4, { was: 'p', now: 'p', slice: name }),
    ];
    const { slices } = evaluate([
      ...slice('a', 6, 'f', 'p'),
      ...slice('b', 9, 'f', 'p'),
      ...slice('c', 9, 'p', 'f'),
      ...slice('d', 6, 'p', 'p'),
    ]);
    expect(slices.map(({ paired }) => paired.finding)).toEqual([
      'no_clear_difference',
      'better',
      'worse',
      'no_case_changed',
    ]);
  });

  test('is tested for each grader that applies in a slice', () => {
    const both = { was: 'p', now: [{ verdicts: { a: 'p', b: 'f' } }], slice: 'x', only: ['a', 'b'] };
    const { slices, graders } = evaluate(
      [...times(10, both), { was: 'p', now: 'p', slice: 'x', only: ['a'] }, { was: 'p', now: 'p', only: ['c'] }],
      {
        graders: { a: {}, b: {}, c: {} },
      },
    );
    expect(Object.keys(slices[0].graders)).toEqual(['a', 'b']);
    expect(slices[0].graders).toMatchObject({
      a: { paired: { both_pass: 11 } },
      b: { paired: { regressed: 10, unpaired: 0 } },
    });
    expect(graders.b.samples.candidate).toMatchObject({ planned: 10, failed: 10 });
  });
});
