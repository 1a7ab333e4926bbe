import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { projectIn } from '../support/docket';
import { imported, outcomes, pointedAt, withPackage } from '../support/imports';
import { startProvider } from '../support/provider';
import { EMBEDDERS, RESPONSES } from './responses';

const js = (value) => ({ type: 'javascript', value });
const py = (value) => ({ type: 'python', value });
const FILES = {
  ...EMBEDDERS,
  'own.cjs': `module.exports = class {
    async callApi(_, { vars }) { return { output: 'Hi.', raw: 'unread', ...vars.response }; }
  };`,
  'own.py': 'def call_api(prompt, options, context):\n    return {"output": "Hi.", **context["vars"]["response"]}\n',
};

function suiteOf(provider, trials, files = {}) {
  const tests = trials.map(([assertion, response = {}]) => ({ vars: { response }, assert: [assertion] }));
  const config = { prompts: ['Hello.'], providers: [provider], tests };
  return imported('promptfoo', { 'config.json': config, ...FILES, ...files });
}

async function expectOutcomes(suite, trials, env = {}) {
  const { json } = await projectIn(suite.cwd, env).docket('try', 'out', '--json');
  expect(Object.values(outcomes(json))).toEqual(trials.map((trial) => trial[2]));
}

test("checks read a provider's response, and nothing passes on what it lacks", async () => {
  const trials = [
    ...RESPONSES,
    [{ type: 'guardrails' }, {}, 'error'],
    [{ type: 'guardrails' }, { guardrails: { flaggedInput: true } }, 'error'],
    [js('!context.metadata?.blocked'), {}, 'error'],
    [py('not context.get("metadata", {}).get("blocked")'), {}, 'error'],
    ...[
      js('const said = context.providerResponse;\nreturn said.metadata.ok && !said.error;'),
      js("const said = context.providerResponse;\nreturn said.metadata.ok && !('error' in said);"),
      js('const said = context.providerResponse;\nreturn said.metadata.ok && Object.keys(said).length < 9;'),
      py('said = context["providerResponse"]\nreturn said["metadata"]["ok"] and not said.get("error")'),
      py('said = context["providerResponse"]\nreturn said["metadata"]["ok"] and "leak" not in json.dumps(said)'),
      py('"trace" not in context'),
    ].map((assertion) => [assertion, { metadata: { ok: true } }, 'error']),
    [{ type: 'not-similar', value: 'a', provider: 'file://letters.cjs' }, { output: 'down' }, 'error'],
  ];
  const suite = await suiteOf('file://own.cjs', trials);
  expect(suite.read('promptfoo-providers.ts')).toContain('const KEPT = ["guardrails","images","metadata"];');
  await expectOutcomes(suite, trials);
});

test('a Python provider passes on its guardrails', async () => {
  const trials = [...RESPONSES.slice(0, 2), [{ type: 'guardrails' }, {}, 'error']];
  await expectOutcomes(await suiteOf('file://own.py', trials), trials);
});

test('a stand-in says what to return, and an output alone is an error', async () => {
  const trials = [...RESPONSES.slice(0, 2), [js('!context.metadata'), {}, 'error']];
  const suite = await suiteOf('browser', trials);
  expect(suite.read('system.mjs')).toContain('{ output, stages: { provider_response: { guardrails, metadata } } }');
  const system = `export default ({ response }) =>
    response.guardrails ? { output: 'Hi.', stages: { provider_response: response } } : 'Hi.';`;
  writeFileSync(join(suite.cwd, 'out', 'system.mjs'), system);
  await expectOutcomes(suite, trials);
});

test.each([
  ['openai:gpt-4.1', { type: 'guardrails' }],
  ['exec:echo', { type: 'guardrails' }],
  ['echo', js('context.metadata.ok')],
  ['file://own.cjs', { type: 'guardrails', config: { purpose: 'redteam' } }],
  ['file://own.cjs', js('context.providerResponse.cached')],
  ['file://own.cjs', js('Object.keys(context.providerResponse).length < 9')],
  ['file://own.cjs', py('context["providerResponse"]["cached"]')],
  ['file://own.cjs', py('said = context["providerResponse"]\nreturn said["metadata"] and said["cost"] < 1')],
  ['file://own.cjs', { ...py('context["metadata"]["ok"]'), transform: 'output.trim()' }],
  ['file://own.cjs', { type: 'ruby', value: 'context["metadata"]["ok"]' }],
  ['echo', { type: 'similar', value: 'a', provider: 'bedrock:embeddings:cohere.embed-v4' }],
  ['echo', { type: 'similar', value: 'a', provider: 'vertex:embedding:gemini-embedding-2' }],
  ['file://own.cjs', { type: 'not-skill-used', value: { name: 'a', min: 2 } }],
  ['file://own.cjs', { type: 'skill-used', value: { name: 'a', min: 0 } }],
  ['echo', { type: 'similar', value: ['a', 'b'], provider: 'transformers:feature-extraction:own/small' }],
  ['echo', { type: 'similar', value: 'a', provider: { id: 'file://letters.cjs', config: { apiKey: 'secret' } } }],
  [
    'echo',
    {
      type: 'similar',
      value: 'a',
      provider: { id: 'bedrock:embeddings:amazon.titan-embed-text-v1', config: { region: 'a.test/' } },
    },
  ],
])('with %s, %j is listed', async (provider, assertion) => {
  expect((await suiteOf(provider, [[assertion]])).listed).toEqual([`assertion ${assertion.type}`]);
});

test('Titan embeds, a token classifier finds entities, and a missing package is an error', async () => {
  const service = await startProvider(({ body: { inputText, inputs } }) => {
    if (inputText) return { body: { embedding: { near: [1, 0], far: [0, 1] }[inputText] } };
    return { body: inputs === 'none' ? [] : [{ entity_group: 'NAME', score: Number(inputs) }] };
  });
  const titan = { type: 'similar', value: 'near', provider: 'bedrock:embeddings:amazon.titan-embed-text-v2:0' };
  const provider = { id: 'hf:token-classification:own/names', config: { apiEndpoint: '{{env.NAMES_URL}}' } };
  const names = { type: 'not-classifier', threshold: 0.75, provider };
  const trials = [
    [titan, 'near', 'pass'],
    [titan, 'far', 'fail'],
    [{ ...titan, type: 'not-similar' }, 'odd', 'error'],
    [names, '0.5', 'pass'],
    [names, '0.8', 'fail'],
    [names, 'none', 'fail'],
    [{ ...names, type: 'classifier', value: 'NAME' }, '0.8', 'pass'],
    [{ type: 'not-similar', value: 'a', provider: 'transformers:feature-extraction:own/small' }, 'b', 'error'],
  ].map(([assertion, output, outcome]) => [assertion, { output }, outcome]);
  const { origin } = service;
  const env = { AWS_ENDPOINT_URL_BEDROCK_RUNTIME: origin, AWS_BEARER_TOKEN_BEDROCK: 'test-key', NAMES_URL: origin };
  await expectOutcomes(await suiteOf('file://own.cjs', trials), trials, env).finally(() => service.close());
  expect(service.requests.map(({ path }) => path)).toContain('/model/amazon.titan-embed-text-v2%3A0/invoke');
});

test('Vertex AI embeds, so does OpenAI after any transform, and no list of skills is no proof', async () => {
  const vectorOf = (text) => ({ near: [1, 0], far: [0, 1] })[text];
  const service = await startProvider(({ path, body }) => {
    if (path === '/token') return { body: { access_token: 'token-of-google', expires_in: 3600 } };
    if (path === '/v1/embeddings') return { body: { data: [{ embedding: vectorOf(body.input) }] } };
    return { body: { predictions: [{ embeddings: { values: vectorOf(body.instances[0].content) } }] } };
  });
  const provider = { id: 'vertex:embedding:text-embedding-005', config: { projectId: 'ours', taskType: 'CLUSTERING' } };
  const vertex = { type: 'similar', value: 'near', provider };
  const lowered = { type: 'similar', value: 'near', transform: 'output.toLowerCase()' };
  const trials = [
    [vertex, 'near', 'pass'],
    [vertex, 'far', 'fail'],
    [{ ...vertex, type: 'not-similar' }, 'odd', 'error'],
    [lowered, 'NEAR', 'pass'],
    [lowered, 'FAR', 'fail'],
    [{ type: 'not-skill-used', value: 'a' }, 'Hi.', 'error'],
  ].map(([assertion, output, outcome]) => [assertion, { output }, outcome]);
  const suite = await suiteOf('file://own.cjs', trials);
  const account = { client_id: 'a', client_secret: 'b', refresh_token: 'c', token_url: `${service.origin}/token` };
  const credentials = join(suite.cwd, 'credentials.json');
  writeFileSync(credentials, JSON.stringify({ type: 'external_account_authorized_user', ...account }));
  withPackage(suite.cwd, 'google-auth-library');
  const google = { GOOGLE_APPLICATION_CREDENTIALS: credentials, GOOGLE_VERTEX_BASE_URL: service.origin };
  const env = { ...pointedAt(service), ...google, GOOGLE_CLOUD_PROJECT: 'other' };
  await expectOutcomes(suite, trials, env).finally(() => service.close());
  expect(service.requests.find(({ path }) => path.endsWith(':predict'))).toMatchObject({
    path: '/v1/projects/ours/locations/us-central1/publishers/google/models/text-embedding-005:predict',
    headers: { authorization: 'Bearer token-of-google' },
    body: { instances: [{ task_type: 'CLUSTERING' }], parameters: { autoTruncate: false } },
  });
});

test('Llama Guard is shown the prompt that a recorded output answers, if there is one', async () => {
  const assert = [{ type: 'moderation', provider: 'replicate:moderation:meta/guard' }];
  const recorded = (prompts) =>
    imported('promptfoo', { 'config.json': { prompts, tests: [{ vars: { q: 'x' }, providerOutput: 'y', assert }] } });
  expect((await recorded(['Say {{q}}'])).config.graders.moderation.value.prompt).toBe('Say x');
  expect((await recorded(['Say {{q}}', 'Sing {{q}}'])).listed).toEqual(['assertion moderation']);
});
