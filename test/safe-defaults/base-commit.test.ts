import { join } from 'node:path';
import { readJob } from '../../src/integrations/ci/job';
import { bash, readYaml } from '../support/ci-runner';
import { folderWith } from '../support/folders';
import { githubEnv, gitlabEnv, HEAD } from '../support/forge';
import { commit, git } from '../support/git';

const forge = { url: 'http://127.0.0.1', head: HEAD };
const [BASE, TIP] = ['d'.repeat(40), 'e'.repeat(40)];

afterEach(() => jest.restoreAllMocks());

test("a job knows its pull request's base commit", () => {
  const event = folderWith({ event: { pull_request: { number: 7, head: { sha: HEAD }, base: { sha: BASE } } } });
  const gitlab = { ...gitlabEnv(forge), CI_MERGE_REQUEST_DIFF_BASE_SHA: BASE, CI_MERGE_REQUEST_TARGET_BRANCH_SHA: '' };
  const bases = [
    githubEnv(forge, { GITHUB_EVENT_PATH: join(event, 'event') }),
    githubEnv(forge, { GITHUB_EVENT_NAME: 'push' }),
    gitlab,
    { ...gitlab, CI_MERGE_REQUEST_TARGET_BRANCH_SHA: TIP },
    { ...gitlabEnv(forge), CI_MERGE_REQUEST_IID: '' },
  ].map((env) => {
    jest.replaceProperty(process, 'env', env);
    return readJob().base_commit;
  });
  expect(bases).toEqual([BASE, null, BASE, TIP, null]);
});

test.each([
  ['the action', readYaml('action.yml').runs.steps[0].run, 'BASE'],
  [
    "GitLab's template",
    readYaml('infra/ci/gitlab.yml').docket.before_script.slice(1).join('\n'),
    'CI_MERGE_REQUEST_DIFF_BASE_SHA',
  ],
])('%s fetches it into a shallow clone', async (_, script, variable) => {
  const [origin, clone] = [folderWith(), folderWith()];
  const base = commit(origin, { 'docket.yaml': 'base' });
  commit(origin, { 'docket.yaml': 'head' });
  git(clone, 'clone', '-q', '--depth=1', `file://${origin}`, '.');
  expect(await bash(script, clone, { [variable]: base })).toEqual({ status: 0, log: '' });
  expect(git(clone, 'show', `${base}:docket.yaml`)).toBe('base');
});
