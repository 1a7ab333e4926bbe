import { echoCases, project, providerSuite, until } from '../support/docket';
import { githubEnv, startForge, TOKEN } from '../support/forge';
import { startProvider } from '../support/provider';
import { startTeam, startWorker } from '../support/team';

let team;
let provider;
let forge;
let env;
let worker;
let commits = 0;

beforeAll(async () => {
  [team, provider, forge] = await Promise.all([startTeam(), startProvider(), startForge()]);
  provider.script = ({ text, model }) => (model === 'new' && ['q1', 'q2'].includes(text) ? `${text} ${commits}` : text);
  env = await team.env();
  const own = { GITHUB_API_URL: forge.url, DOCKET_GITHUB_TOKEN: TOKEN, DOCKET_ORIGIN: 'https://docket.example' };
  worker = await startWorker(project({}, { ...env, ...own }));
});

afterAll(async () => {
  await worker.stop();
  await Promise.all([team.stop(), provider.close(), forge.close()]);
});

beforeEach(() => {
  Object.assign(forge, { head: String(++commits).repeat(40), statuses: [], outage: () => undefined });
});

/** A CI job, which has no token of its own. */
function job(args, more = {}) {
  const files = { 'docket.yaml': providerSuite(provider), 'cases.jsonl': echoCases(4) };
  return project(files, { ...env, ...githubEnv(forge, more) }).docket('ci', '--json', ...args);
}

const answer = (run, ...args) => project({}, env).docket('review', run, ...args, '--as', 'Reviewer A', '--json');
const last = () => forge.statuses.at(-1);
const settled = async (run) => (await project({}, env).docket('notify', run, '--json')).json.targets;

test('the status turns green with the last review and no job, and a slow green does not outlast a rejection', async () => {
  const { status, json } = await job(['--leave-waiting']);
  const { run } = json;
  expect({ status, decision: json.decision }).toEqual({ status: 0, decision: 'awaiting_review' });
  expect(last()).toMatchObject({
    commit: forge.head,
    state: 'pending',
    target_url: `https://docket.example/runs/${run}`,
  });

  await answer(run, 'c1', '--accept');
  await until(() => last().description.includes('1 answer open'));
  expect(forge.statuses.map(({ state }) => state)).not.toContain('success');
  await answer(run, 'c2', '--accept');
  await until(() => last().state === 'success' && forge.comments[0].body.includes('PASS'));

  await answer(run, 'c2', '--reject');
  await until(() => last().state === 'failure');
  let arrive;
  forge.outage = ({ body }) => body.state === 'success' && new Promise((resolve) => (arrive = resolve));
  await answer(run, 'c2', '--accept');
  await until(() => arrive);
  expect((await answer(run, 'c2', '--reject')).json.decision).toBe('blocked');
  arrive();
  expect(await settled(run)).toMatchObject([{ state: 'told' }, { state: 'told' }]);
  expect(last().state).toBe('failure');
  expect(forge.comments).toMatchObject([{ body: expect.stringContaining('BLOCKED') }]);
});

test("a pass that could not be posted is not posted late, and an older run's pass never speaks for a newer one", async () => {
  const older = (await job(['--revision', 'older'])).json.run;
  forge.outage = () => 502;
  expect((await answer(older, 'c1', 'c2', '--accept')).json.decision).toBe('pass');
  await until(() => worker.seen.stderr.includes('with 502'));
  commits++;
  // With no status to stand in its place, the job itself holds the change.
  const newer = await job(['--revision', 'newer', '--leave-waiting']);
  expect(newer).toMatchObject({ status: 3, stderr: expect.stringContaining('The status is not posted') });

  forge.outage = () => undefined;
  await until(() => last().description.includes(newer.json.run));
  expect(await settled(older)).toMatchObject([{ state: 'superseded' }, { state: 'superseded' }]);
  expect(forge.statuses.map(({ state }) => state)).not.toContain('success');
});

test("a worker's token goes only to its own forge", async () => {
  const other = await startForge();
  const { status, stderr } = await job([], { GITHUB_API_URL: other.url });
  other.close();
  expect({ status, requests: other.requests }).toEqual({ status: 3, requests: [] });
  expect(stderr).toContain(`DOCKET_GITHUB_TOKEN is for ${forge.url}`);
});
