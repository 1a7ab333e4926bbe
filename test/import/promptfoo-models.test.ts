import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { projectIn } from '../support/docket';
import { imported, isJudging, outcomes, pointedAt, verdict } from '../support/imports';
import { startProvider } from '../support/provider';

async function tried(providers, tests, script) {
  const suite = await imported('promptfoo', { 'config.json': { prompts: ['{{query}}'], providers, tests } });
  const provider = await startProvider(script);
  const { json } = await projectIn(suite.cwd, pointedAt(provider)).docket('try', 'out', '--json');
  await provider.close();
  expect(suite.not_converted).toEqual([]);
  return { found: Object.values(outcomes(json)), requests: provider.requests };
}

test("similarity, retrieval and scored assertions pass from promptfoo's threshold", async () => {
  // The system says the query again, and the judge gives that as its score.
  const trials = [
    [{ type: 'similar', value: '1' }, '0.76', '0.74'],
    [{ type: 'not-similar', value: ['1'], threshold: 0.5 }, '0.4', '0.6'],
    [{ type: 'llm-rubric', value: 'Kind', threshold: 0.9 }, '0.9', '0.8'],
    [{ type: 'g-eval', value: ['Kind', 'Short'] }, '0.7', '0.6'],
    [{ type: 'context-faithfulness', threshold: 0.8 }, '0.8', '0.7'],
    [{ type: 'context-recall', value: 'The fact' }, '0.5', '0.4'],
    [{ type: 'context-relevance' }, '0.5', '0.4'],
    [{ type: 'answer-relevance', threshold: 0.75 }, '4', '3'],
  ];
  const tests = trials.flatMap(([assertion, ...scores]) =>
    scores.map((query) => ({ vars: { query, context: 'The passage' }, assert: [assertion] })),
  );
  const vector = (cosine, index) => ({ index, embedding: [Number(cosine), Math.sqrt(1 - cosine ** 2)] });
  const { found, requests } = await tried(['openai:gpt-4.1'], tests, (request) => {
    if (request.path.endsWith('/embeddings')) return { body: { data: request.body.input.map(vector) } };
    if (!isJudging(request)) return request.text;
    return JSON.stringify({ rationale: 'Scripted.', score: Number(/<output-\w+>\s*([\d.]+)/.exec(request.text)[1]) });
  });
  expect(found).toEqual(trials.flatMap(() => ['pass', 'fail']));
  const aboutRecall = requests.find(({ raw }) => raw.includes('The fact'));
  expect(aboutRecall.text).toMatch(/<reference-\w+>[^<]*The passage/);
});

test('a tool call must fit its function, and the finish reason is read', async () => {
  const parameters = { type: 'object', required: ['amount'], properties: { amount: { type: 'number' } } };
  const tools = [{ type: 'function', function: { name: 'refund', parameters } }];
  const call = (name, amount) => ({ tool_calls: [{ name, arguments: { amount } }] });
  const valid = { type: 'is-valid-openai-tools-call' };
  const stopped = { type: 'finish-reason', value: 'stop' };
  const trials = [
    [valid, call('refund', 5), 'pass'],
    [valid, call('refund', 'five'), 'fail'],
    [valid, call('pay', 5), 'fail'],
    [valid, 'No.', 'fail'],
    [stopped, 'Yes.', 'pass'],
    [stopped, call('refund', 5), 'fail'],
    [stopped, { text: 'Ye', ended: 'truncated' }, 'fail'],
  ];
  const tests = trials.map(([assertion], query) => ({ vars: { query }, assert: [assertion] }));
  const { found } = await tried([{ id: 'openai:gpt-4.1', config: { tools } }], tests, ({ text }) => trials[text][1]);
  expect(found).toEqual(trials.map((trial) => trial[2]));
});

test("OpenAI's older functions are offered, and an assertion gets the call in their form", async () => {
  const functions = [{ name: 'refund', parameters: { type: 'object' } }];
  const assert = [
    { type: 'is-valid-openai-function-call' },
    { type: 'javascript', value: "output.name === 'refund' && JSON.parse(output.arguments).amount === 5" },
  ];
  const { found, requests } = await tried(
    [{ id: 'openai:gpt-4.1', config: { functions, function_call: { name: 'refund' } } }],
    [5, 6].map((query) => ({ vars: { query }, assert })),
    ({ text }) => ({ tool_calls: [{ name: 'refund', arguments: { amount: Number(text) } }] }),
  );
  expect(found).toEqual(['pass', 'fail']);
  expect(requests[0].body).toMatchObject({
    tools: [{ type: 'function', function: functions[0] }],
    tool_choice: { type: 'function', function: { name: 'refund' } },
  });
});

test("a model is shown a call's argument, or all steps for a goal", async () => {
  const tools = [{ type: 'function', function: { name: 'go', parameters: { type: 'object' } } }];
  const near = { type: 'similar', value: 'Oslo', transform: 'JSON.parse(output[0].function.arguments).city' };
  const goal = { type: 'trajectory:goal-success', value: { goal: 'Get there' } };
  const tests = [near, goal].flatMap((one) => ['Oslo', 'Rome'].map((query) => ({ vars: { query }, assert: [one] })));
  const vector = (text, index) => ({ index, embedding: text === 'Oslo' ? [1, 0] : [0, 1] });
  const { found } = await tried([{ id: 'openai:gpt-4.1', config: { tools } }], tests, (request) => {
    if (request.path.endsWith('/embeddings')) return { body: { data: request.body.input.map(vector) } };
    if (!isJudging(request)) return { tool_calls: [{ name: 'go', arguments: { city: request.text } }] };
    return verdict(/city\W+Oslo/.test(request.text) && request.raw.includes('Get there') ? 'pass' : 'fail');
  });
  expect(found).toEqual(['pass', 'fail', 'pass', 'fail']);
});

test('Python assertions need not be thread-safe', async () => {
  const value = 'import time\nglobal last\nlast = output\ntime.sleep(0.05)\nreturn last == output';
  const tests = ['a', 'b', 'c', 'd'].map((query) => ({ vars: { query }, assert: [{ type: 'python', value }] }));
  expect((await tried(['echo'], tests, () => '')).found).toEqual(['pass', 'pass', 'pass', 'pass']);
});

test('a transform that is broken is an error, and an output that it cannot read fails', async () => {
  const transforms = ['outptu.trim()', "require('no-such-package')(output)", 'JSON.parse(output).a.trim()'];
  const tests = transforms.map((transform) => ({
    vars: { query: 'a' },
    assert: [{ type: 'not-contains', value: 'b', transform }],
  }));
  expect((await tried(['echo'], tests, () => '')).found).toEqual(['error', 'error', 'fail']);
});

const META = { base_url: 'https://api.meta.ai/v1', api_key_env: 'MODEL_API_KEY' };

test.each([
  ['openai:agents-api:gpt-6', undefined],
  ['azure:later-api:ours', undefined],
  ['google:gemini-3-flash-tts', undefined],
  ['google:gemini-2.5-flash-image-preview', undefined],
  [{ id: 'openai:chat:m', config: { omitDefaults: true, seed: 1, showThinking: false } }, { params: { seed: 1 } }],
  [{ id: 'anthropic:claude-x', config: { stream: true } }, { stream: true }],
  [{ id: 'anthropic:claude-x', config: { effort: 'low' } }, { params: { output_config: { effort: 'low' } } }],
  [{ id: 'openai:m', config: { functionToolCallbacks: { add: '() => 1' } } }, undefined],
  [
    { id: 'meta:muse-spark-1.1', config: { reasoning_effort: 'high', max_tokens: 9 } },
    { ...META, api: 'responses', params: { temperature: 0, reasoning: { effort: 'high' }, max_output_tokens: 9 } },
  ],
  [
    { id: 'meta:chat:muse-spark-1.1', config: { temperature: 1, max_tokens: 9 } },
    { ...META, params: { temperature: 1, max_completion_tokens: 9 } },
  ],
  ['meta:messages:muse-spark-1.1', undefined],
  ['moonshot:kimi-k2', { base_url: 'https://api.moonshot.ai/v1', api_key_env: 'MOONSHOT_API_KEY' }],
])('the provider %j becomes just %j', async (provider, keys) => {
  const suite = await imported('promptfoo', { 'config.json': { prompts: ['Hello'], providers: [provider] } });
  const [{ type, model: _, prompt: __, ...others }] = Object.values<Record<string, unknown>>(suite.config.systems);
  expect([type === 'module' ? undefined : others, suite.complete]).toEqual([keys, keys !== undefined]);
});

test.each([
  [
    { id: 'google:gemini-2.5-flash', config: { generationConfig: { maxOutputTokens: 9 } } },
    { type: 'gemini', model: 'gemini-2.5-flash', params: { maxOutputTokens: 9 } },
  ],
  [
    { id: 'bedrock:us.amazon.nova-lite-v1:0', config: { region: 'eu-west-1', interfaceConfig: { max_new_tokens: 9 } } },
    { type: 'bedrock', model: 'us.amazon.nova-lite-v1:0', region: 'eu-west-1', params: { max_tokens: 9 } },
  ],
  [
    { id: 'azure:chat:ours', config: { apiHost: 'ours.example' } },
    { type: 'azure', model: 'ours', base_url: 'https://ours.example' },
  ],
  [
    { id: 'ollama:chat:llama3.1:8b', config: { num_predict: 9 } },
    { type: 'openai', model: 'llama3.1:8b', base_url: 'http://localhost:11434/v1', params: { max_tokens: 9 } },
  ],
  [
    { id: 'vercel:acme/small', config: { maxTokens: 9 } },
    { model: 'acme/small', api_key_env: 'VERCEL_AI_GATEWAY_API_KEY', params: { max_tokens: 9 } },
  ],
])('the provider %j keeps its settings', async (provider, system) => {
  const suite = await imported('promptfoo', { 'config.json': { prompts: ['Hello'], providers: [provider] } });
  expect([suite.listed, Object.values(suite.config.systems)]).toMatchObject([[], [system]]);
});

test('a picture in a variable is attached', async () => {
  const png = Buffer.from('89504e470d0a1a0a', 'hex');
  const content = [
    { type: 'text', text: 'Colour?' },
    { type: 'image_url', image_url: { url: '{{picture}}' } },
  ];
  const config = {
    prompts: [JSON.stringify([{ role: 'user', content }])],
    providers: ['openai:gpt-4.1'],
    tests: [{ vars: { picture: 'file://a.png' }, assert: [{ type: 'contains', value: 'blue' }] }],
  };
  const suite = await imported('promptfoo', { 'config.json': config, 'a.png': png });
  const provider = await startProvider(() => 'blue');
  await projectIn(suite.cwd, pointedAt(provider)).docket('try', 'out');
  await provider.close();
  expect(provider.requests[0].raw).toContain(`data:image/png;base64,${png.toString('base64')}`);
});

const withProviders = (providers, more = {}) =>
  imported('promptfoo', { 'config.json': { prompts: ['Hello'], providers, ...more } });

test("a model's headers are sent, and each key among them gets a variable of its own", async () => {
  const headers = { 'X-Team': 'billing', 'X-Pass': 'Bearer {{ env.PASS }}', 'X-User': '{{ user }}' };
  const suite = await withProviders([
    { id: 'openai:a', config: { headers: { ...headers, 'Gateway-Auth': 'first-secret' } } },
    { id: 'openai:b', config: { headers: { 'Gateway-Auth': 'other-secret', 'X-Id': 'secret0123456789abcdef' } } },
  ]);
  expect(suite.listed).toEqual(['Gateway-Auth', 'X-User', 'Gateway-Auth', 'X-Id'].map((name) => `setting ${name}`));
  expect(suite.read('docket.yaml') + suite.read('NOT-CONVERTED.md')).not.toMatch(/-secret|secret0/);
  const provider = await startProvider(() => 'Hi.');
  const env = { PASS: 'pass-word', GATEWAY_AUTH: 'key-of-a', GATEWAY_AUTH_2: 'key-of-b', X_ID: 'id-of-b' };
  await projectIn(suite.cwd, { ...pointedAt(provider), ...env }).docket('try', 'out');
  await provider.close();
  expect(Object.fromEntries(provider.requests.map(({ body, headers }) => [body.model, headers]))).toMatchObject({
    a: { 'x-team': 'billing', 'x-pass': 'Bearer pass-word', 'gateway-auth': 'key-of-a' },
    b: { 'gateway-auth': 'key-of-b', 'x-id': 'id-of-b' },
  });
});

describe('an address from the environment', () => {
  afterEach(() => delete process.env.OURS_URL);

  test.each([
    ['{{env.OURS_URL}}/v1', 'http://127.0.0.1:1', 'http://127.0.0.1:1/v1'],
    ["{{ env.OURS_URL | default('http://127.0.0.1:2') }}", undefined, 'http://127.0.0.1:2'],
    ['http://127.0.0.1:{{ env.OURS_PORT }}', undefined, 'http://127.0.0.1:3'],
    ['{{env.OURS_URL}}/v1', undefined, undefined],
    ['{{env.OURS_URL}}', 'http://me:word@127.0.0.1', undefined],
    ['{{env.OURS_URL}}', 'http://127.0.0.1/0123456789abcdef01234567/v1', undefined],
    ['http://127.0.0.1/{{env.OURS_TOKEN}}', undefined, undefined],
  ])('%s with %s becomes %s', async (apiBaseUrl, value, address) => {
    if (value) process.env.OURS_URL = value;
    const env = { OURS_PORT: '3', OURS_TOKEN: 'word' };
    const suite = await withProviders([{ id: 'openai:m', config: { apiBaseUrl } }], { env });
    const systems = Object.entries<Record<string, unknown>>(suite.config.systems);
    expect(systems.map(([name, { base_url }]) => [name, base_url])).toEqual([[address ? 'm' : 'stand_in', address]]);
  });
});

test.each([
  ['amazon.nova-lite-v1:0', "JSON.parse(output).input.to === 'Oslo'"],
  ['qwen.qwen3-32b-v1:0', String.raw`output === 'Going.\n\nCalled function go with arguments: {"to":"Oslo"}'`],
])("on Bedrock, %s keeps its choice of tool, and a call has promptfoo's form", async (model, value) => {
  const toolConfig = { toolChoice: { any: {} }, tools: [{ toolSpec: { name: 'go' } }] };
  const tests = ['Oslo', 'Rome'].map((to) => ({
    vars: { to },
    assert: [{ type: 'javascript', value, reason: 'Why.' }],
  }));
  const config = { toolConfig, interfaceConfig: { top_k: 5 } };
  const suite = await withProviders([{ id: `bedrock:${model}`, config }], { tests });
  const name = suite.config.candidate;
  expect(suite.listed).toEqual(['setting top_k']);
  expect(suite.config.systems[name].params).toEqual({ toolConfig: { toolChoice: { any: {} } } });
  const write = (file, text) => writeFileSync(join(suite.cwd, 'out', file), text);
  write('calls.mjs', "export default (to) => ({ output: 'Going.', tool_calls: [{ name: 'go', arguments: to }] });");
  write('docket.yaml', stringify({ ...suite.config, systems: { [name]: { type: 'module', file: 'calls.mjs' } } }));
  const { json } = await projectIn(suite.cwd).docket('try', 'out', '--json');
  expect(Object.values(outcomes(json))).toEqual(['pass', 'fail']);
});
