import { echoCases, project, projectIn, providerSuite, until } from '../support/docket';
import { folderWith, writeFiles } from '../support/folders';
import { commit, git } from '../support/git';
import { startProvider } from '../support/provider';
import { startTeam, startWorker } from '../support/team';

const CONCURRENCY = 8;

let team;
let provider;
let env;

beforeAll(async () => {
  team = await startTeam();
});

afterAll(() => team.stop());

beforeEach(async () => {
  provider = await startProvider();
  env = await team.env();
});

afterEach(() => provider.close());

const checkout = (cases, more) =>
  project(
    { 'docket.yaml': providerSuite(provider, { concurrency: CONCURRENCY, ...more }), 'cases.jsonl': echoCases(cases) },
    env,
  );

test('a CI job samples with its own checkout and exits; a review from another folder decides the run', async () => {
  provider.script = ({ text, model }) => (model === 'new' && text === 'q1' ? 'wrong' : text);
  const job = checkout(5).start('run', '--id', 'ci', '--json');
  await until(() => job.seen.stderr.includes('No worker has taken up run ci'));

  const worker = await startWorker(project({}, env));
  expect((await job.done).status).toBe(3);
  const elsewhere = project({}, env);
  const reviewed = await elsewhere.docket('review', 'ci', 'c1', '--as', 'Reviewer A', '--accept', '--json');
  expect(reviewed.json.decision).toBe('pass');

  expect((await worker.health('/healthz')).status).toBe(200);
  expect(await (await worker.health('/readyz')).json()).toEqual({ store: true, temporal: true, accepting: true });
  await until(async () =>
    (await (await worker.health('/metrics')).text()).includes('docket_decisions_total{decision="pass"} 1'),
  );
  const { status, stderr } = await worker.stop();
  expect(status).toBe(0);
  const lines = stderr
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(lines).toContainEqual(expect.objectContaining({ level: 'info', msg: 'sealed', run: 'ci', decision: 'pass' }));
});

test('workers join and leave in mid-run: SIGTERM repeats no call, and concurrency holds over all', async () => {
  let delay_ms = 400;
  provider.script = ({ text }) => ({ text, delay_ms });
  const first = await startWorker(checkout(300), '--queue', 'pool');
  const job = checkout(300).docket('run', '--queue', 'pool', '--json');
  await until(() => provider.calls > 2 * CONCURRENCY);
  const second = await startWorker(checkout(300), '--queue', 'pool');
  expect((await first.stop()).status).toBe(0);
  expect(provider.calls).toBeLessThan(600);
  delay_ms = 5;

  expect(await job).toMatchObject({ status: 0, json: { paired: { both_pass: 300 } } });
  expect(provider.calls).toBe(600);
  expect(provider.peak).toBe(CONCURRENCY);
  await second.stop();
});

test('a rate limit holds over the lanes of a pool', async () => {
  const limited = () => {
    const suite = providerSuite(provider, { concurrency: CONCURRENCY, baseline: undefined });
    suite.systems.new.requests_per_minute = 1200;
    return project({ 'docket.yaml': suite, 'cases.jsonl': echoCases(80) }, env);
  };
  const workers = await Promise.all([1, 2].map(() => startWorker(limited(), '--queue', 'pool')));
  expect((await limited().docket('run', '--queue', 'pool')).status).toBe(0);
  const times = provider.requests.map(({ at }) => at);
  // 20 a second, less the first call of each lane in each worker, which waits for nothing.
  expect(times.at(-1) - times[0]).toBeGreaterThan((80 - 2 * CONCURRENCY) * 50);
  await Promise.all(workers.map((worker) => worker.stop()));
});

test('a worker with other pins takes no batch', async () => {
  const other = checkout(3);
  writeFiles(other.dir, { 'cases.jsonl': echoCases(4) });
  const worker = await startWorker(other, '--queue', 'pool');
  const job = checkout(3).start('run', '--queue', 'pool');
  await until(() => job.seen.stderr.includes('at this revision'));
  job.child.kill('SIGINT');
  expect(await job.done).toMatchObject({ status: 130, stderr: expect.stringContaining('The workers go on') });
  expect(provider.calls).toBe(0);
  await worker.stop();
});

test('a worker or a pool needs both variables', async () => {
  const alone = project({ 'docket.yaml': providerSuite(provider), 'cases.jsonl': echoCases(1) });
  for (const args of [['worker'], ['run', '--queue', 'pool']]) {
    expect(await alone.docket(...args)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('TEMPORAL_ADDRESS'),
    });
  }
});

test('a pool ranks a suite that names no candidate', async () => {
  provider.script = ({ text, model }) => (model === 'old' ? 'wrong' : text);
  const folder = checkout(8, { baseline: undefined, candidate: undefined });
  const worker = await startWorker(folder, '--queue', 'pool');
  const { json } = await folder.docket('rank', '--queue', 'pool', '--json');
  expect(json.systems).toMatchObject([{ name: 'new', rank: [1, 1] }, { name: 'old' }]);
  await worker.stop();
});

test("a pool's worker makes the baseline's copy and runs its setup, and the command that asks does neither", async () => {
  const origin = folderWith();
  commit(origin, {
    'docket.json': {
      name: 'echo',
      cases: 'cases.jsonl',
      systems: { bot: { type: 'module', file: 'bot.mjs' } },
      baseline: { git: 'main', setup: ['sh', '-c', 'test -n "$IS_WORKER"'] },
      graders: { same: { type: 'equals' } },
    },
    'cases.jsonl': echoCases(3),
    'bot.mjs': 'export default (input) => input;',
  });
  git(origin, 'checkout', '-qb', 'feature');
  commit(origin, { 'bot.mjs': "export default (input) => input.replace('q1', 'wrong');" });
  const clone = folderWith();
  git(clone, 'clone', '-q', origin, '.');
  const worker = await startWorker(
    projectIn(clone, { ...env, DOCKET_CACHE: folderWith(), IS_WORKER: '1' }),
    '--queue',
    'pool',
  );
  const { json } = await projectIn(origin, { ...env, DOCKET_CACHE: folderWith() }).docket(
    'run',
    '--queue',
    'pool',
    '--json',
  );
  await worker.stop();
  expect(json.cases[1]).toMatchObject({ flip: 'regressed', confirmation: 'confirmed' });
});
