import { durationMs, exceeds, PERCENT } from '../../src/gate/rules/limits';
import { HUMAN, only, ownRules, quarantine, runOf, times, waiver } from '../support/gate-runs';

const found = (cases, rule, records = [], options = {}) =>
  ownRules(runOf(cases, { gate: only(rule), ...options }).decide(records))[0];
const costing = (was, now) => ({ was: [{ cost_usd: was }], now: [{ cost_usd: now }] });
const LOST = { metric: 'cases_lost', above: 0 };
const COST = { metric: 'cost_per_case_usd', rises: '25%' };

describe('a rule says why it has no answer', () => {
  const proved = { metric: 'pass_rate', below: 0.9, confidence: 0.95, prove: true };
  test.each([
    [[costing(1, null)], COST, 'cost_per_case_usd is unknown'],
    [[costing(null, 1)], COST, "the baseline's cost_per_case_usd is unknown"],
    [[costing(null, 1)], { metric: 'cost_per_case_usd', drops: 1 }, "the baseline's cost_per_case_usd is unknown"],
    [[costing(1, 2)], { ...COST, confidence: 0.95 }, 'there is too little data for an interval'],
    [['p'], proved, 'the interval lies on both sides of the limit'],
    [['p>e'], LOST, 'no case has a complete result'],
    [['p>p', 'p>e'], LOST, 'samples without a result could still tip it'],
    [['p>p', 'p>u'], LOST, 'samples without a result could still tip it'],
  ])('%j, %j', (cases, rule, why) => {
    expect(found(cases, rule)).toMatchObject({ status: 'undecided', why, waits: false });
  });

  test('or is skipped, when all its cases are excused and it has nothing to prove', () => {
    const rule = { metric: 'pass_rate', below: 0.9 };
    const both = [quarantine('c0'), quarantine('c1')];
    expect(found(['e', 'e'], rule, both)).toMatchObject({
      status: 'skipped',
      why: 'its cases have only quarantined errors',
    });
    expect(found(['f'], rule, [waiver('c0')])).toMatchObject({ status: 'skipped', why: 'its cases are all waived' });
    const unexcused = [
      found(['e', 'e'], proved, both),
      found(['f'], proved, [waiver('c0')]),
      found(['p>e', 'p>p'], COST, both),
      found(['p>e', 'p>g'], COST, [quarantine('c0')]),
    ];
    expect(unexcused.map(({ status }) => status)).toEqual(times(4, 'undecided'));
  });
});

test('a case that is new, or has no verdict in the baseline, does not switch off the rule beside it', () => {
  for (const other of ['p', 'n>p']) expect(found(['p>f', other], LOST)).toMatchObject({ status: 'fired', n: 1 });
});

test("a waiver does not lift a case's cost", () => {
  const dear = { now: [{ verdicts: { check: 'f' }, cost_usd: 9 }] };
  expect(found([dear], { metric: 'cost_per_case_usd', above: 1 }, [waiver('c0')]).status).toBe('fired');
});

test('a rule that fires names its scope and the cases that got worse', () => {
  const rule = { metric: 'pass_rate', drops: 0, per: 'slice', where: { slice: 'a' }, grader: 'check' };
  const cases = ['p>f', 'p>p', 'f>f', 'ppf>pff', 'pff>ppf', 'f', 'ppf>ppf'].map((one) => {
    const [now, was] = one.split('>').reverse();
    return { was, now, slice: 'a' };
  });
  const { scope, cases: behind } = found(cases, rule);
  expect(scope).toEqual({ where: { slice: 'a' }, per: { by: 'slice', value: 'a' }, grader: 'check', cases: 7 });
  expect(behind).toEqual(['c0', 'c3']);
  expect(found(['p', 'f', 'e', 'f'], { metric: 'pass_rate', below: 0.9 })).toMatchObject({
    statement: 'pass_rate below 0.9',
    cases: ['c1', 'c3'],
  });
});

test('a missing cost could tip a relative rule, also from zero', () => {
  const statuses = (rule) =>
    [1, 0].map((cost) => found([costing(cost, cost), { was: 'e', now: [{ cost_usd: cost }] }], rule).status);
  expect(statuses({ metric: 'cost_per_case_usd', drops: '25%' })).toEqual(['undecided', 'undecided']);
  const errored = [costing(1, 1), { was: [{ cost_usd: 1 }], now: 'e' }];
  expect([COST, { ...COST, confidence: 0.95 }].map((rule) => found(errored, rule).status)).toEqual(
    times(2, 'undecided'),
  );
});

describe('confidence', () => {
  test('is the level of the interval, for a share too', () => {
    const cases = [...times(7, 'p'), ...times(3, 'f')];
    const rule = { metric: 'answer_correctness', below: 0.85 };
    const at = (confidence) => found(cases, { ...rule, confidence }, [], { graders: { must_include: {} } }).status;
    expect([0.6, 0.95].map(at)).toEqual(['fired', 'held']);
  });

  test('without an interval, a value within the limit holds unless it must be proved', () => {
    const at = (prove) => found([costing(1, 1)], { ...COST, confidence: 0.95, prove }).status;
    expect([false, true].map(at)).toEqual(['held', 'undecided']);
  });

  test("a change shows the difference's interval", () => {
    const { interval } = found(times(4, 'p>p'), { metric: 'pass_rate', drops: 0, confidence: 0.95 });
    expect(interval).toEqual([expect.closeTo(-0.49, 2), expect.closeTo(0.49, 2)]);
  });

  test("the baseline's missing claims could tip it too", () => {
    const claims = (met) => [{ verdicts: { check: { letter: 'p', counts: { met, of: 10 } } } }];
    const cases = [
      ...Array.from({ length: 30 }, (_, n) => ({ was: claims(n % 3), now: claims(1) })),
      { was: 'e', now: claims(1) },
    ];
    const rule = { metric: 'faithfulness', drops: 0.2, confidence: 0.95 };
    expect(found(cases, rule, [], { graders: { check: { type: 'faithfulness' } } }).status).toBe('undecided');
  });
});

describe('errors and pending verdicts together', () => {
  const human = { graders: { check: HUMAN } };
  test.each([
    // People could make it fire, though only a retry could make it hold.
    [['p>e', 'p>w', 'p>w'], { ...LOST, above: 0.5 }, { waits: true, cases: ['c1', 'c2'] }],
    // The verdict matters only if the error beside it goes one way.
    [['e>w', 'p>p'], { metric: 'regressions', above: 0 }, { waits: true, cases: ['c0'] }],
    [['w>e', 'p>p'], { metric: 'regressions', above: 0 }, { waits: true, cases: ['c0'] }],
    [['f>w', 'p>e'], { metric: 'regressions', above: 0 }, { waits: false, cases: ['c1'] }],
    [['p>e', 'p>e', 'p>w', 'p>p'], { ...LOST, above: 1 }, { waits: false, cases: ['c0', 'c1'] }],
  ])('%j', (cases, rule, expected) => {
    expect(found(cases, rule, [], human)).toMatchObject({ status: 'undecided', ...expected });
  });
});

test('limits are read strictly', () => {
  const percentages = ['12.25%', '.25 %', '-5%', 'x5%', '5%x', '5.x%', '.x%'];
  expect(percentages.filter((text) => PERCENT.test(text))).toEqual(percentages.slice(0, 3));
  expect(['10y', '11y', '7', '0d'].map(durationMs)).toEqual([315_576_000_000, null, null, null]);
  expect([exceeds(Infinity, 1), exceeds(-Infinity, 1), exceeds(0.1 + 0.2, 0.3), exceeds(1e-17, 0, 1)]).toEqual([
    true,
    false,
    false,
    false,
  ]);
});
