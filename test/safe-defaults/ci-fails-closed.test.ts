import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkout, runAction, runGitLabJob } from '../support/ci-runner';
import { echoCases, project, projectIn, providerSuite, SHARED_TEMPORAL } from '../support/docket';
import { folderWith } from '../support/folders';
import { AUTHOR, githubEnv, gitlabEnv, MAINTAINER, startForge, TOKEN } from '../support/forge';
import { commit, git } from '../support/git';
import { startProvider } from '../support/provider';

let provider;
let forge;

beforeEach(async () => {
  [provider, forge] = await Promise.all([startProvider(), startForge()]);
});

afterEach(() => Promise.all([provider.close(), forge.close()]));

const files = (more = {}, ofCase = {}) => ({
  'docket.yaml': providerSuite(provider, more),
  'cases.jsonl': echoCases(4, (index) => ({ slice: `s${index}`, ...(index === 1 && ofCase) })),
});
const answerC1 = (answer) => {
  provider.script = ({ text, model }) => (text === 'q1' && model === 'new' ? answer : text);
};
const states = () => forge.statuses.map(({ state }) => state);

/** Commits to a repository, and gives what GitHub tells the job of that commit. */
function push(dir, changed, more = {}) {
  forge.head = commit(dir, changed);
  return githubEnv(forge, { GITHUB_SHA: forge.head, DOCKET_GITHUB_TOKEN: TOKEN, ...SHARED_TEMPORAL, ...more });
}

test('with its state lost and the forge down, a job is inconclusive until the comments can be read', async () => {
  const env = githubEnv(forge, { GITHUB_EVENT_NAME: 'push', DOCKET_GITHUB_TOKEN: TOKEN });
  const { docket, dir } = project(files(), env);
  forge.outage = ({ line }) => line.endsWith('/comments') && 502;
  const { status, json } = await docket('ci', '--release', '--json');
  expect({ status, reasons: json.reasons }).toMatchObject({ status: 4, reasons: [{ code: 'comments_unread' }] });
  expect(states()).toEqual(['pending', 'error']);
  expect(readFileSync(join(dir, 'docket-report/summary.md'), 'utf8')).not.toContain('PASS');
  expect((await docket('release', json.run)).status).toBe(4);

  forge.outage = () => undefined;
  expect((await docket('ci', '--release')).status).toBe(0);
  forge.say(MAINTAINER, `/docket reject ${json.run} c1`);
  const lost = project(files(), env);
  expect((await lost.docket('ci')).status).toBe(1);
  expect((await lost.docket('audit', 'decisions', 'latest')).stdout).not.toMatch(/\bpass\b/i);
});

test("an empty commit rolls neither a system's failure nor a judge's, and only errors are asked again", async () => {
  const judge = { type: 'openai', model: 'judge', base_url: provider.url };
  const graders = { tone: { type: 'judge', rubric: 'It is polite.' } };
  const judging = (isRude) => (text) => JSON.stringify({ rationale: 'So.', verdict: isRude(text) ? 'fail' : 'pass' });
  const script = (verdictOn, answers) => {
    provider.script = ({ text, model }) =>
      model === 'judge' ? verdictOn(text) : (model === 'new' && answers[text]) || text;
  };
  const dir = folderWith();
  const job = (changed) => projectIn(dir, push(dir, changed)).docket('ci', '--json');

  script(
    judging((text) => text.includes('Go away')),
    { q1: 'Go away', q2: { status: 500 } },
  );
  expect((await job(files({ judge, graders, retries: 0 }, { critical: true }))).status).toBe(1);
  script(
    judging(() => false),
    {},
  );
  const { calls } = provider;
  const { status, json } = await job();
  expect({ status, calls: provider.calls - calls }).toEqual({ status: 1, calls: 2 });
  expect(json.cases.map(({ candidate }) => candidate.outcome)).toEqual(['pass', 'fail', 'pass', 'pass']);
  expect(forge.statuses.at(-1)).toMatchObject({ commit: forge.head, state: 'failure' });

  const { docket } = projectIn(dir);
  await docket('audit', 'export', json.run, '--out', 'evidence');
  expect((await docket('audit', 'verify', 'evidence')).status).toBe(0);
});

test.each([
  ['a pull request', {}],
  ['a branch', { GITHUB_EVENT_NAME: 'push' }],
])('on %s, a rejection outlasts later commits, and the author cannot accept', async (_, event) => {
  const dir = folderWith();
  const job = (changed) => projectIn(dir, push(dir, changed, event)).docket('ci', '--json');
  const say = (user, body) => Object.assign(forge.say(user, body), { commit: forge.head });
  answerC1('worse');
  const { run } = (await job(files())).json;

  answerC1('q1');
  say(AUTHOR, `/docket accept ${run} c1\n/docket pass ${run} same c1`);
  say(MAINTAINER, `/docket accept ${run} c1`).updated_at = '2999-01-01T00:00:00Z';
  const second = await job();
  expect(second).toMatchObject({ status: 3, stderr: expect.stringContaining('was edited') });
  expect(second.stderr.match(/author cannot accept/g)).toHaveLength(2);

  say(AUTHOR, `/docket reject ${second.json.run} c1`);
  expect((await job()).status).toBe(1);
  answerC1('worse');
  if (!event.GITHUB_EVENT_NAME) expect((await job({ 'README.md': 'Unrelated.' })).status).toBe(1);
  expect(states()).not.toContain('success');
});

test("the action keeps a pull request's block over commits, follows the release, and outlasts a failed restore", async () => {
  const [dir, caches] = [checkout({}), []];
  const onMain = (env, more) =>
    runAction({ dir, caches, env: { ...env, GITHUB_EVENT_NAME: 'push' }, ref: 'main', ...more });
  const onRequest = (changed, more) => runAction({ dir, caches, env: push(dir, changed), ref: '7/merge', ...more });
  const releasing = { inputs: { baseline: 'false', release: 'true' } };
  const first = push(dir, files({ baseline: 'released' }, { critical: true }));
  expect((await onMain(first, releasing)).status).toBe(0);
  expect((await onMain(push(dir), { outage: 'look', inputs: { release: 'true' } })).status).toBe(2);

  answerC1('worse');
  expect((await onRequest()).outputs.decision).toBe('blocked');
  answerC1('q1');
  const [{ calls }, saved] = [provider, caches.length];
  expect(await onRequest({}, { outage: 'download' })).toMatchObject({ status: 1, report: '' });
  expect(caches).toHaveLength(saved);
  expect((await onRequest()).outputs.decision).toBe('blocked');
  expect(provider.calls).toBe(calls);

  const { run } = (await onMain(push(dir, { 'fix.txt': '' }, { GITHUB_RUN_ID: '100' }), releasing)).outputs;
  expect((await onRequest()).log).toContain(run);
  git(dir, 'checkout', '-q', first.GITHUB_SHA);
  expect((await onMain(first, releasing)).log).toContain(`not released, since a later job has released ${run}`);
}, 240_000);

test("GitLab's template does the same", async () => {
  const [origin, caches] = [folderWith(), {}];
  function job(changed, more, unreachable) {
    forge.head = commit(origin, changed);
    const dir = checkout({});
    git(dir, 'init', '-q');
    git(dir, 'pull', '-q', origin);
    return runGitLabJob({ dir, caches, unreachable, env: { ...gitlabEnv(forge), ...SHARED_TEMPORAL, ...more } });
  }
  const onMain = { CI_MERGE_REQUEST_IID: '' };
  const suite = files({ baseline: 'released' }, { critical: true });
  expect((await job(suite, { ...onMain, DOCKET_FLAGS: '--no-baseline' })).status).toBe(0);
  expect((await job({}, onMain, /./)).status).toBe(2);

  answerC1('worse');
  const blocked = await job();
  answerC1('q1');
  forge.say(AUTHOR, `/docket accept ${blocked.read('docket-report/run.txt').trim()} c1`);
  const { calls } = provider;
  expect(await job()).toMatchObject({ status: 1, log: expect.stringContaining('author cannot accept') });
  expect(await job({}, {}, /request-7$/)).toMatchObject({ status: 5, log: expect.stringContaining('not restored') });
  expect((await job()).status).toBe(1);
  expect(provider.calls).toBe(calls);
}, 240_000);
