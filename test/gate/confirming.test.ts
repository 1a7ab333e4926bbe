import { isSettled } from '../../src/gate/curtail';
import { nextExtraSamples } from '../../src/gate/extra/next';
import { caughtDrop } from '../../src/stats/caught-drop';
import { walk } from '../../src/stats/confirm';
import { codes, HUMAN, JUDGE, quarantine, record, runOf, times, waiver, whys } from '../support/gate-runs';

const BOTH = { extra_samples_of: ['baseline', 'candidate'] };
const run = (cases, { plan, ...options } = {}) => runOf(cases, { plan: { ...BOTH, ...plan }, ...options });
const next = (cases, options, records) => nextExtraSamples(run(cases, options).input(records));
const regressed = (again, more) => ({ was: 'p', now: 'f', again, ...more });
const fixed = (again) => ({ was: 'f', now: 'p', again });
const [broken, chance, mended] = [regressed('ppppp>fffff'), regressed('pp>pp'), fixed('fffff>ppppp')];
const steady = times(20, 'p>p');

test('an unchanged system has at most 0.37% of its chance flips confirmed', () => {
  const confirmed = (seen) => {
    const { result } = walk(seen, 15);
    if (result) return Number(result === 'confirmed');
    return 0.25 * confirmed([...seen, true]) + 0.75 * confirmed([...seen, false]);
  };
  expect(confirmed([])).toBeLessThan(0.0037);
  expect(confirmed([])).toBeGreaterThan(0.0034);
  expect(
    walk(
      times(15, 0).map((_, pair) => pair % 2 === 0),
      15,
    ),
  ).toEqual({ result: 'unstable', read: 15, needed: 0 });
});

describe('what is asked next', () => {
  test('only pairs that are sure to be needed, and only for regressions', () => {
    const cases = ['p>f', regressed('pp>ff'), regressed('pp>fp'), regressed('pp>f'), broken, chance, 'f>p', ...steady];
    expect(next(cases, { gate: { max_drop: null } })).toEqual({
      further_rounds: 0,
      pairs: [
        [0, 2],
        [1, 5],
        [2, 4],
        [3, 4],
      ],
    });
  });

  test.each([
    ['no flip', steady],
    ['fixes alone', ['f>p', ...steady]],
    ['a critical failure', ['p>f', { was: 'f', now: 'f', critical: true }, ...steady]],
    ['a whole set that is worse', [...times(8, 'p>f'), ...steady]],
    ['three confirmed, whatever the fourth', [broken, broken, broken, 'p>f', ...steady]],
    ['too few fixes to offset the losses', [...times(4, broken), 'f>p', ...steady]],
    ['unfinished samples', ['p>f', 'p>u', ...steady]],
  ])('nothing after %s', (_, cases) => {
    expect(next(cases)).toBeNull();
  });

  describe('fixes, although there are too many errors', () => {
    const gate = { block_if: [{ metric: 'cases_lost', above: 0 }], review: [], max_drop: null };
    const withFix = (fix, other) => run([other, fix, 'p>e', 'p>e', ...times(60, 'p>p')], { gate });
    const [unasked, lucky] = ['f>p', fixed('pp>pp')];

    test('since a lucky fix can hide a block', () => {
      const [before, after] = [unasked, lucky].map((fix) => withFix(fix, broken));
      expect(nextExtraSamples(before.input()).pairs).toEqual([[1, 2]]);
      expect([before.decide().decision, after.decide().decision]).toEqual(['inconclusive', 'blocked']);
      expect(codes(before.decide().reasons)).toContain('error_rate');
    });

    test('since a quarantine, which asks nothing again, can let a lucky fix pass', () => {
      expect(codes(withFix(unasked, 'p>p').decide().reasons)).toContain('error_rate');
      expect(nextExtraSamples(withFix(unasked, 'p>p').input()).pairs).toEqual([[1, 2]]);
      const decisions = [unasked, lucky].map((fix) => withFix(fix, 'p>p').decide([quarantine('c2')]).decision);
      expect(decisions).toEqual(['pass', 'inconclusive']);
    });
  });

  test('nothing for a waived case, or in a gate that does not read flips', () => {
    expect(next(['p>f', ...steady], {}, [waiver('c0')])).toBeNull();
    expect(next(['p>f', ...times(99, 'p>p')], { gate: { block_if: [], review: [] } })).toBeNull();
  });

  test('fixes only in the slice that is over its limit', () => {
    const inSlice = (slice, cases) => cases.map((one) => ({ ...one, slice }));
    const cases = [...inSlice('a', [broken, broken, broken, fixed()]), ...inSlice('b', [broken, fixed()]), ...steady];
    expect(next(cases).pairs).toEqual([[3, 2]]);
  });

  test('a flip of one grader that a rule names, in a case that fails anyway', () => {
    const sample = (a) => [{ verdicts: { a, b: 'f' } }];
    const gate = { block_if: [{ metric: 'regressions', grader: 'a', above: 0 }] };
    const cases = [{ was: sample('p'), now: sample('f') }, ...steady];
    expect(next(cases, { graders: { a: {}, b: {} }, gate }).pairs).toEqual([[0, 2]]);
  });
});

describe('what counts', () => {
  test('only a confirmed regression is read, and the estimates are of the planned samples', () => {
    const decided = run([broken, ...times(4, chance), ...times(5, 'f>p'), ...steady]).decide();
    expect(whys(decided)).toEqual([['c0', 'regression']]);
    expect(decided.metrics).toMatchObject({
      regressions: { candidate: { value: 1 } },
      cases_lost: { candidate: { value: 1 } },
      pass_rate: { candidate: { value: 25 / 30 } },
    });
    expect(decided.paired).toMatchObject({ regressed: 5, fixed: 5 });
    expect(decided.cases.slice(0, 2)).toMatchObject([
      { flip: 'regressed', confirmation: 'confirmed', pairs: { candidate: { passed: 0, graded: 5 } } },
      { flip: 'regressed', confirmation: 'unstable', review: null },
    ]);
    expect(whys(run([chance, ...times(99, 'p>p')], { gate: { review: ['unstable'] } }).decide())).toEqual([
      ['c0', 'unstable'],
    ]);
  });

  test('a fix offsets a loss only when confirmed, once anything proved unstable', () => {
    const decision = (fix) => run([broken, broken, broken, chance, fix, ...times(200, 'p>p')]).decide().decision;
    expect([mended, fixed('ff>ff'), fixed(), fixed('ee>ee')].map(decision)).toEqual([
      'awaiting_review',
      'blocked',
      'blocked',
      'blocked',
    ]);
  });

  test('with repeats, a case that does not flip is no lost case', () => {
    const decided = run([...times(10, 'ppp>ppf'), ...steady], { gate: { max_drop: null } }).decide();
    expect(decided.decision).toBe('pass');
    expect(codes(decided.warnings)).toContain('less_steady');
  });

  test.each([
    ['never asked', undefined, null],
    ['begun', 'p>p', null],
    ['all errors', 'eeeee>eeeee', null],
    ['errors of the candidate', 'ppppp>eeeee', null],
    ['errors of the baseline alone, where the candidate passes', 'ee>pp', 'unstable'],
    ['one error among passes', 'pppp>eppp', 'unstable'],
    ['a second walk after the first has ended', 'pppppppppppppp>fffffppppppppp', 'confirmed'],
  ])('doubt is no pass: %s', (_, again, confirmation) => {
    const decided = run([regressed(again), ...times(99, 'p>p')]).decide();
    expect(decided.cases[0].confirmation).toBe(confirmation);
    expect(decided.decision).toBe(confirmation === 'unstable' ? 'pass' : 'awaiting_review');
  });

  test('a leak or a critical failure in an extra sample blocks, until a waiver covers it', () => {
    const sample = (check, must_not_contain) => ({ verdicts: { check, must_not_contain } });
    const clean = sample('p', 'p');
    const leaking = {
      was: [clean],
      now: [sample('f', 'p')],
      again: [
        [clean, clean],
        [clean, sample('p', 'f')],
      ],
    };
    const leak = run([leaking, ...times(99, 'p>p')], { graders: { check: {}, must_not_contain: {} } });
    expect(leak.decide([waiver('c0')])).toMatchObject({ decision: 'blocked', blocking_cases: ['c0'] });
    expect(leak.decide().cases[0].candidate.failed_graders).toEqual(['check', 'must_not_contain']);
    expect(leak.decide([waiver('c0', { graders: ['check', 'must_not_contain'] })]).decision).toBe('pass');
    expect(run([{ was: 'p', now: 'p', critical: true, rounds: ['p>f'] }, ...steady]).decide().blocking_cases).toEqual([
      'c0',
    ]);
  });

  test('a failure that a person found is not asked away', () => {
    const sample = (check, human) => ({ verdicts: { check, human } });
    const [plain, open] = [sample('p', 'n'), sample('p', 'w')];
    const flipped = {
      was: [plain],
      now: [sample('f', 'w')],
      again: [
        [plain, plain],
        [
          { ...open, reply: { output: 'a' } },
          { ...open, reply: { output: 'b' } },
        ],
      ],
    };
    const asked = run([flipped, ...times(99, { was: 'p', now: 'p', only: ['check'] })], {
      graders: { check: {}, human: HUMAN },
    });
    const after = (verdict) => asked.decide([asked.label('c0', 'Ana', verdict, { grader: 'human' })]);
    expect(after('pass').decision).toBe('pass');
    expect(whys(after('fail'))).toEqual([['c0', 'regression']]);
  });

  test('against a baseline that cannot be asked, confirmed flips of a noisy run are read and not counted', () => {
    const alone = (cases) =>
      run([...cases, ...times(200, 'p>p')], { plan: { extra_samples_of: ['candidate'] } }).decide();
    const three = times(3, regressed('fffff'));
    expect(alone(three).decision).toBe('blocked');
    expect(alone([...three, regressed('pp')])).toMatchObject({
      decision: 'awaiting_review',
      waiting: { length: 3 },
      rounds: 1,
    });
  });

  test('a case that passed in the release, and fails in both roles by chance, is asked again too', () => {
    const asked = run([{ was: 'f', now: 'f', again: 'fp>pp' }, ...steady], {
      plan: { release: { run: 'r', graders: ['check'] } },
    });
    asked.cases[0].planned.passed_in_release = true;
    expect(asked.decide()).toMatchObject({ decision: 'pass', max_drop: { value: 0 }, warnings: [] });
  });

  test('a judge that passes and fails one output is named', () => {
    const same = (check) => ({ verdicts: { check }, reply: { output: 'same' } });
    const flipped = { was: 'p', now: [same('f')], again: ['pp', [same('p'), same('p')]] };
    const { warnings } = run([flipped, ...times(99, 'p>p')], { graders: { check: JUDGE } }).decide();
    expect(warnings.find(({ code }) => code === 'judge_wavers')).toMatchObject({ cases: ['c0'] });
  });
});

describe('further rounds', () => {
  /** Of 100 cases, five regress by chance and one is fixed. Each further round loses so many. */
  const set = (...losses) =>
    [...times(5, chance), fixed(), ...times(94, { was: 'p', now: 'p' })].map((one, place) => ({
      ...one,
      rounds: losses.map((lost) =>
        lost >= 0 ? (place >= 100 - lost ? 'p>f' : 'p>p') : place >= 100 + lost ? 'f>p' : 'p>p',
      ),
    }));

  test('a round that is owed and missing is no pass', () => {
    expect(next(set())).toEqual({ further_rounds: 1, pairs: [] });
    expect(run(set()).decide()).toMatchObject({ decision: 'inconclusive', extra_samples_owed: true, rounds: 1 });
  });

  test('they go on until the loss is beyond doubt, or small, and at most to four', () => {
    expect(run(set(5)).decide()).toMatchObject({ decision: 'blocked', reasons: [{ code: 'worse' }], rounds: 2 });
    expect(run(set(-3)).decide()).toMatchObject({ decision: 'pass', rounds: 2 });
    expect(next(set(1))).toEqual({ further_rounds: 2, pairs: [] });
    const wide = set(5, 5, 5).map((one, place) =>
      place < 20 ? one : { ...one, rounds: times(3, place < 24 ? 'p>f' : place < 26 ? 'f>p' : 'p>p') },
    );
    expect(run(wide).decide()).toMatchObject({ decision: 'pass', rounds: 4 });
  });

  test('a later round lifts no block', () => {
    expect(run(set(5, -20)).decide().decision).toBe('blocked');
  });
});

test('an interrupted run is not blocked by flips that it has yet to ask, but one that has spent its budget is', () => {
  const asked = run([...times(4, 'p>f'), ...steady]);
  const ended = (reason) => [
    record('work_requested', { number: 1 }),
    record('work_ended', { number: 1, halt: { reason, message: '' } }),
  ];
  expect(asked.decide(ended('interrupted')).reasons[0].message).toMatch('cut short, with 4 flips still to confirm');
  expect(asked.decide(ended('budget')).decision).toBe('blocked');
  expect(isSettled(run([...times(4, 'p>f'), 'p>u', ...steady]).input())).toBe(false);
});

test('the drop that the gate catches agrees with the simulated gate', () => {
  const spread = {
    cases: 100,
    between: 0,
    within: { baseline: 0.09, candidate: 0.09 },
    repeats: { baseline: 1, candidate: 1 },
  };
  // A fall of 10 points is blocked in 89% of runs with further rounds, and in 37% without.
  expect(caughtDrop(spread, { margin: 0, rounds: 4 })).toBeCloseTo(0.092, 1.7);
  expect(caughtDrop(spread, { margin: 0, rounds: 1 })).toBeGreaterThan(0.15);
  expect(caughtDrop({ ...spread, cases: 4 }, { margin: 0, rounds: 1 })).toBeNull();
});
