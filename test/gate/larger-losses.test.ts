import fc from 'fast-check';
import { assess } from '../../src/gate/assess';
import { readEvidence } from '../../src/gate/evidence';
import { canWiden } from '../../src/gate/rules/wide-interval';
import { evaluate, only, ownRules, runOf, times } from '../support/gate-runs';
import { seeded } from '../support/seeded';

const scoring = (...scores) => [
  { verdicts: Object.fromEntries(scores.map((score, at) => [['check', 'other'][at], { letter: 's', score }])) },
];
const falling = (losses) => losses.map((loss) => ({ was: scoring(0.9), now: scoring(0.9 - loss) }));
const little = (count) => times(count, 0).map((_, at) => 0.02 + 0.001 * at);
const FORMAT_2 = { plan: { format: 2 } };
const decisions = (cases, options) => [FORMAT_2, {}].map((plan) => evaluate(cases, { ...options, ...plan }).decision);

describe('one large loss among small ones', () => {
  test('of a score is blocked, and the reason says why the interval disagrees', () => {
    const cases = falling([...little(19), 0.8]);
    expect([decisions(falling(little(20))), decisions(cases)]).toEqual([
      ['blocked', 'blocked'],
      ['pass', 'blocked'],
    ]);
    const { reasons, score_drops, graders } = evaluate(cases);
    expect(reasons[0].message).toBe(
      'The score of check is worse beyond doubt: by 0.0675 over 20 cases (one-sided p < 0.0001). ' +
        'The test caps the largest losses, whose spread would hide the others.',
    );
    expect(score_drops[0].capped).toBe(true);
    expect(graders).toEqual(evaluate(cases, FORMAT_2).graders);
    expect(evaluate(falling(little(20))).reasons[0].message).not.toContain('caps');
  });

  test.each([
    ['repeats', [...times(7, 'ppppp>ppppf'), 'ppppp>fffff'], {}],
    ['clusters', [...times(7, 'p>f'), ...times(9, { was: 'p', now: 'f', doc: 'a' }), 'p>p'], { cluster_by: 'doc' }],
  ])('of a pass rate with %s is blocked', (_, cases, suite) => {
    const options = { ...suite, gate: { block_if: [], review: [] } };
    expect(decisions(cases, options)).toEqual(['pass', 'blocked']);
    expect(evaluate(cases, options).reasons[0].message).toContain('caps the largest losses');
  });

  test.each([{ drops: 0.01 }, { drops: '1%' }, { below: 0.89 }])('leaves the rule %j undecided', (limit) => {
    const gate = only({ metric: 'score', grader: 'check', confidence: 0.95, ...limit });
    const cases = falling([...little(9), 0.8]);
    expect([decisions(falling(little(10)), { gate }), decisions(cases, { gate })]).toEqual([
      ['blocked', 'blocked'],
      ['pass', 'inconclusive'],
    ]);
    expect(ownRules(evaluate(cases, { gate }))[0].why).toContain('a test that caps the largest losses is past it');
  });
});

test.each([
  [{ metric: 'pass_rate', drops: 0 }, [...times(9, 'ppppp>ppppf'), ...times(30, 'p>p')], 'ppppf>ppppp', 'ppppf>ppppf'],
  [
    { metric: 'cases_lost', above: 0.1 },
    [...times(9, 'ppppp>ppppf'), ...times(30, 'p>p')],
    'ppppf>ppppp',
    'ppppf>ppppf',
  ],
  [{ metric: 'pass_rate', below: 0.87 }, times(39, 'ppppf'), 'ppppp', 'ppppf'],
])('the rule %j does not hold because a further failure widens its interval', (rule, others, better, worse) => {
  const gate = only({ ...rule, confidence: 0.95 });
  expect([better, worse].map((last) => decisions([...others, last], { gate }))).toEqual([
    ['blocked', 'blocked'],
    ['pass', 'inconclusive'],
  ]);
});

test.each([
  ['few units', times(29, 'ppppf'), 0.87],
  ['one sample a case', [...times(29, 'f'), 'p'], 0.12],
])('a rate whose interval cannot widen holds as before: %s', (_, cases, below) => {
  const gate = only({ metric: 'pass_rate', below, confidence: 0.95 });
  expect(decisions(cases, { gate })).toEqual(['pass', 'pass']);
});

test('a pass rate is marked as capped only where the cap decides', () => {
  const drop = (cases) => evaluate(cases, { gate: { block_if: [], review: [] } }).max_drop;
  const drops = [times(8, 'p>f'), ['ppppp>ppppf', 'ppppp>fffff']].map(drop);
  expect(drops.map(({ status, capped }) => [status, capped])).toEqual([
    ['fired', undefined],
    ['held', undefined],
  ]);
});

test('a grader with `max_drop: false` is not tested', () => {
  const cases = times(8, { was: scoring(0.9, 0.9), now: scoring(0.1, 0.9) });
  const { decision, score_drops } = evaluate(cases, { graders: { check: { max_drop: false }, other: {} } });
  expect([decision, score_drops.map(({ scope }) => scope.grader)]).toEqual(['pass', ['other']]);
});

describe('the capped test of a rule with a confidence', () => {
  const statusOf = (cases, rule, suite) =>
    ownRules(evaluate(cases, { gate: only({ confidence: 0.95, ...rule }), ...suite }))[0].status;

  test('is at the level of one end of the interval', () => {
    // z = √3 over four cases gives t = 3, and p = 0.029.
    const status = (confidence) =>
      statusOf(falling([0.01, 0.01, 0.8, 0]), { metric: 'score', grader: 'check', drops: 0, confidence });
    expect([0.95, 0.94].map(status)).toEqual(['held', 'undecided']);
  });

  test.each([
    { metric: 'pass_rate', below: 0.84 },
    { metric: 'regressions', above: 25 },
  ])('takes %j over 30 clusters, though one has a single case', (rule) => {
    const cases = times(29, [...'ppppf']).flatMap((all, doc) => all.map((now) => ({ was: 'p', now, doc })));
    expect(statusOf([...cases, { was: 'p', now: 'f', doc: 'alone' }], rule, { cluster_by: 'doc' })).toBe('undecided');
  });

  test('counts no answer without claims as a unit', () => {
    const claims = (met, of) => ({ now: [{ verdicts: { check: { letter: 'p', counts: { met, of } } } }] });
    const [rule, graders] = [{ metric: 'faithfulness', below: 0.84 }, { check: { type: 'faithfulness' } }];
    const status = (count) => statusOf([...times(count, claims(4, 5)), claims(0, 0)], rule, { graders });
    expect([29, 30].map(status)).toEqual(['held', 'undecided']);
  });

  test.each([
    ['frequency', 'pp>p', true],
    ['frequency', 'p>p', false],
    ['share', 'pp>pp', false],
  ])('for a change in a %s, over cases %s, applies: %s', (kind, written, applies) => {
    const { rows } = readEvidence(runOf(times(30, written)).input());
    expect(canWiden({ kind }, true, rows, times(30, { sum: 0, cases: 1 }))).toBe(applies);
  });
});

test.each([
  [times(7, 0.4), 'blocked'],
  [[...times(6, 0.4), ...times(94, 0)], 'blocked'],
  [times(6, 0.4), 'inconclusive'],
  [[0.01, 0.8], 'inconclusive'],
  [[...times(5, 0.4), ...times(5, 0)], 'inconclusive'],
  [[...times(5, 0.4), ...times(95, 0)], 'pass'],
  [[0.4, 0, 0], 'pass'],
  [[0, 0, 0], 'pass'],
])('scores that fall by set %# end as %s', (losses, decision) => {
  expect(evaluate(falling(losses)).decision).toBe(decision);
});

test('too few cases are named as the cause', () => {
  expect(evaluate(falling(times(3, 0.4))).reasons[0].message).toContain('too few cases or clusters to rule out chance');
});

test('a fall in a few large clusters is no pass, though small ones hold', () => {
  const inCluster = (doc, size, loss) => falling(times(size, loss)).map((one) => ({ ...one, doc }));
  const large = [60, 25, 10].flatMap((size) => inCluster(size, size, 0.3));
  const all = [...large, ...inCluster('a', 1, 0), ...inCluster('b', 1, 0)];
  const suite = { cluster_by: 'doc' };
  const gate = { block_if: [{ metric: 'score', grader: 'check', drops: 0.05 }] };
  expect([decisions(large, suite), decisions(all, suite), decisions(all, { ...suite, gate })]).toEqual([
    ['blocked', 'inconclusive'],
    ['blocked', 'inconclusive'],
    ['blocked', 'blocked'],
  ]);
});

const ORDER = ['held', 'undecided', 'fired'];
const worstOf = (rules) => Math.max(...rules.map(({ status }) => ORDER.indexOf(status)));
const worsening = fc.tuple(fc.nat(99), fc.constantFrom(0.01, 0.3, 4));
const scoreLoss = fc.oneof(
  { arbitrary: fc.integer({ min: -3, max: 20 }).map((steps) => steps / 200), weight: 8 },
  fc.constantFrom(0, 0.9, -0.2),
);

describe('a worse case', () => {
  test('lifts no block of a score, and passes nothing that was undecided or that format 2 blocked', () => {
    const reached = new Set();
    const suites = fc.record({
      better: fc.constantFrom(undefined, 'lower'),
      cluster_by: fc.constantFrom(undefined, undefined, 'doc'),
      max_drop: fc.constantFrom(0, 0, 0.002),
    });
    const pairs = fc.array(fc.tuple(scoreLoss, scoreLoss, scoreLoss, fc.oneof(fc.nat(20), fc.nat(1))), {
      minLength: 1,
      maxLength: 16,
    });
    const property = fc.property(pairs, suites, worsening, (losses, { better, cluster_by, max_drop }, [place, by]) => {
      const score = (loss) => (better ? 5 + loss : 5 - loss);
      const outcome = (more, plan) => {
        const cases = losses.map(([first, repeat, other, doc], at) => ({
          was: scoring(5, 5),
          now: [
            ...scoring(score(first + (at === place % losses.length ? more : 0)), 5 - other),
            ...scoring(score(repeat), 5 - other),
          ],
          doc,
        }));
        const graders = { check: { better, scale: [0, 10] }, other: {} };
        return worstOf(assess(runOf(cases, { graders, cluster_by, gate: { max_drop }, ...plan }).input()).scoreDrops);
      };
      const before = outcome(0);
      reached.add(before);
      expect(outcome(by)).toBeGreaterThanOrEqual(before);
      if (outcome(0, FORMAT_2) > 0) expect(before).toBeGreaterThan(0);
    });
    fc.assert(property, seeded(150));
    expect(reached.size).toBe(3);
  });

  test('makes no rule on a score with a confidence hold', () => {
    const reached = new Set();
    const limits = fc.constantFrom({ drops: 0 }, { drops: '1%' }, { below: 0.88 });
    const property = fc.property(
      fc.array(scoreLoss, { minLength: 2, maxLength: 12 }),
      limits,
      worsening,
      (losses, limit, [place, by]) => {
        const gate = only({ metric: 'score', grader: 'check', confidence: 0.95, ...limit });
        const status = (some) => assess(runOf(falling(some), { gate }).input()).rules[2].status;
        const [before, at] = [status(losses), place % losses.length];
        reached.add(before);
        if (before !== 'held') expect(status(losses.with(at, losses[at] + by))).not.toBe('held');
      },
    );
    fc.assert(property, seeded(150));
    expect(reached.size).toBe(3);
  });

  test('lifts no block of the pass rate, with repeats, clusters and further rounds', () => {
    const reached = new Set();
    const failures = fc.constantFrom(0, 1, 1, 1, 1, 2);
    const failing = (count) => 'f'.repeat(count).padEnd(5, 'p');
    const cases = fc.array(fc.tuple(fc.constantFrom(0, 0, 0, 0, 1), failures, failures, fc.nat(20)), {
      minLength: 6,
      maxLength: 14,
    });
    const suites = fc.record({
      cluster_by: fc.constantFrom(undefined, 'doc'),
      gate: fc.record({ max_drop: fc.constantFrom(0, 0.03) }),
      plan: fc.constantFrom({}, { extra_samples_of: ['baseline', 'candidate'] }),
    });
    const property = fc.property(cases, suites, fc.nat(99), (all, suite, place) => {
      const status = (worse) => {
        const written = all.map(([was, now, later, doc], at) => ({
          was: failing(was),
          now: failing(at === worse ? 5 : now),
          rounds: [`${failing(was)}>${failing(later)}`],
          doc,
        }));
        return assess(runOf(written, suite).input()).maxDrop.status;
      };
      const before = status(-1);
      reached.add(before);
      if (before === 'fired') expect(status(place % all.length)).toBe('fired');
    });
    fc.assert(property, seeded(80));
    expect([...reached].sort()).toEqual(['fired', 'held']);
  });
});
