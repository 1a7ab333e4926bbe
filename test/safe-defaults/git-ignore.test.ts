import { execFileSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { echoCases, project } from '../support/docket';
import { writeFiles } from '../support/folders';

test("git ignores the state in a folder that was there, a signing key and an export, and none of the user's files", async () => {
  const own = {
    '.gitignore': 'build',
    'bot.mjs': 'export default (input) => input;',
    'cases.jsonl': echoCases(1),
    'docket.yaml': {
      cases: 'cases.jsonl',
      systems: { bot: { type: 'module', file: 'bot.mjs' } },
      graders: { same: { type: 'equals' } },
    },
    'intake/form.md': 'mine',
    'logs.jsonl': [{ input: 'a new question' }],
    'temporal/workflow.ts': 'mine',
  };
  const { dir, docket } = project(own, { DOCKET_HOME: '.', TEMPORAL_ADDRESS: '' });
  const git = (...args) => execFileSync('git', args, { cwd: dir, encoding: 'utf8' });
  git('init', '--quiet');
  await docket('audit', 'keygen', '--out', 'key [1]');
  await Promise.all([docket('run', '--id', 'r'), docket('cases', 'intake', 'logs.jsonl')]);
  await docket('audit', 'export', 'r', '--out', 'evidence', '--sign', 'key [1]');
  const verify = async () => (await docket('audit', 'verify', 'evidence', '--key', 'key [1].pub')).status;
  expect(await verify()).toBe(0);

  writeFiles(dir, { 'evidence/notes.md': 'mine', build: 'ignored before' });
  const seen = git('ls-files', '--others', '--exclude-standard').trim().split('\n');
  expect(seen).toEqual([...Object.keys(own), 'evidence/notes.md', 'key [1].pub'].sort());
  expect(existsSync(join(dir, 'docket.db'))).toBe(true);

  rmSync(join(dir, 'evidence/notes.md'));
  writeFiles(dir, { 'evidence/.gitignore': 'Read this instead.' });
  expect(await verify()).toBe(1);
  rmSync(join(dir, 'evidence/.gitignore'));
  expect(await verify()).toBe(0);
});
