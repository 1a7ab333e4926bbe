import childProcess, { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { loadSuite } from '../../src/suite/load';
import { pinChanges } from '../../src/suite/pins';
import { checkoutReader, folderToAsk } from '../../src/suite/revision';
import { folderWith, writeFiles } from '../support/folders';
import { FILES, load, SUITE } from '../support/suites';

test('layout, comments, the folder, defaults and excuses change no pin', async () => {
  const plain = await load();
  const other = await load('# note\n"retries": 3\nquarantine: [{ case: b, owner: A, expires: 2030-01-31, reason: r }]');
  expect(other.pins).toEqual(plain.pins);
  expect(pinChanges(plain.pins, other.pins)).toEqual([]);
});

test('says in plain words what changed', async () => {
  const before = await load('name: s\nwatch: [a.txt]', { 'a.txt': 'a' });
  const now = await load('name: s\nwatch: [p]', {
    'p/b.txt': 'b',
    'app.ts': '',
    'cases.csv': 'id,input,must_include\na,b,c',
  });
  expect(pinChanges(before.pins, { ...now.pins, revision: null })).toEqual([
    'the suite changed',
    expect.stringMatching(/^the cases changed \(set version \w{12} is now \w{12}\)$/),
    'the file a.txt is gone, or no longer named',
    'the file app.ts changed',
    'the file p/b.txt is new',
    'the revision changed (r1 is now none)',
  ]);
});

describe('an edit changes the version of what uses the file, and of nothing else', () => {
  const files = {
    ...FILES,
    'docket.yaml': `${SUITE}graders: { short: { type: module, file: ./grade.js } }\nfixtures: { dir: docs, prepare: ocr.ts }\nwatch: ["*.md"]`,
    'cases.csv': 'id,input\na,fixture://a.txt\n',
    'app.ts':
      "import { a } from './lib/a.js';\n// import './unused';\nconst t: string = \"from './unused'\";\nimport 'zod';",
    'lib/a.ts': "export * from '../app';\nexport const a = () => import('./deep');",
    'lib/deep/index.ts': '',
    'grade.js': "const { most } = require('./limit.json');",
    'limit.json': '{"most": 200}',
    'ocr.ts': "import './ocr-helper';",
    'ocr-helper.ts': '',
    'unused.ts': '',
    'prompt.md': '',
    'docs/a.txt': '',
  };
  const versionsOf = async (dir) => {
    const { system_versions, graders, prepare_version, cases, pins } = await loadSuite(dir, { revision: 'r' });
    const [{ content, input_hash }] = cases;
    return {
      system: system_versions.next,
      grader: graders.short.version,
      prepare: prepare_version,
      content,
      input_hash,
      set: pins.cases,
      digest: pins.digest,
    };
  };

  test.each([
    ['lib/deep/index.ts', ['system', 'digest']],
    ['prompt.md', ['system', 'grader', 'prepare', 'digest']],
    ['limit.json', ['grader', 'digest']],
    ['ocr-helper.ts', ['prepare', 'digest']],
    ['docs/a.txt', ['content', 'input_hash', 'digest']],
    ['unused.ts', []],
  ])('%s', async (file, changed) => {
    const dir = folderWith(files);
    const before = await versionsOf(dir);
    const now = await versionsOf(writeFiles(dir, { [file]: '20' }));
    expect(Object.keys(now).filter((key) => now[key] !== before[key])).toEqual(changed);
  });

  test('a link to the folder gives the same versions', async () => {
    const [dir, link] = [folderWith(files), join(folderWith(), 'current')];
    symlinkSync(dir, link);
    expect(await versionsOf(link)).toEqual(await versionsOf(dir));
  });
});

test("a command's scripts and data are pinned, but not its interpreter or its log", async () => {
  const run = JSON.stringify([process.execPath, 'app.ts', '--data', 'data.txt', 'calls.log', 'fast']);
  const { pins } = await load(`  old: { type: command, run: ${run} }\nbaseline: old`, {
    'data.txt': '',
    'calls.log': '',
  });
  expect(Object.keys(pins.files)).toEqual(['app.ts', 'data.txt']);
});

test('git is asked where there is a `.git` above, or the environment names a repository, and nowhere else', () => {
  const [plain, kept] = [folderWith(), folderWith({ '.git': '', 'suite/a': '' })];
  expect([plain, join(kept, 'suite')].map(folderToAsk)).toEqual([undefined, kept]);
  process.env.GIT_DIR = kept;
  const asked = folderToAsk(plain);
  delete process.env.GIT_DIR;
  expect(asked).toBe(plain);
});

test('the revision is the commit and the changes to tracked files', async () => {
  const dir = folderWith({ 'a.txt': 'a', 'b.bin': Buffer.from([0, 1]), 'suite/docket.yaml': '' });
  const git = (...args) =>
    String(execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], { cwd: dir })).trim();
  const revision = async (files) => (await checkoutReader()(`${writeFiles(dir, files)}/suite`))?.revision ?? null;
  expect(await revision({})).toBeNull();
  git('init', '-q');
  git('add', '.');
  git('commit', '-qm', 'first');
  const commit = git('rev-parse', 'HEAD');
  expect(await revision({ 'suite/report.html': 'untracked', 'a.txt': 'a' })).toBe(commit);
  const edited = [
    await revision({ 'a.txt': 'b' }),
    await revision({ 'b.bin': Buffer.from([0, 2]) }),
    await revision({ 'b.bin': Buffer.from([0, 3]) }),
  ];
  expect(new Set(edited).size).toBe(3);
  expect(edited[0]).toMatch(new RegExp(`^${commit}\\+\\w{12}$`));
  expect(await revision({ 'a.txt': 'a', 'b.bin': Buffer.from([0, 1]) })).toBe(commit);
});

test('loading a suite puts each question to git once', async () => {
  const suite = { name: 'n', cases: 'cases.jsonl', systems: { s: { type: 'module', file: 'app/s.mjs' } } };
  const dir = folderWith({
    'suite/docket.yaml': suite,
    'suite/cases.jsonl': [{ id: 'a', input: 'q', must_include: 'q' }],
    'suite/app/s.mjs': '',
  });
  const git = (...args) =>
    String(execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], { cwd: dir })).trim();
  for (const args of [
    ['init', '-q'],
    ['add', '.'],
    ['commit', '-qm', 'first'],
  ])
    git(...args);
  const spawn = jest.spyOn(childProcess, 'spawn');
  const { pins, system_code } = await loadSuite(join(dir, 'suite'));
  const asked = spawn.mock.calls.map(([, args]) => args[3]);
  spawn.mockRestore();
  expect(asked).toEqual(['rev-parse', 'diff-index']);
  expect([pins.revision, system_code.s.revision]).toEqual(Array(2).fill(git('rev-parse', 'HEAD')));
});
