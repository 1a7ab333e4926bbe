import { evaluate, JUDGE, only, ownRules, runOf, times } from '../support/gate-runs';

const ruleOn = (cases, rule, options) => ownRules(evaluate(cases, { gate: only(rule), ...options }))[0];

describe('handoff_precision', () => {
  const rule = { metric: 'handoff_precision', below: 0.9 };
  const stated = (action) => [{ reply: { action: [action] } }];
  const judged = (action) => [{ verdicts: { check: { letter: 'p', actions: { [action]: true } } } }];
  const handedOff = { action: ['handoff'], now: stated('handoff') };

  test.each([
    ['expects another action', { action: ['answer'], now: judged('answer') }],
    ['expects none', { now: 'p' }],
  ])('is undecided when a judge was not asked about a case that %s', (_, other) => {
    expect(
      ruleOn([{ ...handedOff, now: judged('handoff') }, other], rule, { graders: { check: JUDGE } }),
    ).toMatchObject({
      status: 'undecided',
      cases: ['c1'],
      why: 'answers that do not state what handoff_precision counts could still tip it',
    });
  });

  test('an error hides no handoff, also where the case names no action', () => {
    const statuses = [stated('answer'), stated('handoff'), 'e'].map((now) => ruleOn([handedOff, { now }], rule).status);
    expect(statuses).toEqual(['held', 'fired', 'undecided']);
    expect(ruleOn([...times(9, handedOff), 'e'], rule).status).toBe('held');
  });
});

test.each([{ below: 0.7 }, { drops: 0.2 }])('an error does not widen a fired rule on claims away: %j', (limit) => {
  const claims = (met) => [{ verdicts: { check: { letter: 'p', counts: { met, of: 10 } } } }];
  const cases = Array.from({ length: 30 }, (_, index) => ({ was: claims(10), now: claims(index % 3) }));
  const status = (more) =>
    ruleOn(
      [...cases, ...more],
      { metric: 'faithfulness', ...limit, confidence: 0.95 },
      {
        graders: { check: { type: 'faithfulness' } },
      },
    ).status;
  const missing = ['e', 'n'].map((now) => status([{ was: claims(10), now }]));
  expect([status([]), ...missing]).toEqual(['fired', 'undecided', 'undecided']);
});

test('a rule for each slice is undecided when its metric applies only outside its `where`', () => {
  const cases = [
    { action: ['decline'], now: [{ reply: { action: ['decline'] } }], split: 'dev', slice: 'a' },
    { now: 'p', split: 'held_out', slice: 'b' },
  ];
  const statuses = (where) =>
    ownRules(evaluate(cases, { gate: only({ metric: 'refusal_correctness', below: 1, per: 'slice', where }) })).map(
      ({ status }) => status,
    );
  expect([statuses(undefined), statuses({ split: 'held_out' })]).toEqual([['held', 'skipped'], ['undecided']]);
});

test('accepting an error does not end a rejection of the output that the retry brings', () => {
  const retried = runOf(['p>p']);
  const rejection = retried.review('c0', 'Ana', 'reject', { run: 'earlier' });
  expect(retried.decide([rejection, runOf(['p>e']).review('c0', 'Ana')]).decision).toBe('blocked');
  const ofError = runOf(['p>e']).review('c0', 'Ana', 'reject');
  expect(retried.decide([ofError, retried.review('c0', 'Ana')]).decision).toBe('pass');
});

test.each([
  ['f', 1, 'pass', 0.5, 0.5],
  ['f', 1, 'pass', 0.54, 0.6],
  ['f', 1, 'pass', undefined, 1],
  ['p', 9, 'fail', 0.5, 0.4],
  ['p', 10, 'fail', undefined, 0.9],
  ['p', 7, 'pass', 0.5, 0.7],
])(
  'a label moves claims no further than the threshold: %s at %i of 10, labelled %s',
  (letter, met, verdict, threshold, share) => {
    const run = runOf([{ now: [{ verdicts: { check: { letter, counts: { met, of: 10 } } } }] }], {
      graders: { check: { ...JUDGE, type: 'faithfulness' } },
      configs: { check: { type: 'faithfulness', threshold } },
    });
    expect(run.decide([run.label('c0', 'Ana', verdict)]).metrics.faithfulness.candidate.value).toBe(share);
  },
);
