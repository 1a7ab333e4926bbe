import {
  codes,
  evaluate,
  only,
  quarantine,
  record,
  runOf,
  times,
  waiver,
  whys,
  withdrawal,
} from '../support/gate-runs';

describe('reading', () => {
  test("the first guide's worked example waits for three readings", () => {
    const flips = [...times(3, 'p>f'), ...times(15, 'f>p'), ...times(76, 'p>p'), ...times(6, 'f>f')];
    const run = runOf(flips);
    const reviews = ['c0', 'c1', 'c2'].map((id) => run.review(id, 'Ana'));
    expect(run.decide(reviews.slice(0, 2)).decision).toBe('awaiting_review');
    const read = run.decide(reviews);
    expect(read).toMatchObject({
      decision: 'pass',
      paired: { fixed: 15, regressed: 3, difference: 0.12, finding: 'better' },
    });
    expect(read.cases[0]).toMatchObject({
      flip: 'regressed',
      review: 'read',
      candidate: { outcome: 'fail', passed: 0, graded: 1 },
    });
  });

  test('a case needs it unless its candidate passes or its baseline fails too, critical cases first', () => {
    const cases = ['p>f', 'f>f', 'p>e', 'f', 'e>f', 'pp>pf', 'ppp>ppf', 'f>p', { was: 'p', now: 'f', critical: true }];
    expect(whys(evaluate(cases))).toEqual([
      ['c8', 'regression'],
      ['c0', 'regression'],
      ['c2', 'error'],
      ['c3', 'failure'],
      ['c4', 'failure'],
      ['c5', 'regression'],
    ]);
  });

  test('a review carries over only for the same content, graders and output', () => {
    const review = runOf(['p>f']).review('c0', 'Ana', 'accept', { run: 'earlier' });
    const later = [
      runOf(['p>f', 'p>p']),
      runOf([{ was: 'p', now: 'f', content: 'edited' }, 'p>p']),
      runOf(['p>f', 'p>p'], { graders: { check: { version: 'v2' } } }),
      runOf([{ was: 'p', now: [{ verdicts: { check: 'f' }, reply: { logs: ['more'] } }] }, 'p>p']),
    ];
    expect(later.map((run) => run.decide([review]).decision)).toEqual(['pass', ...times(3, 'awaiting_review')]);
  });

  test('a rejection stands until its author withdraws it or reviews again', () => {
    const run = runOf(['p>f', 'p>p']);
    const [accepted, rejection] = [run.review('c0', 'Ana'), run.review('c0', 'Ana', 'reject')];
    const after = (...more) => run.decide([accepted, rejection, ...more]).decision;
    expect([after(), after(run.review('c0', 'Ben')), after(withdrawal(rejection, 'Ben')), after(waiver('c0'))]).toEqual(
      times(4, 'blocked'),
    );
    expect([after(withdrawal(rejection, 'Ana')), after(run.review('c0', 'ana'))]).toEqual(['awaiting_review', 'pass']);
  });

  test('retrying an error ends no rejection', () => {
    expect(runOf(['p>p']).decide([runOf(['p>e']).review('c0', 'Ana', 'reject')]).blocking_cases).toEqual(['c0']);
  });

  test('a scope can ask for several people, or named ones', () => {
    const reviewers = [{ count: 2 }, { where: { risk: 'high' }, names: ['Cy'] }];
    const run = runOf([{ now: 'f', risk: 'high' }, 'p'], { gate: { reviewers } });
    const by = (...names) => run.decide(names.map((name) => run.review('c0', name)));
    expect(by('Cy', 'CY').waiting).toMatchObject([{ answered: ['CY'], needed: 1, names: null }]);
    expect(by('Ana', 'Ben').waiting).toMatchObject([{ needed: 1, names: ['Cy'] }]);
    expect(by('Ana', 'Cy').decision).toBe('pass');
  });

  test('running again washes no block away', () => {
    const block = (more) => [record('block', { run: 'earlier', pins: 'pins', cases: ['c0'], ...more })];
    const run = runOf(['p>p']);
    expect(whys(run.decide(block()))).toEqual([['c0', 'earlier_block']]);
    expect([block({ pins: 'other' }), block({ run: 'run' })].map((one) => run.decide(one).decision)).toEqual([
      'pass',
      'pass',
    ]);
    expect(runOf(['p>p'], { plan: { regrades: ['earlier'] } }).decide(block({ pins: 'other' })).decision).toBe(
      'awaiting_review',
    );
    expect(codes(runOf(['p>p'], { gate: only() }).decide(block()).warnings)).toEqual(['earlier_block']);
  });

  test('a failure that a release had fixed is flagged as returned', () => {
    const run = runOf(['p>f', 'p>f'], { gate: only({ metric: 'returned_regressions', above: 0 }) });
    const { blocking_cases, cases } = run.decide([record('release', { run: 'earlier', fixed: ['c1'] })]);
    expect([blocking_cases, cases.map(({ returned }) => returned)]).toEqual([['c1'], [false, true]]);
  });
});

describe('waivers and quarantine', () => {
  const critical = { was: 'p', now: 'f', critical: true };

  test('only a waiver lifts a critical failure, through its last day', () => {
    const run = runOf([critical, 'p>p'], { gate: { block_if: [{ metric: 'cases_lost', above: 0 }] } });
    const given = waiver('c0', { expires: '2030-01-12', run: 'earlier' });
    expect(run.decide([run.review('c0', 'Ana')]).decision).toBe('blocked');
    const lastMoment = run.decide([given], '2030-01-12T23:59:59.999Z');
    expect(lastMoment).toMatchObject({
      decision: 'pass',
      changes_at: '2030-01-13T00:00:00.000Z',
      waivers: [{ state: 'lapsing', applied: true }],
    });
    expect(run.decide([given], lastMoment.changes_at)).toMatchObject({
      decision: 'blocked',
      changes_at: null,
      waivers: [{ state: 'lapsed' }],
    });
    expect(run.decide([given, withdrawal(given, 'Ben')]).decision).toBe('blocked');
  });

  test('it covers only that content and those graders', () => {
    expect(runOf([{ ...critical, content: 'edited' }]).decide([waiver('c0')])).toMatchObject({
      decision: 'blocked',
      waivers: [{ state: 'outdated' }],
    });
    const failing = (tone) =>
      runOf([{ ...critical, now: [{ verdicts: { check: 'f', tone } }], was: undefined }, 'p'], {
        graders: { check: {}, tone: {} },
      });
    expect(['p', 'f', 'g'].map((tone) => failing(tone).decide([waiver('c0')]).decision)).toEqual([
      'pass',
      'blocked',
      'inconclusive',
    ]);
  });

  test('a waived fix offsets no loss', () => {
    const run = runOf(['fff>ppf', 'ppp>ppf'], { gate: only({ metric: 'cases_lost', above: 0 }) });
    expect([run.decide().decision, run.decide([waiver('c0')]).decision]).toEqual(['pass', 'blocked']);
  });

  test("quarantine excuses errors, never failures, and never a critical case's", () => {
    const decided = (one, more) => runOf([one, 'p>p']).decide([quarantine('c0', more)]).decision;
    expect([decided('p>e'), decided('e>p'), decided('p>f')]).toEqual(['pass', 'pass', 'awaiting_review']);
    expect([decided({ ...critical, now: 'e' }), decided('p>e', { expires: '2030-01-09' }), decided('p>u')]).toEqual(
      times(3, 'inconclusive'),
    );
  });
});

describe('review_within', () => {
  const gate = { review_within: '7d' };
  const day = (number) => `2030-01-${number}T12:00:00.000Z`;
  const ended = [
    record('work_ended', { at: day(10), halt: { reason: 'auth', message: '' } }),
    record('work_ended', { at: day(11), halt: null }),
    record('work_ended', { at: day(15), halt: null }),
  ];

  test('starts when work first ends whole', () => {
    const run = runOf(['f', 'p'], { gate });
    expect(run.decide(ended, day(17))).toMatchObject({ decision: 'awaiting_review', changes_at: day(18) });
    expect(codes(run.decide(ended, day(18)).reasons)).toEqual(['review_overdue', 'needs_reading']);
    expect(runOf(['p'], { gate }).decide(ended, day(25))).toMatchObject({ decision: 'pass', changes_at: null });
  });

  test.each([
    ['review', 'f', (run, at) => run.review('c0', 'Ana', 'accept', { at })],
    ['label', 'w', (run, at) => run.label('c0', 'Ana', 'pass', { at })],
    ['waiver', 'f', (_, at) => waiver('c0', { at })],
  ])('a late %s makes no pass, and repeating a timely one does no harm', (_, now, answer) => {
    const run = runOf([now, 'p'], { gate });
    const decided = (...days) => run.decide([...ended, ...days.map((one) => answer(run, day(one)))], day(25)).decision;
    expect([decided(17), decided(19), decided(17, 19)]).toEqual(['pass', 'inconclusive', 'pass']);
  });
});
