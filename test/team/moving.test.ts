import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { prune } from '../../src/app/setup/store';
import { Workspace } from '../../src/app/workspace';
import { echoCases, project, projectIn, providerSuite } from '../support/docket';
import { writeFiles } from '../support/folders';
import { postgresProgram, startPostgres } from '../support/postgres';
import { startProvider } from '../support/provider';

let postgres;
let provider;
let local;
let shared;
let exportsMade = 0;

async function verifies(folder, run) {
  const out = join(folder.dir, `evidence-${exportsMade++}`);
  await folder.step('audit', 'export', run, '--out', out);
  return (await folder.step('audit', 'verify', out)).ok;
}

const listed = async (folder) => (await folder.step('runs')).runs;
const review = (folder, run, id, as, answer) => folder.step('review', run, id, '--as', as, `--${answer}`);

beforeAll(async () => {
  [postgres, provider] = await Promise.all([
    startPostgres(),
    startProvider(({ text, model }) => (model === 'new' && text === 'q1' ? 'wrong' : text)),
  ]);
  local = project({ 'docket.yaml': providerSuite(provider), 'cases.jsonl': echoCases(4) });
  shared = projectIn(local.dir, { DOCKET_DATABASE_URL: await postgres.database() });
  // The team has a history of its own with this suite, which the copied runs never read.
  await shared.step('run', '--id', 'team');
  await review(shared, 'team', 'c1', 'Reviewer B', 'reject');
  await local.step('run', '--id', 'reviewed');
  await review(local, 'reviewed', 'c1', 'Reviewer A', 'accept');
  await local.step('run', '--id', 'released');
  await local.step('release', 'released');
});

afterAll(() => Promise.all([postgres.stop(), provider.close()]));

test("a local store's runs are copied into a team's, stand there, and verify", async () => {
  expect((await shared.docket('store', 'copy', '--json')).json).toEqual({
    copied: ['reviewed', 'released'],
    already_there: [],
  });
  expect((await shared.docket('store', 'copy', '--json')).json.copied).toEqual([]);
  expect(await listed(shared)).toMatchObject([
    { run: 'released', decision: 'pass', stale: null, released: true },
    { run: 'reviewed', decision: 'pass', stale: null },
    { run: 'team', decision: 'blocked', stale: null },
  ]);
  expect(await verifies(shared, 'released')).toBe(true);
});

describe('a run that went on here after it was copied', () => {
  let flaky;
  let here;
  let team;
  let down = ['q1', 'q2'];
  const copy = () => team.docket('store', 'copy', '--json');
  const retry = (folder) => folder.step('resume', 'r', '--retry-errors');

  beforeAll(async () => {
    flaky = await startProvider(({ text, model }) => (model === 'new' && down.includes(text) ? { status: 400 } : text));
    here = project({ 'docket.yaml': providerSuite(flaky), 'cases.jsonl': echoCases(4) });
    team = projectIn(here.dir, { DOCKET_DATABASE_URL: await postgres.database() });
    await here.step('run', '--id', 'r');
    await copy();
  });

  afterAll(() => flaky.close());

  test('brings its new samples and its new decision', async () => {
    down = ['q2'];
    await retry(here);
    expect((await copy()).json).toEqual({ copied: ['r'], already_there: [] });
    expect(await listed(team)).toEqual(await listed(here));
    expect((await team.docket('report', 'r', '--json')).json).toMatchObject({ stale: null, paired: { both_pass: 3 } });
    expect(await verifies(team, 'r')).toBe(true);
  });

  test("is decided again on both sides' evidence, when the team has answered meanwhile", async () => {
    await review(team, 'r', 'c0', 'Reviewer B', 'reject');
    await retry(here);
    expect((await copy()).json.copied).toEqual(['r']);
    expect(await listed(team)).toMatchObject([{ stale: expect.any(String) }]);
    expect((await team.docket('resume', 'r', '--json')).json).toMatchObject({ decision: 'blocked', stale: null });
    expect(await verifies(team, 'r')).toBe(true);
  });

  test('is refused when both sides sampled again', async () => {
    down = [];
    await retry(team);
    await retry(here);
    expect(await copy()).toMatchObject({ status: 2, stderr: expect.stringContaining('cannot be merged') });
  });
});

test('a backup by pg_dump restores to a store that verifies', async () => {
  const restored = projectIn(local.dir, { DOCKET_DATABASE_URL: await postgres.database() });
  const dump = join(local.dir, 'docket.dump');
  execFileSync(postgresProgram('pg_dump'), ['--format=custom', `--file=${dump}`, shared.env.DOCKET_DATABASE_URL]);
  execFileSync(postgresProgram('pg_restore'), ['--no-owner', `--dbname=${restored.env.DOCKET_DATABASE_URL}`, dump]);
  expect(await listed(restored)).toEqual(await listed(shared));
  expect(await verifies(restored, 'released')).toBe(true);
});

test('--tier auto runs the pr tier until a system differs from the release', async () => {
  const suite = providerSuite(provider, { baseline: 'released' });
  writeFiles(local.dir, { 'docket.yaml': suite });
  const same = await local.docket('run', '--tier', 'auto', '--id', 'part', '--json');
  expect(same.json.dataset.tier).toBe('pr');
  suite.systems.new.prompt = '{{ input }} ';
  writeFiles(local.dir, { 'docket.yaml': suite });
  const changed = await local.docket('run', '--tier', 'auto', '--id', 'whole', '--json');
  expect(changed.json.dataset.tier).toBeNull();
  expect(changed.stderr).toContain('the system new changed');
});

test('pruning keeps what a release needs, and what is left still verifies', async () => {
  expect((await local.docket('store', 'prune', '--older-than', '30', '--json')).json.pruned).toEqual([]);
  const later = new Workspace({ cwd: local.dir, clock: () => new Date(Date.now() + 31 * 86_400_000) });
  const planned = await prune(later, { olderThanDays: 30, dryRun: true });
  const done = await prune(later, { olderThanDays: 30 });
  await later.close();
  expect(planned.pruned).toEqual(done.pruned);
  expect(done).toMatchObject({
    pruned: ['part', 'reviewed'],
    kept: [{ run: 'whole' }, { run: 'released', why: 'it was released' }],
  });
  expect(await listed(local)).toMatchObject([{ run: 'whole' }, { run: 'released', decision: 'pass', stale: null }]);
  // It passed by a review that was given on a run that is now gone.
  expect(await verifies(local, 'released')).toBe(true);
});
