import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { echoCases, project, projectIn } from '../support/docket';
import { folderWith, writeFiles } from '../support/folders';
import { commit } from '../support/git';
import { startProvider } from '../support/provider';

let provider;

beforeAll(async () => {
  provider = await startProvider();
});

afterAll(() => provider.close());

const suite = (bot, more = {}) => ({
  name: 'echo',
  cases: 'cases.jsonl',
  systems: { bot },
  baseline: 'released',
  graders: { same: { type: 'equals' } },
  ...more,
});
const MODULE = { type: 'module', file: 'bot.mjs' };
const BOT = `
  import { readFileSync } from 'node:fs';
  const wrong = readFileSync('wrong.txt', 'utf8');
  export default (input) => (input === wrong ? 'wrong' : input);`;
const baselineCalls = async (docket) => (await docket('run', '--dry-run', '--json')).json.systems.baseline.calls;

test('a first run needs no flag; then a model answers new cases from its stored settings, and halts no run', async () => {
  provider.script = ({ text, model }) => (model === 'new' && text === 'q3' ? 'wrong' : text);
  const model = (name, more) => suite({ type: 'openai', model: name, base_url: provider.url, ...more });
  const { docket, dir } = project(
    { 'docket.json': model('old', { api_key_env: 'OLD_KEY' }), 'cases.jsonl': echoCases(3) },
    { OLD_KEY: 'sk-old-0123456789' },
  );
  const first = await docket('run', '--id', 'first');
  expect([first.status, first.stdout.replace(/\s+/g, ' ')]).toEqual([
    0,
    expect.stringContaining('no release of echo yet, so this is a first run'),
  ]);
  await docket('release', 'first');

  writeFiles(dir, { 'docket.json': model('new'), 'cases.jsonl': echoCases(4) });
  expect(await baselineCalls(projectIn(dir).docket)).toBe(0);
  expect((await docket('run', '--dry-run')).stdout).toMatch(/baseline +bot +4 +1 .* 3 reused from run first/);
  provider.requests.length = 0;
  const { json } = await docket('run', '--json');
  expect(json.cases.find(({ id }) => id === 'c3').flip).toBe('regressed');
  expect(new Set(provider.requests.filter(({ model }) => model === 'old').map(({ text }) => text))).toEqual(
    new Set(['q3']),
  );

  writeFiles(dir, { 'cases.jsonl': echoCases(3) });
  // The provider has changed behind both names, which is no noise.
  provider.script = ({ text }) => text.replace('q2', 'wrong');
  const drifted = (await docket('run', '--json')).json;
  expect([drifted.decision, drifted.cases.find(({ id }) => id === 'c2').confirmation]).toEqual([
    'awaiting_review',
    'confirmed',
  ]);
  await docket('audit', 'export', drifted.run, '--out', 'export');
  expect((await docket('audit', 'verify', 'export')).status).toBe(0);

  provider.script = ({ text, model }) =>
    model === 'old'
      ? { status: 404, error: { code: 'model_not_found', message: 'Retired.' } }
      : text.replace('q1', 'wrong');
  const retired = (await docket('run', '--json')).json;
  expect([retired.decision, retired.cases.find(({ id }) => id === 'c1').flip]).toEqual([
    'awaiting_review',
    'regressed',
  ]);

  writeFiles(dir, { 'docket.json': { ...model('new'), name: 'other' } });
  const renamed = await docket('run', '--json');
  expect([renamed.status, renamed.json.error.message]).toEqual([
    2,
    expect.stringContaining('released under the name echo'),
  ]);
});

test('code is asked again from its commit, only when needed, and never where it may not be as it was released', async () => {
  const [dir, cache] = [folderWith(), folderWith()];
  const released = commit(dir, {
    'docket.json': suite(MODULE),
    'cases.jsonl': echoCases(2),
    'bot.mjs': BOT,
    'wrong.txt': '',
  });
  const { docket } = projectIn(dir, { DOCKET_CACHE: cache });
  await docket('run');
  await docket('release', 'latest');

  commit(dir, { 'wrong.txt': 'q2' });
  const steady = (await docket('run', '--json')).json;
  expect([steady.decision, steady.systems.baseline.asked_again, readdirSync(cache)]).toEqual([
    'pass',
    true,
    ['compiled'],
  ]);

  writeFiles(dir, { 'cases.jsonl': echoCases(3) });
  const { json } = await docket('run', '--json');
  expect([json.cases.find(({ id }) => id === 'c2').flip, json.systems.baseline.revision]).toEqual([
    'regressed',
    released,
  ]);
  await docket('audit', 'export', json.run, '--out', 'export');
  expect((await docket('audit', 'verify', 'export')).status).toBe(0);

  // What a release with uncommitted changes read is gone, although no pinned file tells.
  writeFiles(dir, { 'wrong.txt': 'none' });
  await docket('run', '--no-baseline');
  await docket('review', 'latest', 'c2', '--as', 'A', '--accept');
  expect((await docket('release', 'latest')).status).toBe(0);
  writeFiles(dir, { 'wrong.txt': 'q3', 'cases.jsonl': echoCases(4) });
  expect(await baselineCalls(docket)).toBe(0);
});

test('a release that no longer starts leaves a flip as it stands, and new cases without a baseline', async () => {
  const dir = folderWith({ 'wrong.txt': '' });
  commit(dir, { 'docket.json': suite(MODULE), 'cases.jsonl': echoCases(2), 'bot.mjs': BOT });
  const { docket } = projectIn(dir, { DOCKET_CACHE: folderWith() });
  await docket('run');
  await docket('release', 'latest');

  commit(dir, { 'wrong.txt': 'q1' });
  const flipped = (await docket('run', '--json')).json;
  expect(flipped).toMatchObject({ decision: 'awaiting_review', reasons: [{ code: 'needs_reading', cases: ['c1'] }] });
  commit(dir, { 'cases.jsonl': echoCases(3) });
  const { json } = await docket('run', '--json');
  expect(json.samples.baseline).toMatchObject({ planned: 2, errored: 0 });
  expect(json.warnings).toContainEqual({
    code: 'plan',
    message: expect.stringMatching(/new cases have no baseline.*wrong.txt/s),
  });
});

test('in CI, a run without a release is a first run only where the change brings in `released`', async () => {
  const dir = folderWith();
  commit(dir, { 'bot.mjs': BOT, 'wrong.txt': '' });
  commit(dir, { 'docket.json': suite(MODULE), 'cases.jsonl': echoCases(2) });
  const { docket } = projectIn(dir, { DOCKET_CACHE: folderWith(), CI: 'true' });
  expect((await docket('ci')).status).toBe(0);

  commit(dir, { 'wrong.txt': 'q1' });
  expect((await docket('run', '--dry-run')).status).toBe(0);
  rmSync(join(dir, '.docket'), { recursive: true });
  for (const command of ['ci', 'run']) {
    const { status, json } = await docket(command, '--json');
    expect([status, json.error.message]).toEqual([2, expect.stringContaining('may have lost its state')]);
  }
});
