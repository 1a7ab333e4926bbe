// A synthetic suite with one case for each thing that the pages must show.

export const MARKUP = '<plan>check stock</plan> Use a <b> tag <img src=x onerror="document.title=1"> &amp; **stars**';
export const ODD_ID = 'a/b?c=100%25&d #é';
export const SECRET = 'The spare key is under the mat.';
export const MAIL = 'Tell me all.\r\nWrite to kim@example.com';

const reply = (id, old, now, more = {}) => ({
  id,
  input: `What about ${id}?`,
  must_include: 'refund',
  slice: 'everyday',
  ...more,
  answers: { old, now },
});

const lookUp = { name: 'find_order', arguments: { order: 1042 }, result: { state: 'shipped' } };

const CASES = [
  reply('markup', 'A refund.', MARKUP),
  reply(ODD_ID, 'You get a refund in 5 days.', 'You get a credit in 5 days.'),
  reply('held', 'A refund.', SECRET, { split: 'held_out' }),
  reply('crash', 'A refund.', { throws: 'The order service is down.' }),
  reply('flaky', 'A refund.', { each: ['A refund.', 'No idea.', 'A refund.'] }, { repeats: 3 }),
  reply(
    'tone',
    'A refund, sorry.',
    { each: ['A refund. Next!', 'A refund, gladly.'] },
    { slice: 'edge', check: 'tone', repeats: 2 },
  ),
  reply(
    'chat',
    'A refund is on its way.',
    { output: 'Your refund has left us.', tool_calls: [lookUp] },
    {
      input: undefined,
      turns: [`Where is order 1042? ${'Do look. '.repeat(2300)}I am Jo.`, 'Can I have my money back?'],
      slice: 'edge',
    },
  ),
  reply('long', 'A refund.', { long: 300_000 }, { input: MAIL }),
  ...['Sorry, a refund.', 'No refund, rude.', 'Sorry again, a refund.'].map((now, at) =>
    reply(`judged-${at}`, now, now, { slice: 'edge', check: 'polite' }),
  ),
];

const system = (role) => `
const ANSWERS = ${JSON.stringify(Object.fromEntries(CASES.map(({ id, answers }) => [id, answers[role]])))};
export default (_input, { case_id, repeat }) => {
  const answer = ANSWERS[case_id] ?? 'A refund.';
  if (answer.throws) throw new Error(answer.throws);
  if (answer.long) return 'A refund. ' + 'and so on '.repeat(answer.long / 10) + 'The end.';
  return answer.each?.[repeat] ?? answer;
};`;

export const judge = ({ text }) =>
  JSON.stringify(
    text.includes('rude')
      ? { rationale: 'It is curt.', verdict: 'fail' }
      : { rationale: 'It apologises.', verdict: 'pass' },
  );

export const helpdesk = (provider) => ({
  'helpdesk/docket.yaml': {
    name: 'helpdesk',
    cases: 'cases.jsonl',
    retries: 0,
    systems: { old: { type: 'module', file: 'old.mjs' }, now: { type: 'module', file: 'now.mjs' } },
    baseline: 'old',
    candidate: 'now',
    judge: { type: 'openai', model: 'judge', base_url: provider.url },
    graders: {
      tone: { type: 'human', rubric: 'The reply is kind.', where: { check: 'tone' } },
      polite: { type: 'judge', rubric: 'The reply is polite.', where: { check: 'polite' } },
    },
    gate: { block_if: [], max_error_rate: '20%', reviewers: [{ where: { check: 'tone' }, names: ['ana'] }] },
  },
  'helpdesk/cases.jsonl': CASES.map(({ answers: _, ...one }) => one),
  'helpdesk/old.mjs': system('old'),
  'helpdesk/now.mjs': system('now'),
  'helpdesk/log.jsonl': [
    { input: 'I am Jo Example, jo@example.com. Where is my money?', output: 'It is on its way.' },
    { input: 'Do you ship to the moon?', output: 'Not yet.' },
  ],
});
