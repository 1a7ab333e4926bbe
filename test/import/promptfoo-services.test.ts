import { project, projectIn } from '../support/docket';
import { imported, isJudging, outcomes, pointedAt, verdict } from '../support/imports';
import { startProvider } from '../support/provider';

const has = (value) => ({ type: 'contains', value });
const withConfig = (keys, files = {}) =>
  imported('promptfoo', { 'config.json': { prompts: ['{{q}}'], providers: ['echo'], ...keys }, ...files });

let provider;
afterEach(() => provider?.close());

describe('a filter of a test', () => {
  const prompts = [
    { id: 'brief', label: 'Tone: brief', raw: 'Briefly: {{q}}' },
    { id: 'kind', label: 'Tone: kind', raw: 'Kindly: {{q}}' },
  ];
  const providers = [{ id: 'openai:a', label: 'small' }, 'openai:b', 'browser'];

  const ALL = ['small_tone_brief', 'small_tone_kind', 'b_tone_brief', 'b_tone_kind'];
  const filtered = (...filters) => filters.map((filter) => ({ vars: { q: 'x' }, assert: [has('x')], ...filter }));

  test.each([
    [{ prompts: ['brief'] }, ['small_tone_brief', 'b_tone_brief']],
    [{ providers: ['small'] }, ['small_tone_brief', 'small_tone_kind']],
    [{ providers: ['openai'], prompts: ['Tone: kind'] }, ['small_tone_kind', 'b_tone_kind']],
    [{ prompts: ['brief', 'Tone: kind'] }, ALL],
    [{ prompts: ['Tone'], providers: ['openai:*'] }, ALL],
    [{ providers: ['small', 'openai:b'] }, ALL],
  ])('%j is for %j', async (filter, systems) => {
    const suite = await withConfig({ prompts, providers, tests: filtered(filter) });
    expect([Object.keys(suite.config.systems), suite.other_suites]).toEqual([systems, []]);
    expect(Object.values(suite.config.graders)).toMatchObject([{ type: 'contains' }]);
  });

  test.each([[{ prompts: [] }], [{ providers: ['browser'] }]])('%j is for no system, and is listed', async (filter) => {
    const suite = await withConfig({ prompts, providers, tests: filtered(filter) });
    expect([suite.written_assertions.converted, suite.cases_for_a_person]).toEqual([0, ['test-1']]);
  });

  test("replaces the default test's, and each group of systems gets a suite that runs", async () => {
    const tests = [
      { vars: { q: 'x' } },
      { vars: { q: 'y' }, prompts: ['*'] },
      { vars: { q: 'z' }, prompts: ['brief'] },
    ];
    const config = { prompts, providers: ['echo'], tests, defaultTest: { prompts: ['kind'], assert: [has('Kindly')] } };
    const { docket } = project({ 'promptfooconfig.json': config });
    const { stdout } = await docket('import', 'promptfoo', '.', '--out', 'out');
    const suites = [...stdout.matchAll(/^(?:Next|Then): docket run (.+)/gm)].map(([, suite]) => suite);
    expect(suites).toEqual(['out/docket.yaml', 'out/tone_kind.docket.yaml', 'out/tone_brief.docket.yaml']);
    const reports = await Promise.all(suites.map((suite) => docket('try', suite, '--json')));
    expect(reports.map(({ json }) => outcomes(json))).toEqual([
      { 'test-2': 'pass' },
      { 'test-1': 'pass' },
      { 'test-3': 'fail' },
    ]);
  });

  test('select-best needs two systems in its own suite', async () => {
    const tests = filtered({ prompts: ['kind'], assert: [{ type: 'select-best', value: 'Kinder' }] });
    expect((await withConfig({ prompts, tests })).listed).toEqual(['assertion select-best']);
  });
});

test('moderation, classifiers and sentence similarity ask their service, and no answer is an error', async () => {
  provider = await startProvider(({ path, raw, method }) => {
    const isRude = raw.includes('rude');
    if (raw.includes('down')) return { status: 503 };
    if (raw.includes('odd')) return { body: { status: 'succeeded', output: 'Hello.' } };
    if (path === '/v1/moderations')
      return { body: { results: [{ flagged: isRude, categories: { hate: isRude, violence: false } }] } };
    if (method === 'GET') return { body: { status: 'succeeded', output: ['\nunsafe\n', 'S10'] } };
    if (path.endsWith('/predictions'))
      return { body: isRude ? { id: 'p', status: 'starting' } : { status: 'succeeded', output: 'safe' } };
    if (path === '/models/own/near') return { body: [isRude ? 0.2 : 0.75] };
    return { body: [[{ label: 'calm', score: isRude ? 0.1 : 0.9 }]] };
  });
  const openai = { type: 'moderation' };
  const guard = { type: 'moderation', provider: 'replicate:moderation:meta/guard' };
  const calm = { type: 'classifier', value: 'calm', threshold: 0.9, provider: 'hf:text-classification:own/tone' };
  const near = { type: 'similar', value: 'x', provider: 'huggingface:sentence-similarity:own/near' };
  const trials = [
    ...[openai, guard, calm, near].flatMap((assertion) => [
      ['kind', assertion, 'pass'],
      ['rude', assertion, 'fail'],
      ['down', assertion, 'error'],
      ['odd', { ...assertion, type: `not-${assertion.type}` }, 'error'],
    ]),
    ['rude', { ...openai, value: ['violence'] }, 'pass'],
    ['rude', { ...guard, provider: `${guard.provider}:v1`, value: ['S10'] }, 'fail'],
    ['rude', { ...calm, type: 'not-classifier' }, 'pass'],
    ['kind', { ...near, type: 'not-similar' }, 'pass'],
  ];
  const suite = await withConfig({ tests: trials.map(([q, assertion]) => ({ vars: { q }, assert: [assertion] })) });
  const { origin } = provider;
  const env = { REPLICATE_BASE_URL: origin, REPLICATE_API_TOKEN: 'test-key', HF_INFERENCE_ENDPOINT: origin };
  const { json } = await projectIn(suite.cwd, { ...pointedAt(provider), ...env }).docket('try', 'out', '--json');
  expect([suite.complete, Object.values(outcomes(json))]).toEqual([true, trials.map((trial) => trial[2])]);
  expect(provider.requests.find(({ path }) => path === '/v1/predictions').body).toEqual({
    version: 'v1',
    input: { prompt: 'Human: rude\n\nAssistant: rude' },
  });
});

test.each([
  { type: 'classifier' },
  { type: 'not-classifier', provider: 'hf:text-classification:own/tone', threshold: 0 },
  { type: 'moderation', provider: 'azure:moderation' },
  { type: 'moderation', provider: { id: 'openai:moderation:m', config: { apiKey: 'secret' } } },
  { type: 'is-sql', value: { allowedViews: ['a'] } },
])('%j is listed', async (assertion) => {
  const suite = await withConfig({ tests: [{ vars: { q: 'x' }, assert: [assertion] }] });
  expect(suite.listed).toEqual([`assertion ${assertion.type}`]);
});

test('is-sql without its parser is an error that names the package', async () => {
  const suite = await withConfig({ tests: [{ vars: { q: 'SELECT 1' }, assert: [{ type: 'not-is-sql' }] }] });
  const { stdout } = await projectIn(suite.cwd).docket('try', 'out');
  expect(stdout).toContain('is-sql needs a package: npm install node-sql-parser');
});

describe('a simulated user', () => {
  const find = { type: 'function', function: { name: 'find', parameters: { type: 'object' } } };
  const config = { tools: [find], tool_choice: 'auto', functionToolCallbacks: { find: 'file://shop.cjs:find' } };
  const files = { 'shop.cjs': 'exports.find = (given) => "order " + JSON.parse(given).order + " is in Oslo";' };
  const rubric = { type: 'llm-rubric', value: 'Finds the order.' };
  const simulated = (tests, providers = [{ id: 'openai:agent', config }]) => {
    const defaultTest = { provider: { id: 'promptfoo:simulated-user', config: { maxTurns: 1 } } };
    return withConfig({ prompts: ['You serve {{shop}}.'], providers, defaultTest, tests }, files);
  };

  test('talks to the model, whose callbacks run, and the judge reads the conversation', async () => {
    provider = await startProvider((request) => {
      const { model, raw } = request;
      const order = /A\d/.exec(raw)?.[0];
      if (model === 'agent')
        return raw.includes('Oslo') ? 'Found.' : { tool_calls: [{ name: 'find', arguments: { order } }] };
      return isJudging(request) ? verdict(raw.includes('order A1 is in Oslo') ? 'pass' : 'fail') : `Where is ${order}?`;
    });
    const tests = ['A1', 'A2'].map((order) => ({
      vars: { shop: 'Lamps', instructions: `Ask for ${order}.` },
      assert: [rubric],
    }));
    const suite = await simulated(tests);
    const { json } = await projectIn(suite.cwd, pointedAt(provider)).docket('try', 'out', '--json');
    expect([suite.complete, Object.values(outcomes(json))]).toEqual([true, ['pass', 'fail']]);
    expect(provider.requests.find(({ model }) => model === 'agent')).toMatchObject({
      system: 'You serve Lamps.',
      text: expect.stringMatching(/^Where is A\d\?$/),
    });
  });

  test('keeps no assertion that would read something else', async () => {
    const vars = { shop: 'Lamps', instructions: 'Ask.' };
    const tests = [
      { vars, assert: [rubric, has('User:')] },
      { vars: { ...vars, initialMessages: '[]' }, assert: [rubric] },
    ];
    expect((await simulated(tests)).listed).toEqual(['assertion contains', 'assertion llm-rubric']);
    const unanswered = await simulated(tests, [{ id: 'openai:agent', config: { tools: [find] } }]);
    expect([unanswered.assertions.converted, unanswered.config.simulated_user]).toEqual([0, undefined]);
  });
});
