import { answersIn } from '../../src/integrations/ci/comment-answers';
import { statusOf } from '../../src/integrations/ci/publish';

const plan = { run: 'r'.repeat(128), suite: { name: 'echo' }, dataset: { cases: 4, total_cases: 4, tier: null } };
const head = (decision) => ({
  decision,
  hash: 'a'.repeat(64),
  waiting: 1,
  pass_rate: { baseline: 1, candidate: 0.75 },
});

test.each([
  ['pass', null, 'success'],
  ['pass', 'Evidence was added after the last decision.', 'pending'],
  ['blocked', null, 'failure'],
  ['inconclusive', null, 'error'],
  ['awaiting_review', null, 'pending'],
])('%s, stale by %p, is %s', (decision, stale, state) => {
  const status = statusOf(plan, { head: head(decision), stale });
  expect(status).toMatchObject({ state, name: 'docket/echo' });
  expect(status.description).toHaveLength(140);
  expect(status.description.includes(`Seal ${'a'.repeat(32)}.`)).toBe(stale === null);
});

test("a scheduled run does not take the gate's status", () => {
  expect(statusOf({ ...plan, schedule: 'drift' }, { head: head('pass'), stale: null }).name).toBe(
    'docket/echo (schedule drift)',
  );
});

test('--tier auto has one name, whichever tier it picks', () => {
  for (const tier of [null, 'pr']) {
    const auto = { ...plan, dataset: { ...plan.dataset, tier }, ci: { auto_tier: true } };
    expect(statusOf(auto, { head: head('pass'), stale: null }).name).toBe('docket/echo (tier auto)');
  }
});

test.each([
  [
    '/docket accept r a "b c"\r\n/docket fail r tone d\r\nWhy.',
    [
      { answer: 'accept', cases: ['a', 'b c'], note: 'Why.', line: 1 },
      { verdict: 'fail', grader: 'tone', cases: ['d'], note: 'Why.', line: 2 },
    ],
  ],
  ['/docket accept another a', []],
  ['> /docket accept r a', []],
  ['Do not write this:\n/docket accept r a', []],
])('the comment %p', (body, answers) => {
  expect(answersIn({ body }, 'r')).toEqual(answers);
});
