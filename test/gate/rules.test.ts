import { codes, evaluate, only, ownRules, runOf, times } from '../support/gate-runs';

const status = (cases, rule, options) => ownRules(evaluate(cases, { gate: only(rule), ...options }))[0].status;
const mix = (counts) => Object.entries(counts).flatMap(([one, count]) => times(count, one));
const costing = (was, now) => ({ was: [{ cost_usd: was }], now: [{ cost_usd: now }] });

describe('each test is strict', () => {
  test.each([
    ['cases_lost above', { metric: 'cases_lost', above: 2 }, (n) => mix({ 'p>f': 3 + n, 'f>p': 1 })],
    ['regressions above', { metric: 'regressions', above: 2 }, (n) => mix({ 'p>f': 2 + n, 'f>p': 5 })],
    ['pass_rate below', { metric: 'pass_rate', below: 0.7 }, (n) => mix({ p: 7 - n, f: 3 + n })],
    ['pass_rate below a percentage', { metric: 'pass_rate', below: '57%' }, (n) => mix({ p: 57 - n, f: 43 + n })],
    ['pass_rate drops', { metric: 'pass_rate', drops: 0.1 }, (n) => mix({ 'p>p': 7 - n, 'p>f': 1 + n, 'f>f': 2 })],
    ['a relative drop', { metric: 'pass_rate', drops: '25%' }, (n) => mix({ 'p>p': 6 - n, 'p>f': 2 + n, 'f>f': 2 })],
    ['error_rate above', { metric: 'error_rate', above: '20%' }, (n) => mix({ p: 8 - n, e: 2 + n })],
    [
      'a relative rise',
      { metric: 'cost_per_case_usd', rises: '25%' },
      (n) => times(7, costing(0.07, 0.0875 + n * 1e-9)),
    ],
    ['an absolute rise', { metric: 'cost_per_case_usd', rises: 0.2 }, (n) => times(3, costing(0.7, 0.9 + n * 1e-9))],
    ['thirds', { metric: 'cases_lost', above: 2 }, (n) => mix({ 'ppp>ppf': 6 + n })],
    ['thirds that cancel', { metric: 'cases_lost', above: 0 }, (n) => mix({ 'ppp>ppf': 900 + n, 'fff>pff': 900 })],
    ['latency', { metric: 'latency_p95_s', above: 1.1 }, (n) => [{ now: [{ latency_ms: 1100 + n }] }]],
  ])('%s', (_, rule, cases) => {
    expect([-1, 0, 1].map((past) => status(cases(past), rule))).toEqual(['held', 'held', 'fired']);
  });

  test('any rise from zero fires a relative rule', () => {
    const rule = { metric: 'cost_per_case_usd', rises: '25%' };
    expect([status([costing(0, 0)], rule), status([costing(0, 1e-9)], rule)]).toEqual(['held', 'fired']);
  });
});

describe('scopes', () => {
  test('the default gate tests each slice, and the cases without one', () => {
    const lost = { was: 'p', now: 'f' };
    const { decision, blocking_cases, ...rest } = evaluate([
      ...times(2, { ...lost, slice: 'edge' }),
      ...times(9, { was: 'f', now: 'p', slice: 'everyday' }),
      ...times(3, lost),
    ]);
    expect(ownRules(rest).map(({ statement, status, value }) => [statement, status, value])).toEqual([
      ['cases_lost above 2 in slice edge', 'held', 2],
      ['cases_lost above 2 in slice everyday', 'held', -9],
      ['cases_lost above 2 in cases without slice', 'fired', 3],
      ['cost_per_case_usd rises by more than 25%', 'undecided', null],
    ]);
    expect([decision, blocking_cases]).toEqual(['blocked', ['c11', 'c12', 'c13']]);
  });

  test('where and grader narrow a rule', () => {
    const graders = { sum: {}, tone: {} };
    const cases = [
      { now: [{ verdicts: { sum: 'p', tone: 'f' } }], split: 'held_out' },
      { now: 'f', split: 'dev' },
    ];
    const rule = { metric: 'pass_rate', below: 1, where: { split: 'held_out' } };
    expect(['sum', 'tone'].map((grader) => status(cases, { ...rule, grader }, { graders }))).toEqual(['held', 'fired']);
  });

  test('rules that compare are skipped without a baseline, and where all cases are new', () => {
    expect(ownRules(evaluate(['p'])).map(({ why }) => why)).toEqual(['there is no baseline', 'there is no baseline']);
    const grown = evaluate([
      { was: 'p', now: 'p', slice: 'a' },
      { now: 'p', slice: 'b' },
    ]);
    expect(ownRules(grown)[1]).toMatchObject({ status: 'skipped', why: 'its cases are all new since the baseline' });
    expect([grown.decision, grown.new_cases]).toEqual(['pass', ['c1']]);
  });

  test('a tier skips a scope that it has no case of', () => {
    const rule = { metric: 'pass_rate', below: 1, where: { split: 'held_out' } };
    const plan = { dataset: { version: 'set', cases: 1, total_cases: 9, tier: 'pr' } };
    const evaluation = evaluate(['p'], { gate: only(rule), plan });
    expect([ownRules(evaluation)[0].status, codes(evaluation.warnings)]).toEqual(['skipped', ['partial_set']]);
    expect(status(['p'], rule)).toBe('undecided');
  });

  test('a scope below min_cases is read instead, also with review: []', () => {
    const gate = only({ metric: 'pass_rate', below: 0.9, min_cases: 3 });
    const run = runOf(['p', 'f'], { gate });
    expect(run.decide()).toMatchObject({ decision: 'awaiting_review', waiting: times(2, { why: ['small_scope'] }) });
    expect(run.decide([run.review('c0', 'Ana'), run.review('c1', 'Ana')]).decision).toBe('pass');
    expect(evaluate(['p', 'f', 'p'], { gate }).decision).toBe('blocked');
  });

  test('fields and graders may have any name', () => {
    const cases = [{ was: 'p', now: 'f', constructor: '__proto__' }, 'p>p'];
    const evaluation = evaluate(cases, { slice_by: ['constructor'], graders: { constructor: {} } });
    expect(evaluation.slices.map(({ value }) => value)).toEqual(['__proto__', null]);
    expect(evaluation.graders.constructor.paired.regressed).toBe(1);
  });
});

describe('confidence', () => {
  const drop = { metric: 'pass_rate', drops: 0.05, confidence: 0.95 };
  test.each([
    [{ 'p>f': 30, 'p>p': 70 }, 'fired', 'fired'],
    [{ 'p>f': 8, 'p>p': 92 }, 'held', 'undecided'],
    [{ 'p>p': 10 }, 'held', 'undecided'],
    [{ 'p>p': 100 }, 'held', 'held'],
  ])('%j is %s, and with prove %s', (counts, plain, proved) => {
    expect([status(mix(counts), drop), status(mix(counts), { ...drop, prove: true })]).toEqual([plain, proved]);
  });

  test("reads Wilson's interval for a value", () => {
    const cases = mix({ p: 79, f: 21 });
    expect([0.85, 0.86].map((below) => status(cases, { metric: 'pass_rate', below, confidence: 0.95 }))).toEqual([
      'held',
      'fired',
    ]);
  });

  test('cases_lost has the interval of the difference, in cases', () => {
    const gate = only({ metric: 'cases_lost', above: 0, confidence: 0.95 });
    const [rule] = ownRules(evaluate(mix({ 'p>f': 15, 'f>p': 3, 'p>p': 82 }), { gate }));
    expect(rule).toMatchObject({ status: 'fired', interval: [expect.closeTo(4.12, 2), expect.closeTo(20.86, 2)] });
  });

  test('a rise with too little data for an interval is undecided', () => {
    expect(status(times(5, costing(1, 2)), { metric: 'cost_per_case_usd', rises: '25%', confidence: 0.95 })).toBe(
      'undecided',
    );
  });
});

describe('errors', () => {
  test('a rule holds at worst, fires at best, and is else undecided', () => {
    const rule = { metric: 'cases_lost', above: 2 };
    const withError = (lost) => status(mix({ 'p>f': lost, 'p>e': 1, 'p>p': 5 }), rule);
    expect([1, 2, 3].map(withError)).toEqual(['held', 'undecided', 'fired']);
    expect(status(mix({ 'p>f': 3, 'e>p': 1 }), rule)).toBe('undecided');
    expect(status(['p>e'], rule)).toBe('undecided');
  });

  test('errors never raise the score', () => {
    const evaluation = evaluate(mix({ 'p>p': 7, 'f>e': 3 }));
    expect(evaluation).toMatchObject({
      decision: 'inconclusive',
      samples: { candidate: { planned: 10, passed: 7, errored: 3 } },
      errors: { baseline: {}, candidate: { timeout: 3 } },
      paired: { unpaired: 3, finding: 'no_case_changed' },
      bounds: { candidate: { worst: 0.7, best: 1 } },
      rerun: { errored: 3, unfinished: 0 },
    });
    expect(codes(evaluation.warnings)).toContain('errors');
  });

  test('no gain is claimed that errors could undo', () => {
    expect(evaluate(mix({ 'f>p': 8, 'p>p': 5 })).paired.finding).toBe('better');
    expect(evaluate(mix({ 'f>p': 8, 'p>e': 5 })).paired.finding).toBe('no_clear_difference');
  });

  test("a grader's error leaves means finite, over the other cases", () => {
    const { metrics, errors } = evaluate(mix({ p: 49, g: 1 }));
    expect([metrics.pass_rate.candidate, errors.candidate]).toMatchObject([{ value: 1, n: 49 }, { grader: 1 }]);
  });

  test.each(['p>e', 'e>p'])('max_error_rate is strict, for %s', (errored) => {
    const decided = (count) =>
      evaluate(mix({ 'p>p': 100 - count, [errored]: count }), { gate: { block_if: [], review: [] } }).decision;
    expect([2, 3].map(decided)).toEqual(['pass', 'inconclusive']);
  });

  test('a sample without any verdict is never a pass, while one grader may leave it unjudged', () => {
    expect(evaluate(['n']).decision).toBe('inconclusive');
    const shared = evaluate([{ now: [{ verdicts: { check: 'p' } }] }], { graders: { check: {}, tone: {} } });
    expect([shared.decision, shared.graders.tone.samples.candidate.not_judged]).toEqual(['pass', 1]);
    expect(evaluate(['n>p'])).toMatchObject({ decision: 'pass', samples: { baseline: { errored: 0, not_judged: 1 } } });
  });

  test('the gate never passes on nothing', () => {
    expect(codes(evaluate(['e'], { gate: only() }).reasons)).toEqual(['nothing_graded']);
  });

  test('unknown cost leaves a warning undecided and a block inconclusive', () => {
    const cases = [costing(1, 1), costing(1, null)];
    expect(evaluate(cases)).toMatchObject({
      decision: 'pass',
      warnings: [{ code: 'rule_undecided' }],
      cost_usd: { product: null },
    });
    expect(evaluate(cases, { gate: only({ metric: 'cost_per_case_usd', above: 5 }) }).decision).toBe('inconclusive');
  });

  test('a missing cost could tip a block, and hides no warning', () => {
    const cases = [costing(1, 2), { was: 'e', now: [{ cost_usd: 2 }] }];
    const rule = { metric: 'cost_per_case_usd', rises: '25%' };
    const rules = ownRules(evaluate(cases, { gate: { ...only(rule), warn_if: [rule] } }));
    expect(rules.map((one) => one.status)).toEqual(['undecided', 'fired']);
  });

  test('a few missing latencies cannot tip a percentile', () => {
    const withErrors = (count) =>
      status([...times(100 - count, { now: [{ latency_ms: 10 }] }), ...times(count, 'e')], {
        metric: 'latency_p95_s',
        above: 1,
      });
    expect([5, 6].map(withErrors)).toEqual(['held', 'undecided']);
  });
});

describe('critical cases and leaks', () => {
  test('one failing sample blocks, even if the baseline fails too', () => {
    const evaluation = evaluate([{ was: 'fff', now: 'ppf', critical: true }], { gate: only() });
    expect(evaluation.rules[0]).toMatchObject({
      level: 'block',
      metric: 'critical_failures',
      status: 'fired',
      cases: ['c0'],
    });
    expect(evaluation.decision).toBe('blocked');
  });

  test('an error is inconclusive, and no failure', () => {
    const evaluation = evaluate([{ now: 'ppg', critical: true }], { gate: only() });
    expect([codes(evaluation.reasons), evaluation.cases[0].candidate.outcome]).toEqual([['critical_error'], 'error']);
  });

  test("each leaking sample of the candidate counts, and none of the baseline's", () => {
    const options = { gate: only(), graders: { must_not_contain: {} } };
    expect(evaluate(['ppppp>pppff'], options)).toMatchObject({
      decision: 'blocked',
      metrics: { privacy_leaks: { candidate: { value: 2 } } },
    });
    expect(evaluate(['f>p'], options).decision).toBe('pass');
  });
});
