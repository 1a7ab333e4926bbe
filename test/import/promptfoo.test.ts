import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { importSuite } from '../../src/app/setup/import';
import { project, projectIn } from '../support/docket';
import { refusal, workbook } from '../support/files';
import { folderWith } from '../support/folders';
import { imported, isJudging, outcomes, pointedAt, verdict } from '../support/imports';
import { startProvider } from '../support/provider';

const has = (value) => ({ type: 'contains', value });
const TEST = { vars: { q: 'a' }, assert: [has('a')] };
const configOf = (keys) => ({ prompts: ['{{q}}'], providers: ['openai:gpt-4.1'], tests: [TEST], ...keys });
const withConfig = (keys, files = {}, options = {}) =>
  imported('promptfoo', { 'config.json': configOf(keys), ...files }, options);
const inputs = ({ rows }) => rows.map(({ input }) => input);

/** What each grader of a case is, with its value. */
function checksOf({ config, rows }, index) {
  const { metadata, reference } = rows[index];
  return Object.entries(config.graders)
    .filter(([name, { where }]) => !where || metadata.checks?.includes(name))
    .map(([, { where: _, exact: __, reference: path, ...keys }]) => ({
      ...keys,
      ...(path && { value: reference[path] }),
    }));
}

async function runOf(suite, script) {
  const provider = await startProvider(script);
  const run = await projectIn(suite.cwd, pointedAt(provider)).docket('run', 'out', '--json');
  await provider.close();
  return { ...run, requests: provider.requests };
}

describe('tests', () => {
  test("defaultTest adds its assertions, and a test's own vars win", async () => {
    const suite = await withConfig({
      defaultTest: { vars: { q: 'default', tone: 'dry' }, assert: [has('d')], metadata: { team: 'x' } },
      tests: [TEST, { ...TEST, options: { disableDefaultAsserts: true } }, {}],
    });
    expect(inputs(suite).map(({ q, tone }) => q + tone)).toEqual(['adry', 'adry', 'defaultdry']);
    expect([0, 1, 2].map((at) => checksOf(suite, at).map(({ value }) => value))).toEqual([['d', 'a'], ['a'], ['d']]);
    expect(suite.rows[2].metadata.team).toBe('x');
  });

  test('globs expand as a variable, in a list, and as files of variables', async () => {
    const files = { 'd/1.txt': 'one', 'd/2.txt': 'two', 'v/a.yaml': 'q: x', 'v/b.yml': 'r: y' };
    const tests = [{ q: 'file://d/*.txt' }, { q: ['zero', 'file://d/*.txt'] }, 'file://v/*.{yaml,yml}'].map((vars) => ({
      ...TEST,
      vars,
    }));
    const suite = await withConfig({ tests }, files);
    expect(inputs(suite)).toEqual([...['one', 'two', 'zero', 'one', 'two'].map((q) => ({ q })), { q: 'x', r: 'y' }]);
  });

  test('lists of text expand, unless that is turned off', async () => {
    const vars = { q: ['a', 'b'], r: ['00731', 'y'], list: [1, 2] };
    const suite = await withConfig({
      tests: [
        { ...TEST, vars },
        { ...TEST, vars, options: { disableVarExpansion: true } },
      ],
    });
    expect(suite.rows.map(({ id }) => id)).toEqual(['test-1-1', 'test-1-2', 'test-1-3', 'test-1-4', 'test-2']);
    expect(inputs(suite)[2]).toEqual({ q: 'b', r: '00731', list: [1, 2] });
    expect(inputs(suite)[4]).toEqual(vars);
    expect(suite.assertions).toEqual({ total: 5, converted: 5, not_converted: 0 });
  });

  test('files, globs, $ref and scenarios all give cases with their checks', async () => {
    const suite = await withConfig(
      {
        assertionTemplates: { shared: has('s') },
        defaultTest: 'file://default.yaml',
        tests: [
          { vars: { q: 'file://docs/*.txt' }, assert: [{ $ref: '#/assertionTemplates/shared' }] },
          { vars: 'file://vars.yaml' },
          'file://more/*',
        ],
        scenarios: [{ config: [{ vars: { q: 'one' } }, { vars: { q: 'two' } }], tests: [{ assert: [has('{{q}}')] }] }],
      },
      {
        'default.yaml': 'assert: [{ type: is-json }]',
        'docs/1.txt': 'first\n',
        'docs/2.txt': 'second\n',
        'vars.yaml': 'q: vars',
        'more/a.json': JSON.stringify([{ vars: { q: 'json' }, assert: [has('j')] }]),
        'more/b.jsonl': [{ q: 'bare' }],
        'more/c.yaml': '- { vars: { q: yaml }, assert: [{ type: contains, value: "y" }] }',
      },
    );
    expect(
      suite.rows.map(({ input }, at) => [input.q, ...checksOf(suite, at).map(({ type, value }) => value ?? type)]),
    ).toEqual([
      ['first', 'json_schema', 's'],
      ['second', 'json_schema', 's'],
      ['vars', 'json_schema'],
      ['json', 'json_schema', 'j'],
      ['bare', 'json_schema'],
      ['yaml', 'json_schema', 'y'],
      ['one', 'json_schema', 'one'],
      ['two', 'json_schema', 'two'],
    ]);
    expect(suite.complete).toBe(true);
  });

  test("another tool's metadata cannot keep the suite from loading, or choose its graders", async () => {
    const metadata = {
      checks: 'none',
      critical: 'somewhat',
      risk: 'critcal',
      split: 'train',
      criterion: 'tone',
      repeats: 'x',
    };
    const suite = await withConfig({ tests: [{ ...TEST, metadata }] });
    expect(suite.rows[0].metadata).toMatchObject({ original_checks: 'none', original_critical: 'somewhat' });
  });
});

describe('a table of tests', () => {
  const TABLE = [
    [
      'Q',
      ' Full Name ',
      'expected',
      '__expected1',
      '__expected2',
      '__config:__expected2:threshold',
      '__metadata:tags[]',
    ],
    ['a', 'Ada', 'var', 'Note: plain text', 'levenshtein: kitten', '2', String.raw`x\,y, z`],
    ['b', '', 'var', '', ' not-icontains-any: p, q ', '', ''],
    ['c', '', '', 'grade: Is kind', 'levenshtein: kitten', '', ''],
    ['d', '', '', ' ', '', '', ''],
  ];
  const csv = (separator, end) => TABLE.map((row) => row.map((cell) => `"${cell}"`).join(separator)).join(end);

  test.each([
    ['tests.csv', csv(',', '\n')],
    ['excel.csv', `\ufeffOur tests\r\n${csv(';', '\r\n')}\r\n;;;;;;\r\n`],
    ['tests.xlsx', workbook({ rows: TABLE })],
  ])('%s', async (name, content) => {
    const suite = await withConfig({ tests: `file://${name}` }, { [name]: content });
    expect(inputs(suite).slice(0, 2)).toEqual([
      { q: 'a', 'Full Name': 'Ada', expected: 'var' },
      { q: 'b', 'Full Name': '', expected: 'var' },
    ]);
    expect(suite.rows[0].metadata.tags).toEqual(['x,y', 'z']);
    expect([0, 1, 2, 3].map((at) => checksOf(suite, at))).toEqual([
      [
        { type: 'equals', value: 'Note: plain text' },
        { type: 'similarity', max_distance: 2, value: 'kitten' },
      ],
      [{ type: 'contains', ignore_case: true, match: 'any', not: true, value: ['p', 'q'] }],
      [
        { type: 'judge', rubric: 'Is kind' },
        { type: 'similarity', max_distance: 0, value: 'kitten' },
      ],
      [{ type: 'human', rubric: 'Is this a good reply?' }],
    ]);
    expect(suite.cases_for_a_person).toEqual(['test-4']);
  });

  test('a row that cannot run as it did is listed, also with no assertion', async () => {
    const suite = await imported('promptfoo', { 't.csv': 'q,r\nfile://missing.txt,a\n' });
    expect([suite.complete, suite.listed]).toEqual([false, ['setting test']]);
  });

  test('recorded outputs need no provider', async () => {
    const suite = await imported('promptfoo', { 't.csv': 'q,__providerOutput,__expected\na,yes,yes\nb,no,yes\n' });
    const { json, requests } = await runOf(suite, () => '');
    expect([outcomes(json), requests]).toEqual([{ 'test-1': 'pass', 'test-2': 'fail' }, []]);
  });
});

describe('providers', () => {
  test('each keeps its API and settings, and no key is copied', async () => {
    const secret = 'sk-literal-0123456789abcdef';
    const suite = await withConfig({
      env: { OPENAI_API_KEY: secret },
      providers: [
        {
          id: 'openai:chat:m',
          label: 'Own',
          config: { apiBaseUrl: 'http://127.0.0.1:1/v1', apiKey: secret, seed: 1, odd: secret },
        },
        { 'openai:responses:gpt-5': { config: { reasoning_effort: 'low', apiKeyEnvar: 'MY_KEY' } } },
        { id: 'anthropic:messages:claude-x', config: { temperature: 0, max_tokens: 50 } },
        {
          id: 'http',
          config: {
            url: 'http://127.0.0.1:1/ask',
            headers: { Authorization: secret },
            body: { text: 'Q {{prompt}}' },
            transformResponse: 'json.a[0].b',
          },
        },
        `https://127.0.0.1/ask?key=${secret}`,
        'file://provider.py',
      ],
    });
    const prompt = '{{q}}';
    expect(suite.config.systems).toEqual({
      own: {
        type: 'openai',
        model: 'm',
        base_url: 'http://127.0.0.1:1/v1',
        params: { temperature: 0, max_tokens: 1024, seed: 1 },
        prompt,
      },
      gpt_5: {
        type: 'openai',
        model: 'gpt-5',
        api: 'responses',
        api_key_env: 'MY_KEY',
        params: { reasoning: { effort: 'low' } },
        prompt,
      },
      claude_x: { type: 'anthropic', model: 'claude-x', params: { max_tokens: 50 }, prompt },
      service: {
        type: 'http',
        url: 'http://127.0.0.1:1/ask',
        method: 'POST',
        headers: { Authorization: '{{ env.AUTHORIZATION }}' },
        body: { text: 'Q {{q}}' },
        output: 'a.0.b',
      },
    });
    expect(suite.listed).toEqual([
      ...['env', 'odd', 'apiKey', 'temperature', 'Authorization'].map((key) => `setting ${key}`),
      'system https',
      'system file',
    ]);
    const written = readdirSync(join(suite.cwd, 'out')).map(suite.read);
    expect(JSON.stringify([written, suite.not_converted, suite.notes])).not.toContain(secret);
  });

  const KEY = 'f00dfeed0123456789abcdef';
  const service = (config) => ({
    id: 'http',
    config: { url: 'http://127.0.0.1:1/ask', body: { text: '{{prompt}}' }, transformResponse: 'json.a', ...config },
  });
  const model = (config) => ({ id: 'openai:m', config });

  test.each([
    [{ providers: [service({ body: { api_key: KEY } })] }, 'system http'],
    [{ providers: [service({ body: { auth: [{ accessToken: KEY }] } })] }, 'system http'],
    [{ providers: [service({ body: { account: `sk-live-${KEY}` } })] }, 'system http'],
    [{ providers: [service({ headers: { 'X-Auth': `Bearer ${KEY}` } })] }, 'setting X-Auth'],
    [{ providers: [service({ headers: { Cookie: `user={{q}}; session=${KEY}` } })] }, 'setting Cookie'],
    [{ providers: [service({ url: `http://127.0.0.1:1/ask?accessToken=${KEY}` })] }, 'system http'],
    [{ providers: [model({ apiBaseUrl: `http://${KEY}@127.0.0.1:1/v1` })] }, 'system openai:m'],
    [{ providers: [model({ passthrough: { api_key: KEY } })] }, 'system openai:m'],
    [{ providers: [model({ tools: [{ type: 'mcp', headers: { Authorization: KEY } }] })] }, 'system openai:m'],
    [{ tests: [{ assert: [{ type: 'javascript', value: 'true', config: { apiKey: KEY } }] }] }, 'assertion javascript'],
  ])('the key in %j is not copied', async (keys, listed) => {
    const suite = await withConfig(keys);
    const written = readdirSync(join(suite.cwd, 'out')).map(suite.read);
    expect(JSON.stringify([written, suite.not_converted, suite.notes])).not.toContain(KEY);
    expect(suite.listed).toEqual([listed]);
  });

  test("what only has a key's name is copied, and so are a test's variables, with a note", async () => {
    const body = { sort_key: 'created_at', stop_token: '</s>', max_token: 5, api_key: '{{apiKey}}' };
    const suite = await withConfig({ providers: [service({ body })], defaultTest: { vars: { apiKey: KEY } } });
    expect(suite.config.systems.service.body).toEqual({ ...body, api_key: '{{ input.apiKey }}' });
    expect([suite.complete, suite.notes]).toEqual([true, [expect.stringMatching(/"apiKey" looks like a key/)]]);
  });

  test('with none that converts, a stand-in is written, or the chosen model is used', async () => {
    expect((await withConfig({ providers: ['python:app.py'] })).systems).toEqual(['stand_in']);
    const chosen = await withConfig({ providers: ['python:app.py'] }, {}, { model: 'anthropic:claude-x' });
    expect([chosen.config.systems.claude_x.type, chosen.complete]).toEqual(['anthropic', false]);
  });

  test('a model is known by its family', async () => {
    const models = ['gpt-6', 'o5-mini', 'ft:o4-mini:acme::x', 'gpt-5.5-pro', 'gpt-4o'];
    const { config } = await withConfig({ providers: models.map((model) => `openai:${model}`) });
    expect(Object.values(config.systems).map(({ model, api, params }) => [model, api, params?.temperature])).toEqual([
      ...models.slice(0, 3).map((model) => [model, undefined, undefined]),
      ['gpt-5.5-pro', 'responses', undefined],
      ['gpt-4o', undefined, 0],
    ]);
  });

  test('a Python provider and a Python assertion are called where they are', async () => {
    const files = {
      'app/words.py': 'GREETING = "Hi"\n',
      'app/bot.py': `from words import GREETING
async def call_api(prompt, options, context):
    if context["vars"]["q"] == "down":
        return {"error": "no service"}
    return {"output": " ".join([GREETING, prompt, options["config"]["end"]]), "tokenUsage": {"prompt": 3, "completion": 4}}
`,
    };
    const assert = [{ type: 'python', value: 'output == "Hi Say a !"' }];
    const providers = [{ id: 'file://app/bot.py', config: { end: '!' } }];
    const tests = ['a', 'b', 'down'].map((q) => ({ vars: { q }, assert }));
    const suite = await withConfig({ prompts: ['Say {{q}}'], providers, tests }, files);
    expect([suite.complete, suite.config]).toMatchObject([
      true,
      {
        systems: { bot: { type: 'python' } },
        graders: { python: { type: 'python' } },
        watch: ['../app/bot.py', './assertions.py'],
      },
    ]);
    const { json } = await projectIn(suite.cwd).docket('try', 'out', '--json');
    expect(Object.values(outcomes(json))).toEqual(['pass', 'fail', 'error']);
  });

  test('a Python provider with a key in its config is listed', async () => {
    const suite = await withConfig({ providers: [{ id: 'python:bot.py', config: { apiKey: KEY } }] }, { 'bot.py': '' });
    expect([
      suite.systems,
      suite.files.some((file) => readFileSync(join(suite.cwd, file), 'utf8').includes(KEY)),
    ]).toEqual([['stand_in'], false]);
  });

  test('an assertion gets tool calls as promptfoo gives them', async () => {
    const tools = [{ type: 'function', function: { name: 'refund', parameters: { type: 'object' } } }];
    const suite = await withConfig({
      providers: [{ id: 'openai:gpt-4.1', config: { tools } }],
      tests: [
        { ...TEST, assert: [{ type: 'javascript', value: 'JSON.parse(output[0].function.arguments).amount === 5' }] },
        { ...TEST, assert: [{ type: 'not-contains', value: 'refund' }] },
      ],
    });
    const { json, requests } = await runOf(suite, () => ({
      tool_calls: [{ name: 'refund', arguments: { amount: 5 } }],
    }));
    expect([outcomes(json), requests[0].body.tools]).toEqual([{ 'test-1': 'pass', 'test-2': 'fail' }, tools]);
  });
});

test('a case that lost a check cannot pass, and judges are asked what promptfoo asked', async () => {
  const rubric = { type: 'llm-rubric', value: 'Mentions {{q}}' };
  const suite = await withConfig({
    providers: ['anthropic:messages:claude-x'],
    defaultTest: { options: { provider: 'openai:own-judge' } },
    tests: [
      [has('a'), { type: 'is-html' }],
      [{ ...rubric, threshold: 9 }],
      [rubric],
      [{ ...rubric, type: 'not-llm-rubric' }],
      [{ type: 'factuality', value: 'The fact' }],
    ].map((assert) => ({ ...TEST, assert })),
  });
  const script = (request) =>
    isJudging(request) ? verdict(request.raw.includes('The fact') ? 'disagree' : 'pass') : 'a';
  const { json, status, requests } = await runOf(suite, script);
  expect(Object.values(outcomes(json))).toEqual(['pending', 'pending', 'pass', 'fail', 'fail']);
  expect(status).toBe(3);
  expect([...new Set(requests.map(({ api, model }) => `${api} ${model}`))]).toEqual([
    'anthropic claude-x',
    'chat own-judge',
  ]);
  expect(requests.filter(({ raw }) => raw.includes('Mentions a'))).toHaveLength(2);
  expect(suite).toMatchObject({
    complete: false,
    assertions: { total: 6, converted: 4 },
    cases_for_a_person: ['test-1', 'test-2'],
  });
  expect(suite.read('docket.yaml')).toContain('# Not complete');
  expect(suite.read('NOT-CONVERTED.md')).toMatch(/## assertion: is-html[^#]*config\.json:\d+ \(test-1\)/);
});

test.each([
  [{ assert: [{ type: 'contians', value: 'a' }] }, ['assertion contians']],
  [{ assert: [{ type: 'regex', value: '(' }] }, ['assertion regex']],
  [{ assert: [{ type: 'javascript', value: 'output ===' }] }, ['assertion javascript']],
  [{ assert: [{ type: 'contains', value: '{{missing}}' }] }, ['assertion contains']],
  [{ assert: [has('file://gone.txt')] }, ['assertion contains']],
  [
    { assert: [has('a'), { type: 'llm-rubric', value: 'a' }], threshold: 0.5 },
    ['assertion contains', 'assertion llm-rubric'],
  ],
  [{ assert: [has('a')], assertScoringFunction: 'file://score.js' }, ['assertion contains']],
  [{ assert: [has('a')], provider: 'echo' }, ['assertion contains']],
  [{ assert: [has('a')], vars: { q: 'file://scan.pdf' } }, ['assertion contains']],
  [{ options: { transformVars: '({})' } }, ['setting test']],
  [{ assert: [], provider: 'echo' }, ['setting test']],
  [{ assert: [{ ...has('a'), normalizeUnicode: true }] }, ['assertion contains']],
  [{ assert: [{ type: 'javascript', value: 'context.providerResponse.cached' }] }, ['assertion javascript']],
  [{ assert: [{ type: 'trace-span-count', value: { pattern: '*', min: 0 } }] }, ['assertion trace-span-count']],
  [{ assert: [{ type: 'context-faithfulness' }] }, ['assertion context-faithfulness']],
  [{ assert: [{ type: 'similar', value: 'a', threshold: 0 }] }, ['assertion similar']],
  [{ assert: [{ type: 'llm-rubric', rubricPrompt: 'Reply {pass: true, score: number}' }] }, ['assertion llm-rubric']],
  [{ assert: [{ type: 'select-best', value: 'Funnier' }] }, ['assertion select-best']],
  [{ assert: [{ type: 'not-trace-error-spans' }] }, ['assertion not-trace-error-spans']],
  [{ asserts: [has('a')] }, ['setting asserts']],
])('%j is listed, and waits for a person', async (keys, listed) => {
  const suite = await withConfig({ tests: [{ vars: { q: 'a' }, ...keys }] });
  expect([suite.listed, suite.cases_for_a_person]).toEqual([listed, ['test-1']]);
  expect(checksOf(suite, 0).map(({ type }) => type)).toEqual(['human']);
});

test.each([
  [
    'config.yaml',
    'prompts: [a]\ntests:\n  - assert:\n      - value: x\n',
    /^config.yaml:4: this assertion has no type/,
  ],
  ['config.yaml', 'prompts: [a]\ntests: file://gone.csv\n', /^config.yaml:2: there is no file "gone.csv"/],
  ['config.yaml', 'tests:\n  - $ref: "#/tests/0"\n', /^config.yaml:2: .* refers to itself/],
  ['config.yaml', 'prompts: [a\n', /^config.yaml:\d/],
  ['config.yaml', 'name: something else\n', /gives no case/],
  ['config.js', 'module.exports = {}', /is code, which an import does not run/],
  ['tests.csv', 'q,__expected\n"open,x\nb,y\n', /^tests.csv:2: the quotes/],
])('%s with %j is refused, and nothing is written', async (name, content, message) => {
  const cwd = folderWith({ [name]: content });
  expect((await refusal(importSuite({ cwd }, 'promptfoo', name, { out: 'out' })))[0]).toMatch(message);
  expect(existsSync(join(cwd, 'out'))).toBe(false);
});

test('the command overwrites nothing, and says what it left', async () => {
  const tests = [TEST, { ...TEST, assert: [{ type: 'meteor', value: 'a' }] }, 'file://more.py'];
  const { docket, dir } = project({ 'promptfooconfig.json': configOf({ tests }), 'cases.jsonl': 'mine' });
  const refused = await docket('import', 'promptfoo', '.', '--out', '.');
  expect([
    refused.status,
    readFileSync(join(dir, 'cases.jsonl'), 'utf8'),
    existsSync(join(dir, 'docket.yaml')),
  ]).toEqual([2, 'mine', false]);
  const { status, stdout } = await docket('import', 'promptfoo', '.', '--out', 'evals');
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /Converted 1 of 2 assertions.*1 left out.*assertion meteor.*Next: docket run evals\/docket.yaml/s,
  );
});

test('a service, structured output and a TypeScript assertion work as they did', async () => {
  const provider = await startProvider(({ api, body }) =>
    api === 'http' ? { body: { data: [body.text] } } : '{"n": 2}',
  );
  const run = async (keys, files = {}) => {
    const { cwd } = await withConfig(keys, files);
    return Object.values(outcomes((await projectIn(cwd, pointedAt(provider)).docket('run', 'out', '--json')).json));
  };
  const service = {
    id: `${provider.origin}/ask`,
    config: { body: { text: 'Q: {{prompt}}' }, transformResponse: 'json.data[0]' },
  };
  const assert = [{ type: 'javascript', value: 'file://checks/quoted.ts' }];
  const quoted = `export default (output: string) => ({ pass: output === 'Q: "a"', score: 1, reason: 'Read.' });`;
  const tests = ['"a"', 'a'].map((q) => ({ vars: { q }, assert }));
  expect(await run({ providers: [service], tests }, { 'checks/quoted.ts': quoted })).toEqual(['pass', 'fail']);

  const response_format = { type: 'json_schema', json_schema: { name: 'n', schema: { type: 'object' } } };
  const parsed = [
    { type: 'javascript', value: 'output.n === 2' },
    { type: 'python', value: 'output["n"] == 2' },
    has('"n":2'),
  ];
  const providers = [{ id: 'openai:responses:gpt-4.1', config: { response_format } }];
  expect(await run({ providers, tests: [{ ...TEST, assert: parsed }] })).toEqual(['pass']);
  expect(provider.requests.at(-1).body.text).toEqual({
    format: { type: 'json_schema', name: 'n', schema: { type: 'object' } },
  });
  await provider.close();
});
