import { isSettled } from '../../src/gate/curtail';
import { decide } from '../../src/gate/decide';
import {
  codes,
  evaluate,
  HUMAN,
  JUDGE,
  only,
  quarantine,
  record,
  runOf,
  times,
  waiver,
  withdrawal,
} from '../support/gate-runs';

const whys = ({ waiting }) => waiting.map((item) => [item.case, ...item.why]);
const two = (check, tone, more = {}) => ({ verdicts: { check, tone }, ...more });

test.each([
  ['pw', 'pending'],
  ['ppw', 'pass'],
  ['pfw', 'pending'],
  ['ffw', 'fail'],
  ['fw', 'fail'],
  ['ew', 'pending'],
  ['eu', 'error'],
  ['u', 'unfinished'],
])('a case with the samples %s is %s', (now, outcome) => {
  expect(evaluate([now]).cases[0].candidate.outcome).toBe(outcome);
});

test('a critical case passes only when it is whole', () => {
  const { cases } = evaluate(['peu', 'pu', 'pw', 'ew'].map((now) => ({ now, critical: true, was: 'n' })));
  expect(cases.map(({ candidate }) => candidate.outcome)).toEqual(['error', 'unfinished', 'pending', 'error']);
  expect(cases[0].baseline.outcome).toBe('not_judged');
});

describe('whose answer counts', () => {
  const named = { names: ['Ana', 'Ben', 'Cy'], count: 2 };
  const voted = (reviewers, ...votes) => {
    const run = runOf([{ now: 'w', critical: true }], { graders: { check: HUMAN }, gate: { reviewers } });
    return run.decide(votes.map((vote) => run.label('c0', ...vote.split(' '))));
  };

  test('others neither outvote the named people nor break their tie while one has yet to answer', () => {
    const others = ['Di pass', 'Ed pass', 'Flo pass'];
    expect(voted([named], 'Ana fail', 'Ben fail', ...others).decision).toBe('blocked');
    expect(voted([{ names: ['Ana'] }], 'Ana fail', ...others).decision).toBe('blocked');
    expect(voted([named], 'Ana fail', 'Ben pass', ...others).waiting).toMatchObject([
      { disputed: true, names: ['Cy'] },
    ]);
  });

  test('each entry that matches the case is met, and no other', () => {
    expect(voted([{ names: ['Ana'] }, { count: 2 }], 'Ana pass', 'Di pass').decision).toBe('pass');
    expect(voted([named, { count: 3 }], 'Ana pass', 'Ben pass').waiting).toMatchObject([{ needed: 1, names: null }]);
    expect(voted([{ where: { critical: false }, count: 2 }], 'Di pass').decision).toBe('pass');
    expect(voted([{ count: 1 }, { blind: true }], 'Di pass').waiting).toMatchObject([{ blind: true }]);
  });

  test('spacing makes no second person', () => {
    const run = runOf(['f', 'p'], { gate: { reviewers: [{ count: 2 }] } });
    expect(run.decide(['Ana Li', ' Ana  Li '].map((name) => run.review('c0', name))).decision).toBe('awaiting_review');
  });

  test("too few people neither lift a judge's failure nor unsettle its pass by agreeing", () => {
    const after = (now, verdict) => {
      const run = runOf([{ now, critical: true }], { graders: { check: JUDGE }, gate: { reviewers: [{ count: 2 }] } });
      return run.decide([run.label('c0', 'Ana', verdict)]).decision;
    };
    expect([after('f', 'pass'), after('f', 'fail'), after('p', 'pass')]).toEqual(['blocked', 'blocked', 'pass']);
  });

  test('a label settles its own grader only, and a pending verdict beside a pass is asked for', () => {
    const run = runOf([{ now: [two('p', 'w')] }], { graders: { check: JUDGE, tone: HUMAN } });
    for (const records of [[], [run.label('c0', 'Ana', 'pass')]]) {
      expect(run.decide(records)).toMatchObject({ waiting: [{ grader: 'tone' }], calibration_backlog: [] });
    }
  });

  test('the backlog names who overruled a judge, and holds no other label', () => {
    const run = runOf(['f', 'g', 'w'], { graders: { check: JUDGE } });
    const votes = [
      ['c0', 'Ana', 'pass'],
      ['c0', 'Ben', 'fail'],
      ['c0', 'Cy', 'pass'],
      ['c1', 'Ana', 'pass'],
      ['c2', 'Ana', 'pass'],
    ];
    const { calibration_backlog, cases } = run.decide(votes.map((vote) => run.label(...vote, { cause: 'other' })));
    expect([calibration_backlog, cases[0].cause]).toMatchObject([[{ case: 'c0', by: ['Ana', 'Cy'] }], null]);
  });
});

describe('a record reaches no further than its run, case and output', () => {
  test("another run's cancellation, end of work or rejection of another output does not count", () => {
    const run = runOf(['f', 'p'], { gate: { review_within: '1d' } });
    const others = [
      record('cancellation', { by: null }),
      record('work_ended', { halt: null }),
      runOf(['e']).review('c0', 'Ana', 'reject'),
    ].map((one) => ({ ...one, run: 'other' }));
    expect(run.decide(others)).toMatchObject({ decision: 'awaiting_review', review_deadline: null });
  });

  test('records about a case that the run lacks are passed over', () => {
    const run = runOf(['p']);
    const review = { ...run.review('c0', 'Ana', 'reject'), case_id: 'gone' };
    const block = record('block', { run: 'earlier', pins: 'pins', cases: ['gone'] });
    expect(run.decide([waiver('gone'), review, block, record('work_ended', { halt: null })])).toMatchObject({
      decision: 'pass',
      waivers: [],
      review_deadline: null,
    });
  });

  test("a rejection is named, and ends by its author's withdrawal among others", () => {
    const run = runOf(['p']);
    const rejection = run.review('c0', 'Ana', 'reject');
    expect(run.decide([rejection, run.review('c0', 'Ben')]).reasons[0].message).toBe('Ana rejected 1 case.');
    expect(run.decide([rejection, withdrawal(rejection, 'Ben'), withdrawal(rejection, 'Ana')]).decision).toBe('pass');
  });

  test('an excuse is applied only where there is something to excuse, and the first to lapse sets the clock', () => {
    const records = [
      waiver('c0'),
      waiver('c1', { expires: '2030-02-01' }),
      ...['c2', 'c3', 'c4'].map((id) => quarantine(id)),
    ];
    const { waivers, quarantines, changes_at } = runOf(['f', 'p', 'e', 'e>p', 'p']).decide(records);
    expect([...waivers, ...quarantines].map(({ applied }) => applied)).toEqual([true, false, true, true, false]);
    expect([waivers[0].state, changes_at]).toEqual(['in_force', '2030-02-02T00:00:00.000Z']);
  });

  test('a waiver does not read an error, nor a case that has outgrown it', () => {
    const options = { graders: { check: {}, tone: {} }, gate: { block_if: [], max_error_rate: 1 } };
    const waiting = (one) => whys(runOf([one, 'p>p'], options).decide([waiver('c0', { graders: ['check', 'other'] })]));
    expect(waiting('p>e')).toEqual([['c0', 'error']]);
    expect(waiting({ was: 'f', now: [two('f', 'f'), two('p', 'p')] })).toEqual([['c0', 'failure']]);
    expect(waiting({ was: 'f', now: [two('f', 'f')] })).toEqual([]);
    const block = record('block', { run: 'earlier', pins: 'pins', cases: ['c0'] });
    expect(runOf(['p']).decide([block, waiver('c0')]).decision).toBe('pass');
  });
});

test('an answer at the deadline is late, and so is one of several', () => {
  const deadline = '2030-01-11T12:00:00.000Z';
  const run = runOf(['w', 'p'], { gate: { review_within: '1d' } });
  const ended = record('work_ended', { halt: null });
  const labelled = (at) => run.decide([ended, run.label('c0', 'Ana', 'pass', { at })], '2030-01-12T00:00:00.000Z');
  expect(labelled(deadline)).toMatchObject({
    review_deadline: deadline,
    reasons: [{ code: 'review_overdue', cases: ['c0'] }],
  });
  expect(labelled('2030-01-11T11:59:59.999Z').decision).toBe('pass');
  expect(runOf(['p'], { gate: { review_within: '1d' } }).decide([ended]).changes_at).toBeNull();
});

test("one judge's change is read, though another judge is steady and another case has none", () => {
  const cases = [{ was: [two('p', 'p')], now: [two('p', 'f')] }, 'e>e', { was: 'ppf', now: 'fpp' }];
  const { waiting } = evaluate(cases, { graders: { check: JUDGE, tone: JUDGE }, gate: { review: ['judge_changes'] } });
  expect(waiting).toMatchObject([
    { case: 'c0', graders: ['tone'], message: "A judge's verdict changed since the baseline." },
  ]);
});

test("the baseline's verdicts are not asked for a warning, nor before the candidate's", () => {
  const rule = { metric: 'cases_lost', above: 0 };
  const asked = (cases, gate) => evaluate(cases, { graders: { check: HUMAN }, gate }).waiting.map(({ role }) => role);
  expect(asked(['w>f'], { ...only(), warn_if: [rule] })).toEqual([]);
  expect(asked(['w>f', 'p>w'], only(rule))).toEqual(['candidate']);
});

test('reasons name their cases in the order of the plan', () => {
  const cases = ['z', 'm', 'a'].map((id) => ({ id, now: id === 'm' ? 'p' : 'e' }));
  expect(evaluate(cases).reasons.map(({ message, cases }) => [message, cases])).toEqual([
    ["2 of the candidate's 3 samples errored, which is more than 2%.", ['z', 'a']],
    ['A named person must read 2 cases.', ['z', 'a']],
  ]);
  for (const other of 'fwu') expect(codes(evaluate(['p', other]).reasons)).not.toContain('nothing_graded');
});

test('slices are in order of size and then of text, and the order of cases changes no interval', () => {
  const values = ['b', null, '10', 'a', '9', 'c'];
  const { slices } = evaluate(values.map((slice) => ({ now: 'p', slice })));
  expect(slices.map(({ value }) => value)).toEqual(['9', '10', 'a', 'b', 'c', null]);
  const input = runOf(
    Array.from({ length: 30 }, (_, n) => ({ was: [{ cost_usd: n }], now: [{ cost_usd: n * n }] })),
  ).input();
  const cost = (tallies) => decide({ ...input, tallies }).evaluation.metrics.cost_per_case_usd;
  expect(cost(input.tallies.toReversed())).toEqual(cost(input.tallies));
});

describe('a run stops early', () => {
  const lost = only({ metric: 'regressions', above: 0 });

  test('on a rejection of a finished case', () => {
    const run = runOf(['p', 'pu']);
    expect(['c0', 'c1'].map((id) => isSettled(run.input([run.review(id, 'Ana', 'reject')])))).toEqual([true, false]);
  });

  test('not while an excused case is unfinished or a case is unseen, unless a critical one has failed', () => {
    const settled = (records, plan, first = 'p>f') =>
      isSettled(runOf([first, 'p>u', 'p>p'], { gate: lost, plan }).input(records));
    const unseen = { dataset: { cases: 4, total_cases: 4 } };
    expect([settled([quarantine('c2')]), settled([], unseen, { now: 'f', critical: true })]).toEqual([true, true]);
    expect([settled([quarantine('c1')]), settled([waiver('c1')]), settled([], unseen)]).toEqual(times(3, false));
  });

  test("on the error rate, and not on a suite's own metric", () => {
    const cases = [{ now: [{ reply: { output: { flag: true } } }] }, 'e', 'u'];
    const metrics = { flagged: { mean: 'output.flag' } };
    const settled = (metric) => isSettled(runOf(cases, { metrics, gate: only({ metric, above: 0 }) }).input());
    expect(['error_rate', 'flagged'].map(settled)).toEqual([true, false]);
  });
});
