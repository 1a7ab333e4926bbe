import { decide } from '../../src/gate/decide';
import { evaluate, HUMAN, only, ownRules, runOf, times, waiver } from '../support/gate-runs';

const BOTH = { extra_samples_of: ['baseline', 'candidate'] };
const ruleOn = (cases, rule, options) =>
  ownRules(decide(runOf(cases, { gate: only(rule), ...options }).input()).figures)[0];
const scoring = (score, grader = 'check') => [{ verdicts: { [grader]: { letter: 's', score } } }];
const scored = (was, now) => ({ was: scoring(was), now: scoring(now) });

test('a rule is sealed with its confidence, and with how small its scope was', () => {
  const rule = { metric: 'pass_rate', below: 0.5 };
  expect(ruleOn(['p'], { ...rule, confidence: 0.9, min_cases: 2 })).toMatchObject({
    confidence: 0.9,
    too_few: { cases: 1, min_cases: 2 },
  });
  expect(Object.keys(ruleOn(['p'], rule))).not.toEqual(
    expect.arrayContaining([expect.stringMatching(/confidence|too_few/)]),
  );
});

test('a rule with no case in its scope is skipped in a part of the set, and undecided in the whole', () => {
  const part = { plan: { dataset: { cases: 1, total_cases: 2 } } };
  const rule = { metric: 'pass_rate', below: 0.5, per: 'slice' };
  const elsewhere = { ...rule, where: { slice: 'other' } };
  expect([ruleOn(['f'], elsewhere, part), ruleOn(['f'], elsewhere), ruleOn(['f'], rule, part)]).toMatchObject([
    { status: 'skipped', why: 'empty_scope' },
    { status: 'undecided', why: 'not_applicable' },
    { status: 'fired' },
  ]);
});

test('with one system in both roles, only a rule on pairs is applied, and only after a release', () => {
  const systems = { baseline: { version: '1' }, candidate: { version: '1' } };
  const release = { run: 'earlier', graders: ['check'] };
  const why = (rule, plan) => ruleOn(['p>f', 'p>p'], rule, { plan: { systems, ...plan } }).why;
  const [pairs, rate] = [
    { metric: 'regressions', above: 0 },
    { metric: 'pass_rate', drops: 0 },
  ];
  expect([why(pairs), why(rate, { release }), why(pairs, { release })]).toEqual(['same_system', 'same_system', null]);
});

describe('probes', () => {
  const graders = { check: {}, probe: {} };
  const probe = (one) => ({ ...one, only: ['check', 'probe'], probe: 'promise', synthetic: true });
  const ordinary = (one) => ({ ...one, only: ['check'] });

  test('count as critical failures and regressions like any case', () => {
    const cases = [ordinary({ was: 'p', now: 'p' }), probe({ was: 'p', now: 'f', critical: true })];
    const { rules } = evaluate(cases, { graders, gate: only({ metric: 'regressions', above: 0 }) });
    expect(rules.map(({ status }) => status)).toEqual(['fired', 'held', 'fired']);
  });

  test('stay out of the rate of a grader that does not ask for them', () => {
    const cases = [ordinary({ now: 'f' }), ...times(3, probe({ now: 'p' }))];
    const rule = { metric: 'pass_rate', grader: 'check', below: 0.5 };
    for (const where of [undefined, { slice: 'a' }])
      expect(ruleOn(cases, rule, { graders, configs: { check: { type: 'budget', tokens: 9, where } } })).toMatchObject({
        status: 'fired',
        n: 1,
      });
  });
});

test('an undecided rule says that samples are missing if any is, and names only the cases that could tip it', () => {
  const unknown = { now: [{ reply: { output: {} } }] };
  const known = { now: [{ reply: { output: { size: 1 } } }] };
  const metrics = { size: { mean: 'output.size' } };
  expect(ruleOn([known, unknown, 'e'], { metric: 'size', above: 5 }, { metrics })).toMatchObject({
    why: 'samples_missing',
    cases: ['c1', 'c2'],
  });
  const split = (other) => ({ now: [{ verdicts: { check: other === 'w' ? 'p' : 'w', other } }] });
  const graders = { check: HUMAN, other: HUMAN };
  expect(
    ruleOn([split('w'), split('p')], { metric: 'pass_rate', grader: 'check', below: 0.6 }, { graders }),
  ).toMatchObject({ waits: true, cases: ['c1'] });
});

test('with a confidence, cases_lost is of the planned samples, and regressions still of the confirmed flips', () => {
  const cases = [{ was: 'p', now: 'f', again: 'pp>pp' }, ...times(9, 'p>p')];
  const value = (metric, confidence) => ruleOn(cases, { metric, above: 5, confidence }, { plan: BOTH }).value;
  expect([value('cases_lost', 0.95), value('cases_lost'), value('regressions', 0.95)]).toEqual([1, 0, 0]);
});

test('a case that is new since the baseline is not behind a drop', () => {
  expect(ruleOn([scored(-1, -2), { now: scoring(-3) }], { metric: 'score', grader: 'check', drops: 0 }).cases).toEqual([
    'c0',
  ]);
});

test('scores without a scale that are missing in both roles leave a rule on their change undecided', () => {
  const cases = [scored(1, 1), scored(2, 2), { was: 'e', now: 'e' }];
  expect(ruleOn(cases, { metric: 'score', grader: 'check', drops: 0.1, confidence: 0.95 })).toMatchObject({
    status: 'undecided',
    value: 1.5,
  });
});

describe('the test of the whole set', () => {
  const gate = { block_if: [], review: [], max_error_rate: 1 };

  test('is absent when it is off, and has no value without a complete pair', () => {
    expect(evaluate(['p>p'], { gate: { max_drop: null } }).max_drop).toBeNull();
    expect(evaluate(['p>e'], { gate }).max_drop).toMatchObject({ status: 'undecided', value: null, p_value: null });
  });

  test('names the baseline before an earlier release', () => {
    const run = runOf([...times(8, 'p>f'), 'p>p'], { gate, plan: { release: { run: 'earlier', graders: ['check'] } } });
    for (const { planned } of run.cases) planned.earlier_rate = 1;
    expect(run.decide().max_drop).toMatchObject({ status: 'fired' });
    expect(run.decide().max_drop.since).toBeUndefined();
  });

  test('is undecided when missing samples could undo a loss that is beyond doubt as seen', () => {
    expect(evaluate([...times(6, 'p>f'), ...times(3, 'f>e'), 'p>p'], { gate }).max_drop.status).toBe('undecided');
  });

  test('of a score is not passed where the worst of a missing one widens the spread', () => {
    const cases = [
      ...[0.04, 0.05, 0.06, 0.05, 0.04, 0.06].map((loss) => scored(0.9, 0.9 - loss)),
      { was: scoring(0.9), now: 'e' },
    ];
    const drop = (plan) => evaluate(cases, { graders: { check: { scale: [-99, 1] } }, gate, plan }).score_drops[0];
    expect(drop({ format: 2 })).toMatchObject({ status: 'undecided', p_value: expect.closeTo(0, 3) });
    expect(drop()).toMatchObject({ status: 'undecided', why: 'samples without a result could still tip it' });
  });

  test("of a score leaves waived cases out of the other graders' part in Holm's family", () => {
    const both = (a, b, letter = 's') => [{ verdicts: { a: { letter: 's', score: a }, b: { letter, score: b } } }];
    const cases = [0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0, 0].map((loss, at) => ({
      was: both(1, 1),
      now: both(1 - loss, 0.5 - at / 100),
    }));
    const run = runOf([...cases, { was: both(1, 1), now: both(1, 99, 'f') }], { graders: { a: {}, b: {} }, gate });
    expect(run.decide([waiver('c8', { graders: ['b'] })]).score_drops[0].p_value).toBeCloseTo(2 / 256, 9);
  });
});
