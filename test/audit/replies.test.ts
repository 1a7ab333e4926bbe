import { replyAgrees } from '../../src/audit/verify/replies';
import { parseJson, stringifyJson } from '../../src/common/json';
import { openSystem } from '../../src/systems/open';
import { folderWith } from '../support/folders';
import { startProvider } from '../support/provider';

const dir = folderWith({
  'text.mjs': 'export default (input) => [input];',
  'result.mjs': "export default (input) => ({ output: { said: input }, action: 'answer+handoff', citations: ['/a'] });",
  'results.jsonl': [{ id: 'c', output: 'b', answer: { output: 1 }, turns: [{ output: 'a' }, { output: 'b' }] }],
});

let provider;

beforeAll(async () => {
  provider = await startProvider(({ api, text, model, raw }) => {
    if (api === 'http') return { body: { output: text, data: { answer: [text] } } };
    if (model === 'cut') return { text, ended: 'truncated' };
    const calls = model === 'loop' || (model === 'tools' && !raw.includes('sunny'));
    return calls ? { tool_calls: [{ name: 'weather', arguments: { city: 'Oslo' } }] } : text;
  });
});

afterAll(() => provider.close());

const tools = { tools: [{ name: 'weather' }], tool_results: { weather: 'sunny' }, max_tool_rounds: 1 };
const apis = [{ type: 'openai' }, { type: 'openai', api: 'responses' }, { type: 'anthropic' }];
const systems = [
  ...apis.flatMap((api) =>
    [
      { model: 'm' },
      { model: 'cut', params: { max_tokens: 1 } },
      { model: 'tools', ...tools },
      { model: 'loop', ...tools },
    ].map((own) => ({
      ...api,
      ...own,
    })),
  ),
  { type: 'http' },
  { type: 'http', output: 'data.answer' },
  { type: 'module', file: 'text.mjs' },
  { type: 'module', file: 'result.mjs' },
  { type: 'recorded', file: 'results.jsonl' },
  { type: 'recorded', file: 'results.jsonl', output: 'answer' },
];

it.each(systems)('reads the reply again from the raw response of %j', async (own) => {
  const config = {
    ...own,
    ...(own.model && { base_url: provider.url }),
    ...(own.type === 'http' && { url: provider.origin }),
  };
  const system = await openSystem(config, { dir, timeout_s: 20, retries: 0, share: 1 });
  for (const said of [
    { input: 'hello' },
    { input: ['hello'], turns: [{}] },
    { input: ['hello', 'again'], turns: [{}, {}] },
  ]) {
    const request = { case: { id: 'c', metadata: {}, critical: false, ...said }, repeat: 0, fixtures: {} };
    const answer = parseJson(stringifyJson(await system.sample({ ...request, signal: new AbortController().signal })));
    expect(answer).toMatchObject({ status: 'answered' });
    expect(replyAgrees(config, answer)).toBe(true);
    expect(replyAgrees(config, { ...answer, reply: { ...answer.reply, output: 'other' } })).toBe(false);
    expect(replyAgrees(config, { ...answer, reply: { ...answer.reply, action: ['decline'] } })).toBe(false);
    if (answer.turns)
      expect(replyAgrees(config, { ...answer, turns: answer.turns.with(0, { output: 'other' }) })).toBe(false);
  }
  await system.close();
});
