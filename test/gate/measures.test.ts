import { ExactNumber } from '../../src/common/json';
import { ownMetricApplies } from '../../src/compare/tally/own-metrics';
import { evaluate, HUMAN, JUDGE, only, ownRules, quarantine, runOf, waiver } from '../support/gate-runs';

const candidate = ({ metrics }, name) => [metrics[name].candidate.value, metrics[name].candidate.n];

/** The statuses of one rule at each of several limits. */
const statuses = (cases, metric, test, limits, options, records) =>
  ownRules(
    runOf(cases, { gate: only(...limits.map((limit) => ({ metric, [test]: limit }))), ...options }).decide(records),
  ).map(({ status }) => status);

const TIPPING = ['held', 'undecided', 'fired'];

describe("a suite's own metric", () => {
  const metrics = { own: { mean: 'output.x' } };
  const giving = (...values) => ({ now: values.map((x) => (x === 'e' ? x : { reply: { output: { x } } })) });

  test.each([
    [2.5, 2.5],
    [new ExactNumber('2.50'), 2.5],
    [' -12.75 ', -12.75],
    ['1E10', 1e10],
    ['25e-2', 0.25],
    [['a', 'b'], 2],
    ['Yes', 1],
    ['true', 1],
    ['no', 0],
    ['not', null],
    ['piano', null],
    ['0x10', null],
    ['3 apples', null],
    ['', null],
    ['1e101', null],
    [{}, null],
  ])('reads %j as %j', (given, value) => {
    expect(candidate(evaluate([giving(given)], { metrics }), 'own')[0]).toBe(value);
  });

  test.each([
    ['citations', 1],
    ['retrieved', 2],
    ['tool_calls', 1],
    ['tool_calls.0.arguments.count', 7],
    ['stages.found', 5],
    ['usage.total_tokens', 9],
  ])('reads %s', (mean, value) => {
    const reply = {
      citations: ['a'],
      retrieved: ['a', 'b'],
      tool_calls: [{ arguments: { count: 7 } }],
      stages: { found: 5 },
    };
    const usage = { total_tokens: 9, input_tokens: 1, output_tokens: 1 };
    expect(candidate(evaluate([{ now: [{ reply, usage }] }], { metrics: { own: { mean } } }), 'own')).toEqual([
      value,
      1,
    ]);
  });

  test("reads a case's reference", () => {
    const { plan, cases } = runOf(['p'], { metrics: { own: { mean: 'reference.total' } } });
    const applies = (reference) => ownMetricApplies(plan.suite.metrics.own, { ...cases[0].planned.case, reference });
    expect([{ total: 3 }, {}, undefined].map(applies)).toEqual([true, false, false]);
  });

  test.each(['citations', 'retrieved', 'tool_calls'])('counts no %s as 0', (mean) => {
    expect(candidate(evaluate(['p'], { metrics: { own: { mean } } }), 'own')).toEqual([0, 1]);
  });

  test('a missing yes or no can move it only so far, and a missing number any distance', () => {
    expect(statuses([giving(true, false, 'e', 'e')], 'own', 'below', [0.25, 0.75, 0.76], { metrics })).toEqual(TIPPING);
    for (const test of ['below', 'above']) {
      const cases = [giving(true), giving(false, 1, 'e')];
      expect(statuses(cases, 'own', test, [-99, 99], { metrics })).toEqual(['undecided', 'undecided']);
      expect(statuses([giving('e'), giving({})], 'own', test, [-99, 99], { metrics })).toEqual([
        'undecided',
        'undecided',
      ]);
    }
  });

  test('a case without its divisor is left out, and an answer without it is missing', () => {
    const cases = [{ ...giving(6), pages: 2 }, giving(99)];
    const per = (path) => ({ metrics: { own: { sum: 'output.x', per: path } } });
    expect(statuses(cases, 'own', 'above', [3, 2.9], per('metadata.pages'))).toEqual(['held', 'fired']);
    const unstated = [{ now: [{ reply: { output: { x: 6, y: 2 } } }] }, giving(99)];
    expect(candidate(evaluate(unstated, per('output.y')), 'own')).toEqual([3, 2]);
    expect(statuses(unstated, 'own', 'above', [999], per('output.y'))).toEqual(['undecided']);
  });

  test('a sum is not divided, and a quarantined error is not missing from it', () => {
    const options = { metrics: { own: { sum: 'output.x' } } };
    expect(statuses([giving(2, 3, 'e')], 'own', 'above', [5, 4], options, [quarantine('c0')])).toEqual([
      'held',
      'fired',
    ]);
  });
});

describe('actions', () => {
  const took = (...action) => ({ reply: { action } });
  const judged = (letter, actions) => ({ verdicts: { other: 'p', action: { letter, actions } } });
  const graders = { other: {}, action: { ...JUDGE, type: 'action' } };

  test.each([
    [['handoff'], judged('f', { handoff: false }), 'pass', [1, 1]],
    [['handoff'], judged('p', { handoff: true }), 'fail', [0, 1]],
    [['handoff', 'answer'], judged('f', { handoff: false, answer: true }), 'fail', [0, 1]],
    [['handoff', 'answer'], judged('p', { handoff: true, answer: true }), 'fail', [null, 0]],
  ])('expecting %j, %j labelled %s', (action, sample, verdict, recall) => {
    const run = runOf([{ action, now: [sample] }], { graders });
    const evaluation = run.decide([run.label('c0', 'Ana', verdict, { grader: 'action' })]);
    expect(candidate(evaluation, 'handoff_recall')).toEqual(recall);
  });

  test('one handoff among several actions counts', () => {
    const now = [took('answer', 'handoff'), judged('p', { handoff: false, offer_handoff: true })];
    expect(
      candidate(evaluate([{ action: ['handoff'], now }], { graders: { check: {}, ...graders } }), 'handoff_recall'),
    ).toEqual([1, 2]);
  });

  test('an action that nobody stated is missing, and one that a person will state is waited for', () => {
    const decided = (letter) =>
      evaluate([{ action: ['handoff'], now: [judged('p', { handoff: true }), judged(letter)] }], {
        graders,
        gate: only({ metric: 'handoff_recall', below: 0.6 }),
      });
    expect(['p', 'w'].map((letter) => ownRules(decided(letter))[0])).toMatchObject([
      { status: 'undecided', waits: false },
      { status: 'undecided', waits: true },
    ]);
  });

  test('a handoff that no case expects counts against precision', () => {
    expect(candidate(evaluate([{ now: [took('handoff'), {}] }]), 'handoff_precision')).toEqual([0, 1]);
  });

  test('precision is at worst one more wrong handoff for each missing answer, and at best one more right one', () => {
    const cases = [
      { action: ['handoff'], now: [took('handoff'), 'e', 'e'] },
      { action: ['answer'], now: [took('handoff'), 'e', 'e'] },
    ];
    expect(statuses(cases, 'handoff_precision', 'below', [0.25, 0.26, 0.75, 0.76])).toEqual([
      'held',
      'undecided',
      'undecided',
      'fired',
    ]);
  });
});

describe('claims', () => {
  const graders = { check: { ...JUDGE, type: 'faithfulness' }, cited: { type: 'citation_validity' } };
  const claims = (check) => ({ verdicts: { check, cited: { letter: 'p', counts: { met: 5, of: 5 } } } });
  const whole = claims({ letter: 'p', counts: { met: 1, of: 2 } });
  const gate = only({ metric: 'faithfulness', below: 0.5 });

  test.each([
    ['n', { status: 'held' }],
    ['g', { status: 'undecided', waits: false }],
    ['w', { status: 'undecided', waits: true }],
    [
      { letter: 'p', by: 'human' },
      { status: 'undecided', waits: false },
    ],
    ['p', { status: 'held' }],
  ])('beside a verdict of %j', (other, rule) => {
    const evaluation = evaluate([{ now: [whole, claims(other)] }], { graders, gate });
    expect(ownRules(evaluation)[0]).toMatchObject({ ...rule, value: 0.5, n: 2 });
  });

  test('an answer that might hold any number of claims does not hide a warning', () => {
    const warning = { ...only(), warn_if: [{ metric: 'faithfulness', below: 0.6 }] };
    expect(ownRules(evaluate([{ now: [whole, 'e'] }], { graders, gate: warning }))[0].status).toBe('fired');
  });
});

describe('spend', () => {
  test('tokens are a mean over answers, and unknown when one answer lacks them', () => {
    const using = (...usages) => evaluate([{ now: usages.map((usage) => ({ usage })) }]);
    const known = { input_tokens: 3, output_tokens: 1 };
    expect(candidate(using(known, { total_tokens: 8 }), 'tokens_per_case')).toEqual([6, 2]);
    expect(candidate(using(known, { input_tokens: 3 }), 'tokens_per_case')).toEqual([null, 0]);
  });

  test('one answer without a cost or a latency makes it unknown, and an unfinished sample does not', () => {
    const read = (other) =>
      ['cost_per_case_usd', 'latency_p95_s'].map(
        (name) => candidate(evaluate([{ now: [{ cost_usd: 2, latency_ms: 3000 }, other] }]), name)[0],
      );
    expect([read({}), read('u')]).toEqual([
      [null, null],
      [2, 3],
    ]);
  });

  test("a judge's failed call counts only if it was billed", () => {
    const spent = (...responses) => {
      const judge_calls = responses.map(([status, cost_usd]) => ({ response: { status, cost_usd } }));
      return evaluate([{ now: [{ cost_usd: 4, verdicts: { check: { letter: 'p', judge_calls } } }, 'e'] }]).cost_usd;
    };
    expect(spent(['answered', 1], ['errored', null], ['errored', 2])).toEqual({ product: 4, evaluation: 3 });
    expect(spent(['answered', 1], ['answered', null]).evaluation).toBeNull();
  });
});

describe('error_rate', () => {
  test('an unfinished sample may yet be an error', () => {
    expect(statuses(['peuu'], 'error_rate', 'above', [0.75, 0.25, 0.24])).toEqual(TIPPING);
  });

  test('a rule leaves quarantined errors out, and the report does not', () => {
    const run = runOf(['pe', 'ppee', 'e'], { gate: only({ metric: 'error_rate', above: 0.25 }) });
    const evaluation = run.decide([quarantine('c1'), quarantine('c2')]);
    expect(ownRules(evaluation)[0]).toMatchObject({ status: 'held', value: 0.25, n: 4 });
    expect(candidate(evaluation, 'error_rate')).toEqual([4 / 7, 7]);
  });

  test("a waiver does not excuse its case's errors", () => {
    expect(statuses(['fe', 'pp'], 'error_rate', 'above', [0.2], {}, [waiver('c0')])).toEqual(['fired']);
  });
});

test('hard metrics count the cases and samples that were checked', () => {
  const cases = ['pf', 'pp', 'e'].map((now) => ({ now, critical: true }));
  const evaluation = evaluate(cases, { graders: { must_not_contain: {} } });
  expect([candidate(evaluation, 'critical_failures'), candidate(evaluation, 'privacy_leaks')]).toEqual([
    [1, 2],
    [1, 4],
  ]);
});

test('a change is of the cases that both roles have a value for', () => {
  expect(evaluate(['f>e', 'p>p']).metrics.pass_rate.difference).toMatchObject({ value: 0, n: 1 });
  expect(evaluate([{ was: 'p', now: [{ cost_usd: 1 }] }]).metrics.cost_per_case_usd.difference.value).toBeNull();
});

test.each([
  ['n', 1],
  ['p', 0],
])('under a human grader, a baseline with the verdict %s has %i pending', (was, pending) => {
  const { samples } = evaluate([{ was, now: 'p' }], { graders: { human: HUMAN } });
  expect([samples.baseline.pending, samples.candidate.pending]).toEqual([pending, 0]);
});

test('a pending verdict can tip a rule either way', () => {
  const options = { graders: { check: HUMAN } };
  expect(statuses(['pfww'], 'pass_rate', 'below', [0.25, 0.75, 0.76], options)).toEqual(TIPPING);
  expect(statuses(['pfww'], 'pass_rate', 'above', [0.75, 0.25, 0.24], options)).toEqual(TIPPING);
});

test.each([
  [{ output: '' }, true],
  [{ output: null }, true],
  [{ ended: 'refused' }, true],
  [{ action: ['handoff'] }, true],
  [{ action: ['decline'] }, true],
  [{ output: { total: 1, needs_review: true } }, true],
  [{ output: { paid: true, needs_review: false } }, undefined],
  [{ output: 'I never abstain.' }, undefined],
])('the reply %j abstains: %s', (reply, abstained) => {
  expect(runOf([{ now: [{ reply }] }]).cases[0].samples[0].abstained).toBe(abstained);
});
