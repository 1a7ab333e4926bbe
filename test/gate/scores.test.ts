import { decide } from '../../src/gate/decide';
import { seededRandom } from '../../src/stats/random';
import { codes, evaluate, only, ownRules, quarantine, runOf, times } from '../support/gate-runs';

/** A number is a score with no verdict, and a text is as elsewhere. */
const samples = (one, grader = 'check') =>
  typeof one === 'string' ? one : [one].flat().map((score) => ({ verdicts: { [grader]: { letter: 's', score } } }));
const pair = (was, now, more) => ({ was: samples(was), now: samples(now), ...more });
const wobble = (index) => 0.01 * ((index * 7) % 5);
const set = (was, now, count = 20) => times(count, 0).map((_, at) => pair(was - wobble(at), now - wobble(at + 1)));
const SCALED = { graders: { check: { scale: [0, 1] } } };

test('a score that falls is blocked, one that rises passes, and `better` turns both', () => {
  const fallen = evaluate(set(0.95, 0.55));
  expect(fallen.reasons).toMatchObject([
    { code: 'worse', message: expect.stringMatching(/score of check is worse.*by 0.4 /) },
  ]);
  expect(fallen.graders.check.score).toMatchObject({
    difference: expect.closeTo(-0.4, 9),
    finding: 'worse',
    improved: [],
  });
  expect(fallen.cases[0].candidate).toMatchObject({ outcome: 'scored', scores: { check: 0.53 } });
  expect(evaluate(set(0.55, 0.95)).decision).toBe('pass');
  const lower = { graders: { check: { better: 'lower' } } };
  expect([evaluate(set(0.95, 0.55), lower).decision, evaluate(set(0.55, 0.95), lower).decision]).toEqual([
    'pass',
    'blocked',
  ]);
});

test('the margin is a share of the scale', () => {
  const decision = (max_drop) =>
    evaluate(set(4.5, 4.2), { graders: { check: { scale: [1, 5] } }, gate: { max_drop } }).decision;
  expect([0.05, 0.1, null].map(decision)).toEqual(['blocked', 'pass', 'pass']);
});

test('noisy unchanged scores of three graders are blocked in about one run of a hundred', () => {
  const random = seededRandom(1);
  const names = ['a', 'b', 'c'];
  const sample = () => [
    { verdicts: Object.fromEntries(names.map((name) => [name, { letter: 's', score: random() }])) },
  ];
  const graders = Object.fromEntries(names.map((name) => [name, {}]));
  const blocked = times(200, 0).filter(
    () =>
      evaluate(
        times(12, 0).map(() => ({ was: sample(), now: sample() })),
        { graders },
      ).decision !== 'pass',
  );
  expect(blocked.length).toBeLessThanOrEqual(5);
});

describe('a missing score', () => {
  const gate = { max_error_rate: 1, review: [] };

  test('is left out of the mean, and could be anything on the scale', () => {
    const cases = [...set(0.9, 0.9), pair(0.9, 'e')];
    expect(evaluate(cases, { ...SCALED, gate })).toMatchObject({
      decision: 'pass',
      graders: { check: { score: { candidate: { n: 20 } } } },
    });
    expect(evaluate([...set(0.9, 0.9), ...times(10, pair(0.9, 'e'))], { ...SCALED, gate }).decision).toBe(
      'inconclusive',
    );
    expect(evaluate([...set(0.95, 0.55), pair(0.9, 'e')], { ...SCALED, gate }).decision).toBe('blocked');
  });

  test('without a scale leaves the run inconclusive, until the case is quarantined', () => {
    const run = runOf([...set(0.9, 0.9), pair(0.9, 'e')], { gate });
    expect(codes(run.decide().reasons)).toEqual(['rule_undecided']);
    expect(run.decide([quarantine('c20')]).decision).toBe('pass');
  });

  test('undoes a gain that rests on it', () => {
    const { score } = evaluate([...set(0.5, 0.6), ...times(5, pair(0.9, 'e'))], SCALED).graders.check;
    expect(score).toMatchObject({ finding: 'no_clear_difference', note: 'missing scores could undo the gain' });
  });
});

test('a single case that loses is undecided', () => {
  expect([evaluate([pair(0.9, 0.5)]).decision, evaluate([pair(0.5, 0.9)]).decision]).toEqual(['inconclusive', 'pass']);
});

test('rules on a score, also by slice and with a confidence', () => {
  const cases = [
    ...set(0.9, 0.8).map((one) => ({ ...one, slice: 'a' })),
    ...set(0.9, 0.9).map((one) => ({ ...one, slice: 'b' })),
  ];
  const rule = (more) => ({ metric: 'score', grader: 'check', ...more });
  const decided = evaluate(cases, {
    gate: only(
      rule({ drops: 0.02, per: 'slice' }),
      rule({ drops: 0.04, confidence: 0.95 }),
      rule({ drops: 0.04 }),
      rule({ below: 0.8 }),
    ),
  });
  expect(ownRules(decided).map(({ status }) => status)).toEqual(['fired', 'held', 'held', 'fired', 'held']);
  expect(decided.slices.map(({ graders }) => graders.check.score.finding)).toEqual(['worse', 'no_clear_difference']);
});

test("a case's score is the mean of its samples, and the mean is over cases", () => {
  const { score } = evaluate([pair([1, 1, 1], [0, 1, 1]), pair(0, 0)], SCALED).graders.check;
  expect([score.baseline.value, score.candidate.value]).toEqual([0.5, expect.closeTo(1 / 3, 12)]);
  expect(score.distribution.candidate).toEqual([1, 0, 0, 0, 0, 0, 1, 0, 0, 0]);
});

test('an interval over few cases is shown within its scale, and sealed as it is', () => {
  const input = runOf([pair(1, 2, { slice: 'a' }), pair(2, 5, { slice: 'a' })], {
    graders: { check: { scale: [1, 5] } },
  }).input();
  const { evaluation, figures } = decide(input);
  const cut = { baseline: { interval: [1, 5] }, candidate: { interval: [1, 5] }, interval: [-4, 4] };
  expect([evaluation, ...evaluation.slices].map(({ graders }) => graders.check.score.candidate.interval)).toEqual(
    times(2, [1, 5]),
  );
  expect(evaluation.graders.check.score).toMatchObject(cut);
  // t is 12.706 with one degree of freedom.
  expect(figures.scores.check.interval).toEqual([expect.closeTo(2 - 12.706, 3), expect.closeTo(2 + 12.706, 3)]);
  expect(figures.scores.check.candidate.interval[1]).toBeCloseTo(3.5 + 1.5 * 12.706, 2);
  expect(decide(input, evaluation).figures).toEqual(figures);
});

test("a slice's score is tested from ten cases that its grader applies to", () => {
  const findingWith = (scored) => {
    const cases = [
      ...set(0.9, 0.5, scored).map((one) => ({ ...one, slice: 'a', only: ['check'] })),
      ...times(10, { was: 'p', now: 'p', slice: 'a', only: ['other'] }),
    ];
    return evaluate(cases, { graders: { check: {}, other: {} } }).slices[0].graders.check.score.finding;
  };
  expect([9, 10].map(findingWith)).toEqual(['not_tested', 'worse']);
});

describe('the test of a drop', () => {
  const gate = { max_error_rate: 1, review: [] };

  test('is off without max_drop, and for a plan of format 1', () => {
    const drops = (options) => evaluate(set(0.95, 0.55), options).score_drops.map(({ status, n }) => [status, n]);
    expect([{}, { gate: { max_drop: null } }, { plan: { format: 1 } }].map(drops)).toEqual([[['fired', 20]], [], []]);
  });

  test('is one Holm family over the graders', () => {
    const losses = [0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0, 0];
    const sample = (a, b) => [{ verdicts: { a: { letter: 's', score: a }, b: { letter: 's', score: b } } }];
    const pOfA = (lossOfB, plan) =>
      evaluate(
        losses.map((loss, at) => ({ was: sample(1, 1), now: sample(1 - loss, 1 - lossOfB(at)) })),
        {
          graders: { a: {}, b: {} },
          plan,
        },
      ).score_drops[0].p_value;
    const clearLoss = (at) => 0.5 + wobble(at);
    const noLoss = (at) => (at % 2 ? 0.1 : -0.1);
    // z = √6 gives 0.007153. The other's p is that of eight losses in eight, 1/256, and comes first.
    expect(pOfA(clearLoss)).toBeCloseTo(2 / 256, 9);
    expect(pOfA(noLoss)).toBeCloseTo(2 * 0.007153, 5);
    // t = 4.583 with 7 degrees of freedom.
    expect(pOfA(clearLoss, { format: 2 })).toBeCloseTo(0.001268, 5);
    expect(pOfA(noLoss, { format: 2 })).toBeCloseTo(2 * 0.001268, 5);
  });

  test.each([
    ['higher', (score) => score],
    ['lower', (score) => 6 - score],
  ])('takes a missing score as the worst end of the scale, where %s is better', (better, turned) => {
    const graders = { check: { scale: [1, 5], ...(better === 'lower' && { better }) } };
    const partly = (score) => [...samples(turned(score)), 'e'];
    const status = (now, max_drop) =>
      evaluate(
        times(20, 0).map((_, at) => ({ was: samples(turned(4 + wobble(at))), now: partly(now) })),
        { graders, gate: { ...gate, max_drop } },
      ).score_drops[0].status;
    // At worst the mean is (5 + 1) / 2, a quarter of the scale under the baseline's, and at best (2 + 5) / 2, an eighth.
    expect([status(5, '24%'), status(5, '27%')]).toEqual(['undecided', 'held']);
    expect([status(2, '12%'), status(2, '14%')]).toEqual(['fired', 'undecided']);
  });

  test('is not passed because missing scores would widen the spread', () => {
    const { decision } = evaluate([...set(0.9, 0.85), pair(0.9, 'e')], {
      graders: { check: { scale: [-9, 1] } },
      gate,
    });
    expect(decision).not.toBe('pass');
  });
});
