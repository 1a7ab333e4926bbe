import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { echoCases, project, projectIn, providerSuite, until, untilAnswered } from '../support/docket';
import { writeFiles } from '../support/folders';
import { postgresProgram } from '../support/postgres';
import { startProvider } from '../support/provider';
import { startTeam, startWorker } from '../support/team';
import { CANARIES, startReceiver, WEBHOOK } from '../support/webhook-receiver';

let team;
let provider;
let receiver;
let folder;
let pool;
let worker;

const files = () => ({
  'docket.yaml': providerSuite(provider, { notify: [{ ...WEBHOOK, runs: 'scheduled' }] }),
  'cases.jsonl': echoCases(4),
});
const schedule = (...args) => folder.docket('schedule', ...args);
const scheduledRuns = async () => (await folder.step('runs')).runs.filter((run) => run.schedule);

/** A turn is named after its second. */
const nextSecond = () => sleep(1000 - (Date.now() % 1000));

const startTurn = async () => expect((await schedule('trigger', 'nightly')).status).toBe(0);

async function trigger() {
  const heard = receiver.attempts.length;
  await nextSecond();
  await startTurn();
  return until(() => receiver.attempts[heard]);
}

beforeAll(async () => {
  [team, provider, receiver] = await Promise.all([startTeam(), startProvider(), startReceiver()]);
  const env = await team.env();
  folder = project(files(), env);
  pool = project(files(), { ...env, ...receiver.env });
  worker = await startWorker(pool, '--queue', 'pool');
});

afterAll(async () => {
  await worker.stop();
  await Promise.all([team.stop(), provider.close(), receiver.close()]);
});

test('a schedule needs a release and sound times, and can be listed, paused and unpaused', async () => {
  const create = (...args) => schedule('create', 'nightly', '--queue', 'pool', ...args);
  expect(await create('--every', '1d')).toMatchObject({ status: 2, stderr: expect.stringContaining('no release') });
  await folder.step('run', '--id', 'first');
  expect((await folder.docket('release', 'first')).status).toBe(0);

  for (const [times, message] of [
    [['--every', '10'], 'a minute or more'],
    [['--cron', '61 * * * *'], 'Temporal refuses'],
    [['--cron', '0 0 31 2 *'], 'never comes'],
    [['--cron', '0 3 * * *', '--timezone', 'Mars/Base'], 'not a time zone'],
  ]) {
    expect(await create(...times)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  }

  const made = await create('--cron', '30 3 1 1 *', '--timezone', 'Asia/Tokyo', '--json');
  expect(made.json).toMatchObject({ suite: 'echo', served: true, next_at: expect.stringMatching(/-12-31T18:30:00/) });
  expect(await create('--every', '1d')).toMatchObject({ status: 2, stderr: expect.stringContaining('already') });
  expect((await schedule('pause', 'nightly', '--json')).json).toMatchObject({ paused: true, next_at: null });
  await untilAnswered(async () =>
    /nightly +echo +pool +30 3 1 1 \* \(Asia\/Tokyo\) +paused/.test((await schedule('list')).stdout),
  );
  expect((await schedule('unpause', 'nightly', '--json')).json).toMatchObject({ paused: false });
});

test('drift is caught against the release, and a run that waits holds up no later one', async () => {
  provider.script = ({ text }) => (text === 'q1' ? 'drifted' : text);
  const { calls } = provider;
  const [first, second] = [await trigger(), await trigger()];
  for (const { type, data } of [first, second]) {
    expect({ type, data }).toMatchObject({ type: 'run.waiting', data: { schedule: 'nightly', regressed: 1 } });
  }
  // The suite's own baseline is not called. Each run asks four cases, and the one that drifted five more times.
  expect(provider.calls - calls).toBe(2 * (4 + 5));
  expect(await scheduledRuns()).toMatchObject(
    [second, first].map(({ data }) => ({ run: data.run, schedule: 'nightly', decision: 'awaiting_review' })),
  );
  const { json } = await folder.docket('report', first.data.run, '--json');
  expect(json).toMatchObject({
    dataset: { cases: 4, tier: null },
    systems: { baseline: { reuses: { run: 'first' } } },
  });
});

test('a webhook outlives a receiver that is down and a worker that is killed, and leaks no secret', async () => {
  const [{ run }] = await scheduledRuns();
  const heard = receiver.attempts.length;
  receiver.answer = 500;
  const review = await folder.docket('review', run, 'c1', '--as', 'Reviewer A', '--accept', '--json');
  expect(review.json.decision).toBe('pass');
  await until(() => worker.seen.stderr.includes('not delivered'));
  const { stderr: log } = await worker.stop('SIGKILL');

  receiver.answer = 200;
  worker = await startWorker(pool, '--queue', 'pool');
  await until(() => receiver.about(run).length === 2);
  expect(receiver.about(run)[1]).toMatchObject({ type: 'run.decided', id: receiver.attempts[heard].id });
  const dump = execFileSync(postgresProgram('pg_dump'), [folder.env.DOCKET_DATABASE_URL], { encoding: 'utf8' });
  for (const canary of CANARIES) expect(log + dump).not.toContain(canary);
});

test('a turn that comes while the last is still sampling starts no second run', async () => {
  const [before, { calls }] = [(await scheduledRuns()).length, provider];
  let answer;
  const held = new Promise((resolve) => {
    answer = resolve;
  });
  provider.script = ({ text }) => held.then(() => text);
  await nextSecond();
  await startTurn();
  await until(() => provider.calls > calls);
  await nextSecond();
  await startTurn();
  await until(() => worker.seen.stderr.split('"msg":"scheduled"').length > 2);
  const heard = receiver.attempts.length;
  answer();
  expect(await until(() => receiver.attempts[heard])).toMatchObject({ type: 'run.decided' });
  expect(await scheduledRuns()).toHaveLength(before + 1);
});

test('a turn that cannot start its run says so, and a removed schedule is gone', async () => {
  writeFiles(pool.dir, { 'cases.jsonl': echoCases(5) });
  const reason = expect.stringContaining('files changed after it started');
  expect(await trigger()).toMatchObject({ type: 'schedule.failed', data: { schedule: 'nightly', reason } });
  expect((await schedule('list', '--json')).json.schedules).toMatchObject([{ failure: reason }]);

  expect((await schedule('remove', 'nightly')).status).toBe(0);
  expect((await schedule('list', '--json')).json).toEqual({ schedules: [] });
  expect(await schedule('pause', 'nightly')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no schedule'),
  });
});

test("without a team's Temporal, cron is advised, and its command runs against the release", async () => {
  provider.script = ({ text }) => text;
  const alone = project({ ...files(), 'docket.yaml': providerSuite(provider) });
  const { docket } = alone;
  expect(await projectIn(alone.dir, { TEMPORAL_ADDRESS: undefined }).docket('schedule', 'list')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('run --schedule'),
  });
  await alone.step('run', '--id', 'first');
  await alone.step('release', 'first');
  expect((await docket('run', '--schedule', 'cron', '--tier', 'pr')).status).toBe(2);
  const { json } = await docket('run', '--schedule', 'cron', '--json');
  expect(json.systems.baseline.reuses.run).toBe('first');
  expect((await docket('runs')).stdout).toContain('pass (scheduled)');
});
