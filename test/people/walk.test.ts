import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createColors } from 'picocolors';
import { label } from '../../src/app/people/label';
import { markDifference } from '../../src/cli/walk/difference';
import { readRecords } from '../../src/store/records';
import { CLI, project, until } from '../support/docket';
import { writeFiles } from '../support/folders';
import { fairJudge, modelAt } from '../support/measuring';
import { as, decided, recordedSuite, workspaceOf } from '../support/people';
import { startProvider } from '../support/provider';

const IN_A_PTY = 'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))';
const KEYS_SHOWN = /(\? help|q finish)\s*$/;

const CASES = [
  { id: 'reworded', old: 'It takes five business days, yes.', new: 'It takes five working days.' },
  { id: 'odd\u001b[2J', new: 'no \u001b]0;title\u0007\u202e 4111 1111 1111 1111' },
  { id: 'hidden', split: 'held_out', input: 'A held-out question', new: 'A held-out answer' },
  { id: 'blind', slice: 'blind', new: 'yes, whatever' },
  { id: 'vital', critical: true },
];

const folder = project();
const workspace = workspaceOf(folder);
let judge;
let child;
let written = '';

async function recorded(...kinds) {
  const { store, run } = await workspace.run('r');
  return readRecords(store.db, { run }, kinds);
}

/** Types, and gives what is printed up to the next prompt. */
async function press(keys, prompt = KEYS_SHOWN) {
  const from = written.length;
  child.stdin.write(keys);
  await until(() => prompt.test(written.slice(from)), 20_000);
  return written.slice(from).replaceAll('\r', '');
}

beforeAll(async () => {
  judge = await startProvider(fairJudge);
  const graders = {
    right: { type: 'contains' },
    kind: { type: 'judge', rubric: 'It is kind.', where: { critical: true } },
    tone: { type: 'human', where: { slice: 'blind' } },
  };
  const reviewers = [{ where: { slice: 'blind' }, blind: true }];
  const gate = { block_if: [], review: ['regressions', 'critical_judged'], reviewers };
  writeFiles(folder.dir, recordedSuite(CASES, { judge: modelAt(judge, 'judge'), graders, gate }));
  await folder.docket('run', '--id', 'r');
  await label(workspace, 'r', { ...as('First'), cases: ['blind'], grader: 'tone', verdict: 'fail', note: 'Curt.' });

  const env = { ...process.env, NO_COLOR: '1', TERM: 'xterm' };
  child = spawn('python3', ['-c', IN_A_PTY, process.execPath, CLI, 'review', 'r'], { cwd: folder.dir, env });
  child.stdout.setEncoding('utf8').on('data', (text) => {
    written += text;
  });
  await until(() => written.includes('Your name'));
});

afterAll(() => {
  child.kill();
  return judge.close();
});

test("it starts with the critical case and the judge's reason, and one key confirms the verdict", async () => {
  expect(await press('Walker\r')).toMatch(
    /1 of 5.*as Walker.*vital.*critical.*About vital.*kind \(judge\): It is a pass/s,
  );
  const next = await press('p');
  expect(next).toContain('Saved: kind: pass for the candidate by Walker');
  expect(next).toMatch(/2 of 5, 4 open.*reference │ yes.*\[-business-\].*\{\+working\+\}.*fail +right: /s);
});

test('a cause and a note go with the answer, and pasted keys answer nothing', async () => {
  await press('7');
  await press('n', /Note: /);
  expect(await press('a fair rewording\r')).toContain('cause: grader wrong; note: a fair rewording');
  expect(await recorded('review')).toEqual([]);
  const next = await press('a');
  expect(next).toContain('no \\u001b]0;title\\u0007\\u202e [card-number]');
  for (const control of ['\u001b', '\u0007', '\u202e']) expect(next).not.toContain(control);

  child.stdin.write('aaa');
  await new Promise((resolve) => setTimeout(resolve, 300));
  await press('?');
  expect(await recorded('review')).toMatchObject([
    { case_id: 'reworded', answer: 'accept', cause: 'grader wrong', note: 'a fair rewording' },
  ]);
});

test('a rejection can be gone back to, undone and left for later', async () => {
  await press('r');
  expect(await press('\u001b[D')).toMatch(/3 of 5.*Saved: rejected by Walker/s);
  expect(await press('u')).toMatch(/3 of 5, 3 open.*needs reading/s);
  expect(await press('s')).toMatch(/4 of 5.*hidden/s);
});

test('a held-out case cannot be accepted or seen until it is asked for, on record', async () => {
  expect(written.split('\n').at(-2)).not.toContain('accept');
  expect(written).not.toContain('A held-out');
  expect(await recorded('look')).toEqual([]);
  expect(await press('v')).toMatch(/A held-out question.*answer/s);
  expect(await recorded('look')).toMatchObject([{ case_id: 'hidden', by: { name: 'Walker' } }]);
});

test("a blind verdict hides the other person's, and a failure that it makes comes next", async () => {
  const card = await press('a');
  expect(card).toContain('First answered');
  expect(card).not.toMatch(/Curt|tone: fail/);
  expect(await press('f')).toMatch(/6 of 6.*tone: fail for the candidate by First/s);
  expect(await press('a')).toContain('You skipped 1');
});

test('leaving seals the decision', async () => {
  expect(await press('s')).toContain('3 of 6');
  expect(await press('a')).toContain('Nothing more waits for you');
  const ended = once(child, 'close');
  await press('q', /PASS {2}run r/);
  expect((await ended)[0]).toBe(0);
  expect((await decided(workspace, 'r')).decision).toBe('pass');
});

test('a difference deep in a long text stays in view, and unlike texts get no marks', () => {
  const plain = createColors(false);
  const words = Array.from({ length: 2000 }, (_, at) => `w${at}`).join(' ');
  const { candidate } = markDifference(`${words} old`, `${words} new`, plain);
  expect(candidate).toMatch(/^w0 .{100,400}\{\+new\+\}$/);
  expect(markDifference('quite so', 'not at all', plain)).toEqual({ baseline: 'quite so', candidate: 'not at all' });
});
