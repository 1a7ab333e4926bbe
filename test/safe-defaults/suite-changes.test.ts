import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { echoCases, project, projectIn } from '../support/docket';
import { folderWith, writeFiles } from '../support/folders';
import { AUTHOR, githubEnv, MAINTAINER, startForge, TOKEN } from '../support/forge';
import { commit, git } from '../support/git';

const codes = ({ reasons }) => reasons.map(({ code }) => code);
const SUITE = {
  name: 'echo',
  cases: 'cases.json',
  systems: { bot: { type: 'module', file: 'bot.mjs' } },
  graders: { same: { type: 'equals' } },
  gate: { reviewers: [{ where: { critical: true }, names: ['Lead'] }] },
};
const CASES = echoCases(3, (index) => ({ critical: index < 2 }));
const BROKEN = "export default (input) => (input === 'q0' ? 'no' : input);";

function suiteWith(bot) {
  const made = project({ 'docket.yaml': SUITE, 'cases.json': JSON.stringify(CASES), 'bot.mjs': bot });
  const write = (name, value) =>
    writeFileSync(join(made.dir, name), typeof value === 'string' ? value : JSON.stringify(value));
  return { ...made, write };
}

test.concurrent('deleting a critical case waits for whom the released gate names, and their answer carries over', async () => {
  const { docket, write } = suiteWith('export default (input) => input;');
  await docket('run', '--id', 'released');
  await docket('release', 'released');
  write('bot.mjs', BROKEN);
  write('cases.json', CASES.slice(1));
  write('docket.yaml', { ...SUITE, gate: {} });

  const { status, stdout } = await docket('run', '--id', 'loosened');
  expect([status, stdout]).toEqual([3, expect.stringContaining('docket review loosened --suite-changes')]);
  const shown = (await docket('review', 'loosened', '--suite-changes')).stdout;
  expect(shown).toMatch(/Critical case c0 was removed since the release released +waits for Lead\n.*\n {2}- input: q0/);

  const answer = async (name, given) =>
    (await docket('review', 'loosened', '--suite-changes', '--as', name, given, '--json')).json;
  expect(codes(await answer('Author', '--accept'))).toEqual(['suite_changed']);
  const rejected = await answer('Lead', '--reject');
  expect(rejected.decision).toBe('blocked');
  expect((await docket('withdraw', 'loosened', rejected.records[0].hash, '--as', 'Lead', '--json')).json.decision).toBe(
    'awaiting_review',
  );
  expect((await answer('Lead', '--accept')).decision).toBe('pass');
  expect((await docket('run')).status).toBe(0);
  await docket('audit', 'export', 'loosened', '--out', 'evidence');
  expect((await docket('audit', 'verify', 'evidence', '--json')).json).toMatchObject({
    problems: [],
    checked: { decisions: 5 },
  });
});

test.concurrent('with no release, a block is not cleared by a regrade, a new name or a waiver in the file', async () => {
  const { docket, write } = suiteWith(BROKEN);
  expect((await docket('run', '--id', 'blocked')).status).toBe(1);
  const changesIn = async (...args) => {
    const { status, json } = await docket(...args, '--json');
    return [status, ...json.suite_changes.map(({ subject, since }) => `${subject} since ${since.kind}`)];
  };
  const waivers = [
    { case: 'c0', owner: 'Author', expires: '2099-01-01', impact: 'i', controls: 'c', graders: ['same'] },
  ];
  write('docket.yaml', { ...SUITE, waivers });
  expect(await changesIn('run', '--id', 'blocked')).toEqual([3, 'waiver since plan']);

  write('docket.yaml', SUITE);
  write('cases.json', [{ ...CASES[0], reference: 'no' }, ...CASES.slice(1)]);
  expect(await changesIn('regrade', 'blocked')).toEqual([3, 'case since blocked']);
  expect((await docket('run', '--json')).json).toMatchObject({ reasons: [{ code: 'suite_changed' }] });
  write('docket.yaml', { ...SUITE, name: 'fresh' });
  expect(await changesIn('run')).toEqual([3, 'case since blocked']);
});

test.concurrent("a pull request's suite is held against its base, also in a shallow clone and with no state", async () => {
  const forge = await startForge();
  const origin = folderWith();
  const files = {
    'evals/docket.yaml': { ...SUITE, gate: {} },
    'evals/cases.json': JSON.stringify(CASES),
    'evals/bot.mjs': BROKEN,
  };
  const base = commit(origin, files);
  forge.head = commit(origin, { 'evals/cases.json': JSON.stringify(CASES.slice(1)) });
  const env = githubEnv(forge, { GITHUB_SHA: forge.head, DOCKET_GITHUB_TOKEN: TOKEN });
  writeFileSync(
    env.GITHUB_EVENT_PATH,
    JSON.stringify({ pull_request: { number: 7, head: { sha: forge.head }, base: { sha: base } } }),
  );
  const dir = folderWith();
  git(dir, 'clone', '-q', '--depth=1', `file://${origin}`, '.');
  const job = (home) => projectIn(dir, { ...env, DOCKET_HOME: home }).docket('ci', 'evals', '--json');

  expect(await job('.lacking')).toMatchObject({ status: 3, json: { suite_changes: [{ subject: 'base' }] } });
  git(dir, 'fetch', '-q', '--depth=1', 'origin', base);
  const { json } = await job('.docket');
  expect(json.suite_changes).toMatchObject([{ name: 'c0', after: null, since: { kind: 'base', id: base } }]);
  const answer = `/docket accept ${json.run} --suite-changes`;
  expect(forge.comments.at(-1).body).toContain(answer);
  forge.say(AUTHOR, answer);
  expect((await job('.docket')).status).toBe(3);
  forge.say(MAINTAINER, answer);
  expect((await job('.docket').finally(forge.close)).status).toBe(0);
});

test.concurrent('a block outlasts a commit that leaves the candidate as it was', async () => {
  const dir = folderWith();
  const lucky = "export default (input) => (input === 'q0' && !process.env.LUCKY ? 'no' : input);";
  commit(dir, { 'docket.yaml': SUITE, 'cases.json': JSON.stringify(CASES), 'bot.mjs': lucky });
  expect((await projectIn(dir).docket('run')).status).toBe(1);
  commit(dir, { 'README.md': 'Unrelated.' });
  const { docket } = projectIn(dir, { LUCKY: 'yes' });
  expect((await docket('run', '--json')).json.waiting).toMatchObject([{ case: 'c0', why: ['earlier_block'] }]);
  writeFiles(dir, { 'bot.mjs': 'export default (input) => input;' });
  expect((await docket('run')).status).toBe(0);
});
