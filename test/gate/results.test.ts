import { Sum } from '../../src/compare/metrics/sums';
import { tallyCase } from '../../src/compare/tally/tally';
import { compareAcross } from '../../src/gate/across-runs';
import { decide } from '../../src/gate/decide';
import {
  calibration,
  codes,
  evaluate,
  HUMAN,
  JUDGE,
  only,
  ownRules,
  quarantine,
  record,
  runOf,
  times,
  waiver,
} from '../support/gate-runs';

describe('each case', () => {
  test('is listed in the order of the plan, with its flip and what people did', () => {
    const ids = ['z', 'y', 'x', 'w', 'v', 'u', 't'];
    const roles = [
      ['p', 'f'],
      ['p', 'f'],
      ['p', 'f'],
      ['p', 'f'],
      ['f', 'ppf'],
      [undefined, 'p'],
      ['p', 'w'],
    ];
    const run = runOf(
      roles.map(([was, now], index) => ({ id: ids[index], was, now, slice: 's' })),
      { graders: { check: HUMAN } },
    );
    const fixed = record('release', { run: 'earlier', fixed: ['z', 'v'] });
    const { cases, warnings, new_cases } = run.decide([
      fixed,
      run.review('y', 'Ana'),
      run.review('x', 'Ana', 'reject'),
      waiver('w'),
    ]);
    expect(cases.map((one) => [one.id, one.flip, one.review, one.returned, one.new])).toEqual([
      ['z', 'regressed', 'needs_reading', true, false],
      ['y', 'regressed', 'read', false, false],
      ['x', 'regressed', 'rejected', false, false],
      ['w', 'regressed', 'read', false, false],
      ['v', 'fixed', null, false, false],
      ['u', null, null, false, true],
      ['t', null, null, false, false],
    ]);
    expect(cases[4]).toMatchObject({ candidate: { passed: 2, graded: 3 }, slices: { slice: 's' } });
    expect([new_cases, warnings.find(({ code }) => code === 'returned').cases]).toEqual([['u'], ['z']]);
    expect(evaluate(['p'])).toMatchObject({ cases: [{ new: false }], new_cases: [] });
  });

  test('counts each planned sample once, an answer before an error', () => {
    const { plan, cases } = runOf(['pf', 'eep']);
    const [{ planned, samples }, other] = cases;
    for (const all of [
      [...other.samples, ...samples],
      [...samples, ...other.samples],
    ]) {
      expect(tallyCase(plan, planned, all, []).candidate.outcomes).toBe('f p');
    }
  });

  test('leaves out a sample that was not planned', () => {
    const { plan, cases } = runOf(['f>p', 'ff']);
    const [{ planned, samples }, other] = cases;
    const { baseline, candidate } = tallyCase(plan, planned, [other.samples[1], ...samples], []);
    expect([baseline.outcomes, candidate.outcomes]).toEqual(['f', 'p']);
  });

  test('has an error where nothing graded its answer', () => {
    expect(evaluate(['n', 'p']).samples.candidate).toMatchObject({ passed: 1, errored: 1 });
  });

  test('keeps its reviews when the same outputs come in another order', () => {
    const subject = (...outputs) =>
      runOf([{ now: outputs.map((output) => ({ reply: { output } })) }]).input().tallies[0].subject;
    expect(subject('a', 'b')).toBe(subject('b', 'a'));
    expect(subject('a', 'b')).not.toBe(subject('a', 'a'));
  });

  test('keeps the fields that only a rule names', () => {
    const cases = [
      { now: 'f', locale: 'de', team: 'x' },
      { now: 'p', locale: 'fr', team: 'x' },
    ];
    const rules = ownRules(
      evaluate(cases, { gate: only({ metric: 'pass_rate', below: 0.5, per: 'locale', where: { team: ['x', 'y'] } }) }),
    );
    expect(rules.map(({ statement, status }) => [statement, status])).toEqual([
      ['pass_rate below 0.5 in locale de where team is x or y', 'fired'],
      ['pass_rate below 0.5 in locale fr where team is x or y', 'held'],
    ]);
  });

  test('is blamed on the first stage of the suite that failed, and the commonest stage comes first', () => {
    const graders = { plain: {}, first: { stage: 'read' }, second: { stage: 'sum' } };
    const failing = (first) => ({ now: [{ verdicts: { plain: 'f', first, second: 'f' } }] });
    expect(evaluate([failing('f'), failing('p'), failing('p')], { graders }).failures.by_stage).toEqual([
      { stage: 'sum', cases: 2 },
      { stage: 'read', cases: 1 },
    ]);
  });
});

describe('totals', () => {
  test('count each kind of result, and bound the rates by what is missing', () => {
    const evaluation = evaluate(['ppff>pfew', 'pppp>pggu'], { graders: { check: HUMAN } });
    expect(evaluation.samples.candidate).toEqual({
      planned: 8,
      passed: 2,
      failed: 1,
      errored: 3,
      pending: 1,
      unfinished: 1,
      not_judged: 0,
      reused: 0,
    });
    expect(evaluation.errors).toEqual({ baseline: {}, candidate: { timeout: 1, grader: 2 } });
    expect(evaluation.bounds).toEqual({
      baseline: { worst: 0.75, best: 0.75 },
      candidate: { worst: 0.25, best: 0.875 },
      difference: { worst: -0.5, best: 0.125 },
    });
    expect([evaluate(['p>f']).bounds, evaluate(['ew']).bounds]).toEqual([
      null,
      { baseline: null, candidate: { worst: 0, best: 1 }, difference: null },
    ]);
  });

  test('say what the set covers', () => {
    const cases = [{ now: 'p', split: 'dev', critical: true }, { now: 'p', split: 'dev' }, { now: 'p' }];
    expect(evaluate(cases)).toMatchObject({
      slices: [],
      coverage: [
        {
          by: 'split',
          values: [
            { value: 'dev', cases: 2, critical: 1 },
            { value: null, cases: 1, critical: 0 },
          ],
        },
      ],
    });
  });

  test('lose nothing to rounding', () => {
    for (const values of [
      [1, 1e100, 1, -1e100],
      [1e100, 1, -1e100, 1],
    ]) {
      const sum = new Sum();
      for (const value of values) sum.add(value);
      expect(sum.total).toBe(2);
    }
  });

  test('after a review are the earlier ones, until a quarantine lapses', () => {
    const run = runOf(['pe', 'f']);
    const records = [quarantine('c0')];
    const earlier = { ...decide(run.input(records)).evaluation, observations: ['kept'] };
    const again = (at) => decide(run.input([...records, run.review('c1', 'Ana')], at), earlier).evaluation;
    expect(again()).toMatchObject({ observations: ['kept'], bounds: { candidate: { worst: 0.5 } } });
    expect(again('2030-04-01T00:00:00.000Z')).toMatchObject({
      observations: [],
      bounds: { candidate: { worst: 0.25 } },
    });
  });
});

describe('repeats', () => {
  test('give pass@k and pass^k over the cases that have k samples', () => {
    const { pass_k, unstable } = evaluate(['pf>ppf', 'ff>pe', 'fff']);
    const brief = (role) => pass_k[role].map((one) => [one.k, one.pass_at_k.value, one.pass_hat_k.value, one.excluded]);
    const rows = (...all) => all.map((row) => row.map((value) => expect.closeTo(value, 9)));
    expect(brief('candidate')).toEqual(rows([1, 5 / 9, 5 / 9, 0], [2, 0.5, 1 / 6, 1], [3, 0.5, 0, 1]));
    expect(brief('baseline')).toEqual(rows([1, 0.25, 0.25, 0], [2, 0.5, 0, 0]));
    expect([unstable, evaluate(['p>p']).pass_k]).toEqual([
      { baseline: ['c0'], candidate: ['c0'] },
      { baseline: [], candidate: [] },
    ]);
  });

  test.each([
    [['p>f', 'f>p', ...times(8, 'p>p'), 'e>p', 'p>e'], { value: expect.closeTo(2.801585 * Math.sqrt(0.2 / 10), 5) }],
    [['p>f', 'f>p'], { value: null, note: 'too few cases to detect any drop' }],
    [['p>p'], { value: null, note: 'no variation observed; cannot estimate' }],
  ])('the drop that %j could show', (cases, drop) => {
    expect(evaluate(cases).detectable_drop).toEqual(drop);
  });
});

describe('a judge', () => {
  test.each([
    ['judge', 'code', true],
    ['must_include', 'code', false],
    ['action', 'code', false],
    ['rubric', 'code', false],
    ['must_include', 'judge', true],
  ])('of type %s, with a verdict by %s, is in use: %s', (type, by, used) => {
    const cases = [by, 'code'].map((one) => ({ now: [{ verdicts: { check: { letter: 'p', by: one } } }] }));
    const evaluation = evaluate(cases, { graders: { check: { ...JUDGE, type } }, gate: { require_calibration: true } });
    expect([evaluation.graders.check.judge.used, evaluation.decision]).toEqual([used, used ? 'inconclusive' : 'pass']);
  });

  test("stands by its own fingerprint under any name, and not by another judge's failure", () => {
    const status = (...records) =>
      runOf(['p'], { graders: { check: JUDGE } }).decide(records).graders.check.judge.status;
    expect(status(calibration('j0', 'failed'), calibration('j1', 'calibrated', { grader: 'renamed' }))).toBe(
      'calibrated',
    );
    expect(status(calibration('j1', 'calibrated'), calibration('j2', 'failed', { grader: 'other' }))).toBe(
      'calibrated',
    );
  });

  test('is corrected by its own verdicts, on the cases that it decided', () => {
    const judged = (check) => ({ now: [{ verdicts: { another: 'p', check } }] });
    const cases = [...times(14, judged('p')), ...times(6, judged('f')), judged('g'), { now: 'p', only: ['another'] }];
    const run = runOf(cases, { graders: { another: JUDGE, check: { ...JUDGE, judge: { fingerprint: 'j2' } } } });
    const { another, check } = run.decide([calibration('j2', 'calibrated')]).graders;
    expect(check.judge).toMatchObject({
      judged: { cases: 20, of: 21 },
      corrected_pass_rate: { value: expect.closeTo(0.75, 9), n: 20 },
      calibration: { failure_recall: { value: 0.9, n: 50 } },
    });
    expect(another.judge.corrected_pass_rate).toMatchObject({ value: null, note: 'this judge has no calibration' });
  });

  test("has its changes drawn for reading by the run's seed", () => {
    const drawn = (seed) =>
      evaluate(times(20, 'f>p'), {
        graders: { check: JUDGE },
        plan: { seed },
        gate: { review: ['judge_changes'], judge_changes_sample: 3 },
      }).waiting.map((item) => item.case);
    expect(drawn(1)).toHaveLength(3);
    expect(drawn(1)).not.toEqual(drawn(2));
  });

  test('is blamed for a miss when a review calls a passing case wrongly graded', () => {
    const run = runOf(['p', 'p']);
    const reviews = ['grader_wrong', 'other'].map((cause, index) =>
      run.review(`c${index}`, 'Ana', 'reject', { cause }),
    );
    expect(run.decide(reviews).calibration_backlog).toMatchObject([
      { case: 'c0', grader: null, kind: 'miss', by: ['Ana'] },
    ]);
  });
});

test('warnings name what lapses soon, changed pins and what the plan noted, and no blocking rule', () => {
  const run = runOf(['f', 'f', 'p', 'f'], {
    gate: only({ metric: 'pass_rate', below: 1 }),
    plan: { warnings: ['Noted.'] },
  });
  const soon = { expires: '2030-01-12' };
  const { warnings } = run.decide([
    waiver('c0', soon),
    waiver('c1'),
    waiver('c2', soon),
    record('work_requested', { changed_pins: true }),
  ]);
  expect(warnings).toMatchObject([
    { code: 'lapsing', cases: ['c0'] },
    { code: 'plan', message: 'Noted.' },
    { code: 'changed_pins' },
  ]);
  const others = [record('work_requested', {}), record('work_requested', { run: 'other', changed_pins: true })];
  expect(codes(run.decide(others).warnings)).toEqual(['plan']);
});

test('two runs are compared on the cases they share, each by its own graders', () => {
  const first = runOf([{ now: [{ verdicts: { b: 'p', c: 'f' } }] }, 'p', 'p'], { graders: { b: {}, c: {} } });
  const second = runOf([{ now: [{ verdicts: { a: 'p', b: 'p' } }] }, 'f', 'f'], { graders: { a: {}, b: {} } });
  const { cases, graders, paired } = compareAcross(first.input(), second.input(), new Set(['c0', 'c1']), false);
  expect(cases).toMatchObject([
    { id: 'c0', flip: 'fixed' },
    { id: 'c1', flip: 'regressed' },
  ]);
  expect([paired, graders.a.paired, graders.b.paired]).toMatchObject([
    { fixed: 1, regressed: 1 },
    { unpaired: 2 },
    { both_pass: 1, regressed: 1 },
  ]);
  expect(graders.c.samples.baseline).toMatchObject({ passed: 1, failed: 1 });
});
