import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { echoCases, project, providerSuite } from '../support/docket';
import { startProvider } from '../support/provider';

let provider;

beforeEach(async () => {
  provider = await startProvider();
});

afterEach(() => provider.close());

test('errors raise no score, and only --retry-errors asks again, for them alone', async () => {
  const hard = (text) => ['q7', 'q8', 'q9'].includes(text);
  provider.script = ({ text, model }) => (!hard(text) ? text : model === 'old' ? 'wrong' : { status: 500 });
  const { docket } = project({ 'docket.yaml': providerSuite(provider, { retries: 0 }), 'cases.jsonl': echoCases(10) });

  const errored = await docket('run', '--id', 'r');
  expect(errored.status).toBe(4);
  expect(errored.stdout).toMatch(/7 passed, 0 failed, 3 errors/);
  expect(errored.stdout).toContain('docket resume r --retry-errors');
  expect(errored.stdout).not.toContain('better');
  expect((await docket('resume', 'r')).status).toBe(4);
  expect(provider.calls).toBe(20);

  provider.script = ({ text }) => text;
  const mended = await docket('resume', 'r', '--retry-errors', '--json');
  expect(mended).toMatchObject({ status: 0, json: { paired: { fixed: 3, both_pass: 7 }, errors: { candidate: {} } } });
  expect(provider.calls).toBe(23);
  const { json } = await docket('show', 'r', 'c9', '--json');
  expect(json.superseded).toMatchObject([{ role: 'candidate', round: 0, error: { kind: 'provider' } }]);
});

test('a wrong key stops the run within a few calls, is stored nowhere, and a plain resume goes on', async () => {
  const KEY = 'canary-7f3a-0d1e';
  provider.script = ({ headers }) => ({
    status: 401,
    error: { message: `Incorrect API key: ${headers.authorization}` },
  });
  const suite = providerSuite(provider, { concurrency: 64 });
  for (const system of Object.values(suite.systems)) system.api_key_env = 'EVAL_CREDENTIAL';
  // A Temporal server of its own, whose files are searched too.
  const env = { EVAL_CREDENTIAL: KEY, TEMPORAL_ADDRESS: undefined };
  const { docket, dir } = project({ 'docket.yaml': suite, 'cases.jsonl': echoCases(200) }, env);

  const refused = await docket('run', '--id', 'r');
  expect(refused.status).toBe(4);
  expect(refused.stdout).toContain('Incorrect API key: Bearer [EVAL_CREDENTIAL]');
  expect(provider.calls).toBeLessThanOrEqual(4);

  provider.script = ({ text }) => text;
  expect(await docket('resume', 'r', '--json')).toMatchObject({ status: 0, json: { paired: { both_pass: 200 } } });

  await docket('stop');
  const home = join(dir, '.docket');
  const files = readdirSync(home, { recursive: true })
    .map((name) => join(home, name))
    .filter((path) => statSync(path).isFile());
  expect(files.some((path) => path.endsWith('temporal.db'))).toBe(true);
  expect(files.filter((path) => readFileSync(path).includes(KEY))).toEqual([]);
  expect(refused.stdout + refused.stderr).not.toContain(KEY);
  expect(statSync(join(home, 'docket.db')).mode & 0o077).toBe(0);
});

test('a key that is not set is bad input, before any call or run', async () => {
  const suite = providerSuite(provider);
  suite.systems.new.api_key_env = 'NOT_SET_ANYWHERE';
  const { docket } = project({ 'docket.yaml': suite, 'cases.jsonl': echoCases(2) });
  const { status, stderr } = await docket('run');
  expect(status).toBe(2);
  expect(stderr).toContain('NOT_SET_ANYWHERE');
  expect(provider.calls).toBe(0);
  expect((await docket('runs', '--json')).json.runs).toEqual([]);
});

test('budget_usd stops a run, which goes on under a higher one', async () => {
  const suite = providerSuite(provider, { concurrency: 2, budget_usd: 0.2 });
  const { docket } = project({ 'docket.yaml': suite, 'cases.jsonl': echoCases(20) });
  const stopped = await docket('run', '--id', 'r', '--json');
  expect(stopped).toMatchObject({ status: 4, json: { cut_short: { reason: 'budget' } } });
  expect(stopped.json.cost_usd.product).toBeLessThanOrEqual(0.2 + 2 * 0.02 + 1e-9);
  expect(await docket('resume', 'r', '--budget', '5', '--json')).toMatchObject({
    status: 0,
    json: { paired: { both_pass: 20 } },
  });
  expect(provider.calls).toBe(40);
});

test('a hung call times out, a late reply is dropped, and concurrency holds', async () => {
  const seen = new Set();
  provider.script = ({ text, model }) => {
    if (text === 'q11' && model === 'new') return { text, stall: 'body' };
    const firstTry = !seen.has(model + text);
    seen.add(model + text);
    return text === 'q5' && firstTry ? { text: 'late', delay_ms: 3000 } : { text, delay_ms: 20 };
  };
  const suite = providerSuite(provider, { timeout_s: 2, retries: 1, concurrency: 3 });
  const { docket } = project({ 'docket.yaml': suite, 'cases.jsonl': echoCases(12) });
  const { status, json } = await docket('run', '--json');
  expect(status).toBe(4);
  expect(json).toMatchObject({ errors: { candidate: { timeout: 1 } }, paired: { both_pass: 11, unpaired: 1 } });
  // The server may see a retry arrive before it sees the aborted call close.
  expect(provider.peak).toBeLessThanOrEqual(3 + 1);
  const { samples } = (await docket('show', json.run, 'c5', '--json')).json;
  expect(samples).toMatchObject([0, 1].map(() => ({ output: 'q5', attempts: [{ error: { kind: 'timeout' } }, {}] })));
});

describe("users' code", () => {
  const moduleProject = (source, more = {}) =>
    project({
      'docket.yaml': {
        name: 's',
        cases: 'cases.jsonl',
        systems: { own: { type: 'module', file: 'own.ts' } },
        graders: { some: { type: 'regex', value: '.' } },
        ...more,
      },
      'cases.jsonl': echoCases(1),
      'own.ts': source,
    });

  test('repeats are separate calls, and what the code prints stays off standard output', async () => {
    const source = 'let calls = 0;\nexport default () => { console.log("noise"); return "call " + calls++; };';
    const { docket } = moduleProject(source, { repeats: 4 });
    const run = await docket('run', '--json');
    expect(run.status).toBe(0);
    expect(run.stderr).toContain('noise');
    const { samples } = (await docket('show', 'latest', 'c0', '--json')).json;
    expect(samples.map(({ output }) => output).sort()).toEqual(['call 0', 'call 1', 'call 2', 'call 3']);
  });

  test('process.exit(0) does not look like a pass', async () => {
    expect((await moduleProject('export default () => process.exit(0);').docket('run')).status).toBe(4);
  });
});
