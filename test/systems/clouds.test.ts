import { createHash, createHmac } from 'node:crypto';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { ExactNumber } from '../../src/common/json';
import { estimateCall } from '../../src/systems/estimate';
import { openModel } from '../../src/systems/open';
import { accessTo } from '../../src/systems/providers/endpoint';
import { systemSchema } from '../../src/systems/schema';
import { folderWith } from '../support/folders';
import {
  APIS,
  caseOf,
  closedAfter,
  open,
  openScripted,
  SETTINGS,
  serve,
  setEnv,
  shareSdkThread,
} from '../support/systems';

const KEY = 'key-of-this-test';
const CLOUDS = {
  gemini: {
    config: { type: 'gemini', model: 'gemini-2.5-flash' },
    variables: ['GOOGLE_GEMINI_BASE_URL', 'GEMINI_API_KEY'],
    path: '/v1beta/models/gemini-2.5-flash:generateContent',
    keyHeader: { 'x-goog-api-key': KEY },
    priced_as: 'google/gemini-2.5-flash',
    limited: { status: 429, error: { status: 'RESOURCE_EXHAUSTED', details: [{ retryDelay: '0.002s' }] } },
    badKey: { status: 400, error: { message: 'API key not valid.', details: [{ reason: 'API_KEY_INVALID' }] } },
    noModel: { status: 404 },
  },
  bedrock: {
    config: { type: 'bedrock', model: 'us.amazon.nova-pro-v1:0', region: 'us-west-2' },
    variables: ['AWS_ENDPOINT_URL_BEDROCK_RUNTIME', 'AWS_BEARER_TOKEN_BEDROCK'],
    path: '/model/us.amazon.nova-pro-v1%3A0/converse',
    keyHeader: { authorization: `Bearer ${KEY}` },
    priced_as: 'aws/amazon.nova-pro-v1:0',
    limited: { status: 429 },
    badKey: { status: 403, body: { Message: 'Authentication failed: Please make sure your API Key is valid.' } },
    noModel: { status: 400, error: { message: 'The provided model identifier is invalid.' } },
  },
  azure: {
    config: { type: 'azure', model: 'our-deployment' },
    variables: ['AZURE_OPENAI_ENDPOINT', 'AZURE_OPENAI_API_KEY'],
    path: '/openai/v1/chat/completions?api-version=v1',
    keyHeader: { 'api-key': KEY },
    served: 'gpt-4o-2024-08-06',
    priced_as: 'azure/gpt-4o',
    limited: { status: 429, headers: { 'retry-after-ms': '2' } },
    badKey: {
      status: 401,
      body: { error: { code: '401', message: 'Access denied due to invalid subscription key.' } },
    },
    noModel: { status: 404, error: { code: 'DeploymentNotFound' } },
  },
};

async function inCloud(name, script, config, settings) {
  const provider = await serve(script);
  const [url, key] = CLOUDS[name].variables;
  setEnv({ [url]: provider.origin, [key]: KEY });
  return { provider, ...(await open({ ...CLOUDS[name].config, ...config }, settings)) };
}

const SCHEMA = {
  type: 'object',
  properties: { city: { type: 'string' } },
  required: ['city'],
  additionalProperties: false,
};
const TOOL = { name: 'find', description: 'Finds an order.', parameters: SCHEMA };
const fileOf = (name, media_type) => ({ name, media_type, base64: Buffer.from(name).toString('base64') });
const FILES = [fileOf('a.png', 'image/png'), fileOf('b_2.pdf', 'application/pdf')];

async function judged(config) {
  const model = closedAfter(await openModel(config, SETTINGS));
  const { signal } = new AbortController();
  return model.ask({ system: 'Judge.', user: 'Where?', schema: SCHEMA, attachments: FILES, signal });
}

describe('with a key', () => {
  shareSdkThread();

  describe.each(Object.entries(CLOUDS))('%s', (name, cloud) => {
    test('an answer, at the price of the model that gave it', async () => {
      const reply = { text: 'Lisbon', model: cloud.served, usage: { input: 1000, output: 100 } };
      const { ask, provider } = await inCloud(name, () => reply, { system: 'Be brief.' });
      const response = await ask('Capital?');
      expect(response).toMatchObject({
        reply: { output: 'Lisbon' },
        usage: { total_tokens: 1100 },
        priced_as: cloud.priced_as,
      });
      expect(response.cost_usd).toBeGreaterThan(0);
      expect(provider.requests).toMatchObject([
        { path: cloud.path, headers: cloud.keyHeader, text: 'Capital?', system: 'Be brief.' },
      ]);
    });

    test('a round of tools, whose long numbers keep their digits', async () => {
      const tool_calls = [{ name: 'find', arguments: { city: 'Oslo' } }];
      const config = {
        tools: [TOOL],
        tool_results: { find: 'sent' },
        params: { seed: new ExactNumber('9007199254740993') },
      };
      const { ask, provider } = await inCloud(name, ({ index }) => (index ? 'It is sent.' : { tool_calls }), config);
      expect((await ask('Where?')).reply).toEqual({
        output: 'It is sent.',
        tool_calls: [{ ...tool_calls[0], result: 'sent' }],
      });
      expect(provider.requests[1].raw).toMatch(/"sent".*9007199254740993/);
    });

    test('a conversation goes on after an empty reply', async () => {
      const { ask } = await inCloud(name, ({ index, text }) => (index ? text : ''));
      const { turns } = await ask(['One', 'Two'], { turns: true });
      expect(turns).toEqual([{ output: '' }, { output: expect.stringContaining('Two') }]);
    });

    test.each(['refused', 'truncated'])('an answer that is %s is marked', async (ended) => {
      const { ask } = await inCloud(name, () => ({ text: 'I can', ended }), { params: { max_tokens: 2 } });
      expect(await ask('Hm?')).toMatchObject({ status: 'answered', reply: { ended } });
    });

    test('a rate limit is retried by Docket, and not by the SDK', async () => {
      const { ask, provider } = await inCloud(name, ({ index }) => (index ? 'Yes' : cloud.limited), {}, { retries: 1 });
      expect((await ask('Hm?')).attempts).toMatchObject([{ error: { kind: 'rate_limit' } }, { status: 200 }]);
      expect(provider.calls).toBe(2);
    });

    test('a bad key stops the run, also after an answer, and is named', async () => {
      const { ask } = await inCloud(name, ({ index }) => (index ? cloud.badKey : 'Yes'), {}, { retries: 3 });
      await ask('Hm?');
      const { error, attempts } = await ask('Hm?');
      expect(error).toEqual({ kind: 'auth', halts: true, message: expect.stringContaining(cloud.variables[1]) });
      expect(attempts).toHaveLength(1);
    });

    test('an unknown model stops the run', async () => {
      const { error } = await (await inCloud(name, () => cloud.noModel)).ask('Hm?');
      expect(error).toMatchObject({ halts: true, message: expect.stringContaining('check the model') });
    });

    test('a stalled call times out', async () => {
      const { ask } = await inCloud(
        name,
        () => ({ text: 'Yes', stall: 'body' }),
        { stream: name === 'bedrock' },
        { timeout_s: 0.1 },
      );
      expect((await ask('Hm?')).error.kind).toBe('timeout');
    });

    test('a judge that is refused its schema asks without', async () => {
      const refusal = { status: 400, error: { message: 'This model does not support that.' } };
      const { provider } = await inCloud(name, ({ raw }) => (raw.includes('city') ? refusal : '{}'));
      expect((await judged(cloud.config)).reply.output).toBe('{}');
      for (const { base64 } of FILES) expect(provider.requests[1].raw).toContain(base64);
    });

    test("a server of the suite's choosing gets nothing of the account", async () => {
      setEnv({ [cloud.variables[1]]: KEY });
      const { ask, provider } = await openScripted(() => 'Yes', cloud.config);
      expect((await ask('Hm?')).reply.output).toBe('Yes');
      expect(Object.keys(provider.requests[0].headers).join()).not.toMatch(/authorization|key|token/);
    });

    test('a run can be priced without an address or a key', async () => {
      setEnv({ [cloud.variables[0]]: '', AWS_ENDPOINT_URL: '' });
      const config = { type: name, model: cloud.served ?? cloud.config.model };
      expect((await estimateCall(config, caseOf('Hm?'))).cost_usd).toBeGreaterThan(0);
    });
  });

  test('Gemini is sent what its SDK makes of the same settings', async () => {
    const safetySettings = [{ category: 'HARM_CATEGORY_HARASSMENT', threshold: 'OFF' }];
    const shared = { temperature: 0, thinkingConfig: { includeThoughts: true }, safetySettings };
    const config = { system: 'Be brief.', tools: [TOOL], params: { ...shared, max_tokens: 50, topK: null } };
    const { ask, provider } = await inCloud('gemini', () => 'Yes', config);
    await ask('Where?');
    await judged(CLOUDS.gemini.config);

    const { GoogleGenAI } = require('@google/genai');
    const { models } = new GoogleGenAI({ apiKey: KEY, httpOptions: { baseUrl: provider.origin, fetch } });
    const send = (contents, config) =>
      models.generateContent({ model: 'gemini-2.5-flash', contents, config: { ...config, store: false } });
    const functionDeclarations = [{ name: 'find', description: TOOL.description, parametersJsonSchema: SCHEMA }];
    await send('Where?', {
      ...shared,
      systemInstruction: 'Be brief.',
      maxOutputTokens: 50,
      tools: [{ functionDeclarations }],
    });
    const parts = FILES.map((file) => ({ inlineData: { mimeType: file.media_type, data: file.base64 } }));
    await send([...parts, 'Where?'], {
      systemInstruction: 'Judge.',
      responseMimeType: 'application/json',
      responseJsonSchema: SCHEMA,
    });
    const bodies = provider.requests.map(({ body }) => body);
    expect(bodies.slice(0, 2)).toEqual(bodies.slice(2));
  });

  test.each([
    [{}, false],
    [{ params: { store: true } }, true],
    [{ params: { store: null } }, undefined],
    [{ location: 'eu' }, undefined],
  ])('Gemini with %j is sent store: %s', async (config, store) => {
    const { ask, provider } = await openScripted(() => 'Yes', { ...CLOUDS.gemini.config, ...config });
    await ask('Hm?');
    expect(provider.requests.map(({ body }) => body.store)).toEqual([store]);
  });

  test('Bedrock is sent nothing that its SDK does not know, and Claude gets room to think', async () => {
    const thinking = { type: 'enabled', budget_tokens: 30_000 };
    const model = 'us.anthropic.claude-sonnet-4-5-20250929-v1:0';
    const config = { model, tools: [TOOL], tool_results: { find: '' }, params: { top_p: 1, thinking } };
    const script = ({ index }) => (index ? 'Yes' : { reasoning: 'Hm.', tool_calls: [{ name: 'find' }] });
    const { ask, provider } = await inCloud('bedrock', script, config);
    await ask('Where?');
    await judged(CLOUDS.bedrock.config);
    const sent = provider.requests.slice(1);
    expect(sent[0].body).toMatchObject({
      inferenceConfig: { maxTokens: 34_096, topP: 1 },
      additionalModelRequestFields: { thinking },
    });
    expect(JSON.parse(sent[1].body.outputConfig.textFormat.structure.jsonSchema.schema)).toEqual(SCHEMA);

    // The SDK drops every field that the API lacks.
    const { BedrockRuntimeClient, ConverseCommand } = require('@aws-sdk/client-bedrock-runtime');
    setEnv({ AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true' });
    const { NodeHttpHandler } = require('@smithy/node-http-handler');
    const client = new BedrockRuntimeClient({
      region: 'us-east-1',
      endpoint: provider.origin,
      requestHandler: new NodeHttpHandler(),
    });
    for (const { raw, body } of sent) {
      const input = JSON.parse(raw, (key, value) => (key === 'bytes' ? Buffer.from(value, 'base64') : value));
      await client.send(new ConverseCommand({ modelId: model, ...input }));
      expect(provider.requests.at(-1).body).toEqual(body);
    }
  });

  test.each([
    [{ status: 403, headers: { 'x-amzn-errortype': 'UnrecognizedClientException' } }, true],
    [{ status: 403, body: { Message: 'Bearer Token has expired' } }, true],
    [{ status: 403, body: { Message: 'Invalid API Key format: Must start with pre-defined prefix' } }, true],
    [{ status: 429, error: { message: 'Too many tokens per day, please wait before trying again.' } }, true],
    [{ status: 429, error: { message: 'Too many tokens, please wait before trying again.' } }, undefined],
    [{ status: 403, error: { message: 'Not authorized to perform: bedrock:ApplyGuardrail' } }, undefined],
  ])("whether Bedrock's %j stops a run that has had an answer", async (refusal, halts) => {
    const { ask } = await inCloud('bedrock', ({ index }) => (index ? refusal : 'Yes'));
    await ask('Hm?');
    expect((await ask('Hm?')).error.halts).toBe(halts);
  });

  test('what a limit that nobody chose cuts off on Bedrock is not graded', async () => {
    const cut = () => ({ text: 'I', ended: 'truncated' });
    expect((await (await inCloud('bedrock', cut)).ask('Hm?')).error.message).toMatch(/max_tokens/);
    const { ask } = await inCloud('bedrock', cut, { params: { inferenceConfig: { maxTokens: 1 } } });
    expect((await ask('Hm?')).reply.ended).toBe('truncated');
  });

  test("Gemini's thinking is billed as output, and an input that it blocks is refused", async () => {
    const blocked = { promptFeedback: { blockReason: 'PROHIBITED_CONTENT' }, usageMetadata: { promptTokenCount: 4 } };
    const thought = { text: 'Yes', usage: { output: 105, reasoning: 100 } };
    const { ask } = await inCloud('gemini', ({ index }) => (index ? { body: blocked } : thought));
    expect((await ask('Hm?')).usage).toEqual({
      input_tokens: 10,
      output_tokens: 105,
      total_tokens: 115,
      reasoning_tokens: 100,
    });
    expect(await ask('Hm?')).toMatchObject({ reply: { output: '', ended: 'refused' }, usage: { total_tokens: 4 } });
  });

  test.each([
    ['/', { api_version: '2024-10-21' }, '/openai/deployments/d/chat/completions?api-version=2024-10-21'],
    [
      '/openai/deployments/x/chat/completions?api-version=2025-01-01-preview',
      {},
      '/openai/deployments/d/chat/completions?api-version=2025-01-01-preview',
    ],
    ['/team/openai/v1/', { api: 'responses' }, '/team/openai/v1/responses?api-version=v1'],
  ])("Azure's address may end in %s", async (end, config, path) => {
    const provider = await serve(() => 'Yes');
    await (await open({ type: 'azure', model: 'd', base_url: provider.origin + end, ...config })).ask('Hm?');
    expect(provider.requests).toMatchObject([{ path, model: 'd' }]);
  });

  const kinds = [...Object.values(APIS), ...Object.values(CLOUDS).map(({ config }) => config)];
  test.each(kinds)('$type sends its headers, and keeps their secrets out of the record', async (kind) => {
    setEnv({ GATEWAY_PASS: 'pass-of-the-gateway' });
    const headers = { Authorization: `Bearer \${GATEWAY_PASS}`, 'X-Team': 7 };
    const echo = ({ headers }) => ({ status: 401, error: { message: `Unknown: ${headers.authorization}` } });
    const { ask, provider } = await openScripted(echo, { ...kind, headers });
    const response = await ask('Hm?');
    expect(provider.requests[0].headers).toMatchObject({ authorization: 'Bearer pass-of-the-gateway', 'x-team': '7' });
    expect(response.error.message).toBe('HTTP 401: Unknown: Bearer [GATEWAY_PASS] (check GATEWAY_PASS)');
    expect(JSON.stringify(response)).not.toContain('pass-of-the-gateway');
  });
});

describe('before any call', () => {
  test.each([
    [{ 'x-api-key': 'written-out' }, /may not hold a key/],
    [{ 'Helicone-Auth': 'Bearer sk-1234567890abcdefgh' }, /may not hold a key/],
    [{ 'x-user': '{{ metadata.user }}' }, /can fill in only/],
    [{ 'x user': 'a' }, /not a name/],
  ])('the headers %j are refused', (headers, message) => {
    expect(systemSchema.safeParse({ type: 'openai', model: 'm', headers }).error.message).toMatch(message);
  });

  test.each([
    [{ type: 'bedrock' }, /Set `region`/],
    [{ type: 'azure' }, /Set `base_url` for the azure model, or AZURE_OPENAI_ENDPOINT/],
    [{ type: 'gemini' }, /GEMINI_API_KEY is not set/],
    [{ type: 'gemini', location: 'eu' }, /GOOGLE_API_KEY is not set.*or set `project`/],
    [{ type: 'openai', base_url: 'http://127.0.0.1:9', headers: { a: `\${NOT_SET}` } }, /NOT_SET is not set/],
  ])('%j says what it lacks', (config, message) => {
    setEnv({ AZURE_OPENAI_ENDPOINT: '' });
    expect(() => accessTo({ model: 'm', ...config })).toThrow(message);
  });

  test.each([
    ['azure', 'https://ours.openai.azure.com', true],
    ['azure', 'http://ours.openai.azure.com', false],
    ['azure', 'https://ours.openai.azure.com.example.com', false],
    ['bedrock', 'https://vpce-1.bedrock-runtime.us-east-1.vpce.amazonaws.com', true],
    ['bedrock', 'https://bedrock-runtime.s3.amazonaws.com', false],
    ['bedrock', 'https://bedrock-runtime.s3-us-west-2.amazonaws.com', false],
  ])('whether %s would sign in at %s', (type, base_url, signsIn) => {
    expect(accessTo({ type, model: 'm', region: 'us-east-1', base_url }).place.signIn !== undefined).toBe(signsIn);
  });
});

// Each test starts a thread of its own, which reads the environment as it starts.
describe('without a key', () => {
  async function signedIn(name, variables, config, script = () => 'Yes') {
    const provider = await serve(script);
    setEnv({ [CLOUDS[name].variables[0]]: provider.origin, GOOGLE_VERTEX_BASE_URL: provider.origin, ...variables });
    const response = await (await open({ ...CLOUDS[name].config, ...config })).ask('Hm?');
    return { response, request: provider.requests[0] };
  }

  /** Signature Version 4, as AWS works it out from the request that arrived. */
  function signatureOf({ path, headers, raw }, secret) {
    const [, scope, names] = /Credential=\w+\/(\S+), SignedHeaders=(\S+),/.exec(headers.authorization);
    const hash = (text) => createHash('sha256').update(text).digest('hex');
    const signed = names
      .split(';')
      .map((name) => `${name}:${headers[name]}\n`)
      .join('');
    const canonical = ['POST', path.replaceAll('%', '%25'), '', signed, names, hash(raw)].join('\n');
    const toSign = ['AWS4-HMAC-SHA256', headers['x-amz-date'], scope, hash(canonical)].join('\n');
    const steps = [...scope.split('/'), toSign];
    return steps
      .reduce((key, step) => createHmac('sha256', key).update(step).digest(), `AWS4${secret}`)
      .toString('hex');
  }

  test("Bedrock's calls are signed with a profile's role, whose token is not recorded", async () => {
    const credentials =
      '<AccessKeyId>ROLE</AccessKeyId><SecretAccessKey>of-role</SecretAccessKey><SessionToken>token/of/role</SessionToken>';
    const body = `<AssumeRoleResponse><AssumeRoleResult><Credentials>${credentials}</Credentials></AssumeRoleResult></AssumeRoleResponse>`;
    const sts = await serve(() => ({ body, headers: { 'content-type': 'text/xml' } }));
    const config = [
      ...['[profile base]', 'aws_access_key_id = BASE', 'aws_secret_access_key = of-base'],
      ...['[profile evals]', 'role_arn = arn:aws:iam::000000000000:role/evals', 'source_profile = base'],
    ].join('\n');
    const variables = {
      AWS_CONFIG_FILE: join(folderWith({ config }), 'config'),
      AWS_PROFILE: 'evals',
      AWS_ENDPOINT_URL: sts.origin,
    };
    const quote = ({ headers }) => ({ status: 403, error: { message: `Signed ${headers['x-amz-security-token']}` } });
    const { request, response } = await signedIn('bedrock', variables, {}, quote);
    expect(request.headers.authorization).toMatch(/Credential=ROLE\/\d+\/us-west-2\/bedrock\/aws4_request/);
    expect(request.headers.authorization).toContain(`Signature=${signatureOf(request, 'of-role')}`);
    expect(response.error.message).toMatch(/Signed \[credentials\] \(check the AWS credentials/);
    expect(JSON.stringify(response)).not.toContain('token/of/role');
  });

  test("Vertex AI gets the application's default credentials, and not the Gemini API's key", async () => {
    const tokens = await serve(() => ({ body: { access_token: 'token-of-google', expires_in: 3600 } }));
    const account = {
      type: 'external_account_authorized_user',
      client_id: 'a',
      client_secret: 'b',
      refresh_token: 'c',
      token_url: tokens.origin,
    };
    const file = join(folderWith({ adc: JSON.stringify(account) }), 'adc');
    const variables = { GOOGLE_APPLICATION_CREDENTIALS: file, GOOGLE_API_KEY: KEY };
    const { request } = await signedIn('gemini', variables, { project: 'ours', location: 'europe-west4' });
    expect(request.path).toBe(
      '/v1beta1/projects/ours/locations/europe-west4/publishers/google/models/gemini-2.5-flash:generateContent',
    );
    expect([request.headers.authorization, request.headers['x-goog-api-key']]).toEqual([
      'Bearer token-of-google',
      undefined,
    ]);
  });

  test("Azure gets the token of `az login`, and nothing of OpenAI's", async () => {
    const token = JSON.stringify({ accessToken: 'token-of-entra', expires_on: 4_000_000_000 });
    const dir = folderWith({ az: `#!/bin/sh\necho '${token}'\n` });
    chmodSync(join(dir, 'az'), 0o755);
    const variables = {
      PATH: `${dir}:${process.env.PATH}`,
      AZURE_TOKEN_CREDENTIALS: 'AzureCliCredential',
      OPENAI_ORG_ID: 'org',
    };
    const { headers } = (await signedIn('azure', variables)).request;
    expect([headers.authorization, headers['openai-organization']]).toEqual(['Bearer token-of-entra', undefined]);
  });

  test.each([
    ['bedrock', {}, /AWS_PROFILE/],
    ['gemini', { project: 'ours' }, /gcloud auth application-default login/],
    ['azure', {}, /az login/],
  ])('%s without credentials stops the run, and says how to get some', async (name, config, advice) => {
    const { response, request } = await signedIn(name, {}, config);
    expect(response.error).toEqual({ kind: 'auth', halts: true, message: expect.stringMatching(advice) });
    expect(request).toBeUndefined();
  });
});
