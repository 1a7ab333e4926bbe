import { join } from 'node:path';
import { caseWriter } from '../support/case-writer';
import { projectIn, ROOT } from '../support/docket';
import { folderWith, writeFiles } from '../support/folders';
import { fairJudge, labelled, modelAt } from '../support/measuring';
import { startProvider } from '../support/provider';
import { SUITE } from './consumer';

const { Docket, InputError, InterruptedError, NotFoundError, NotReleasedError } = require(join(ROOT, 'dist/index.js'));

const cwd = folderWith(SUITE);
const docket = new Docket({ cwd });
const seen = [];
let first;

beforeAll(async () => {
  first = await docket.run({ id: 'one', onProgress: ({ run }) => seen.push(run) });
}, 120_000);
afterAll(() => docket.close());

test('a run gives the report that the command prints', async () => {
  expect(first).toMatchObject({ run: 'one', decision: 'awaiting_review' });
  expect(seen).toContain('one');
  expect(JSON.parse(JSON.stringify(first))).toEqual((await projectIn(cwd).docket('report', 'one', '--json')).json);
  expect(await docket.waiting('one')).toMatchObject([{ case: 'b' }]);
  expect((await docket.show('one', 'b')).samples.map(({ output }) => output)).toEqual(['B', 'b']);
  let text = '';
  for await (const piece of docket.formatReport('one', 'text')) text += piece;
  expect(text).toContain('regressed');
});

test.each([
  ['a misspelt answer', () => docket.review('one', { as: 'Ana', cases: ['b'], answer: 'rejekt' }), 'review.answer'],
  ['no name', () => docket.review('one', { cases: ['b'], answer: 'accept' }), 'review.as'],
  ['a claimed sign-in', () => docket.review('one', { as: 'A', cases: ['b'], answer: 'accept', by: {} }), '"by"'],
  ['a misspelt verdict', () => docket.label('one', { as: 'A', cases: ['b'], grader: 'same', verdict: 1 }), 'verdict'],
  ['an unknown option', () => docket.run({ budget: 5 }), '"budget"'],
  ['a misspelt budget of noise', () => docket.noise({ budget: 5 }), '"budget"'],
  ['a misspelt dry run of generate', () => docket.cases.generate({ likeCases: true, dry_run: true }), '"dry_run"'],
  ['a misspelt dry run of probe', () => docket.cases.probe({ dryrun: true }), '"dryrun"'],
  ['a misspelt limit of minimize', () => docket.cases.minimize('b', { maxCalls: 3 }), '"maxCalls"'],
  ['a calibration without labels', () => docket.calibrate('same', { label: 'labels.csv' }), 'calibrate.labels'],
  ['an unknown role', () => docket.tokens.create('Ana', { role: 'root' }), 'viewer, auditor, reviewer, admin'],
])('%s is refused, and nothing is stored', async (_, call, message) => {
  const error = await call().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(message);
  expect(await docket.runs()).toMatchObject([{ run: 'one', stale: null }]);
});

test('people answer, withdraw and waive, and only a pass is released', async () => {
  await expect(docket.release('one')).rejects.toBeInstanceOf(NotReleasedError);
  const { records, report } = await docket.review('one', { as: 'Ana', cases: ['b'], answer: 'reject' });
  expect([report.decision, report.stale, records[0].by]).toEqual([
    'blocked',
    null,
    { name: 'Ana', identity: 'stated' },
  ]);
  expect((await docket.withdraw('one', { as: 'Ana', record: records[0].hash })).report.decision).toBe(
    'awaiting_review',
  );
  const terms = { owner: 'Bo', cases: ['b'], expires: '2999-01-01', impact: 'small', controls: 'none' };
  expect((await docket.waive('one', terms)).report.decision).toBe('pass');
  expect((await docket.waivers('one')).waivers).toMatchObject([{ case: 'b', owner: 'Bo' }]);
  expect(await docket.release('one', { as: 'Bo' })).toMatchObject({ run: 'one', replaces: null });

  await docket.audit.export('one', { out: 'evidence' });
  expect((await docket.audit.verify('evidence')).ok).toBe(true);
  expect((await docket.audit.decisions('one')).decisions.map(({ decision }) => decision)).toEqual([
    'awaiting_review',
    'blocked',
    'awaiting_review',
    'pass',
  ]);
});

test('a resume asks errors again only with retryErrors', async () => {
  const mended = join(folderWith(), 'mended');
  const source = `export default (input) => (require('node:fs').statSync(${JSON.stringify(mended)}), input.toUpperCase());`;
  const flaky = new Docket({ cwd: folderWith({ ...SUITE, 'new.ts': source }) });
  try {
    const { run, decision } = await flaky.run();
    writeFiles(join(mended, '..'), { mended: '' });
    const decisions = [
      decision,
      (await flaky.resume(run)).decision,
      (await flaky.resume(run, { retryErrors: true })).decision,
    ];
    expect(decisions).toEqual(['inconclusive', 'inconclusive', 'pass']);
  } finally {
    await flaky.close();
  }
});

test('a later run loads the edited system, stops on its signal, and is resumed', async () => {
  writeFiles(cwd, { 'new.ts': SUITE['old.ts'] });
  await expect(docket.run({ id: 'two', signal: AbortSignal.abort() })).rejects.toBeInstanceOf(InterruptedError);
  expect((await docket.resume('two')).paired).toMatchObject({ both_pass: 3 });
  expect((await docket.compare('one', 'two')).paired).toMatchObject({ fixed: 1, regressed: 0 });
  expect((await docket.regrade('two', { id: 'three' })).regrades).toBe('two');
  expect((await docket.cancel('three')).decision).toBe('inconclusive');
  await expect(docket.show('two', 'z')).rejects.toBeInstanceOf(NotFoundError);
});

test('it ranks systems, measures a judge, and proposes cases from logs and documents', async () => {
  const provider = await startProvider(fairJudge);
  const suite = 'judged';
  writeFiles(cwd, {
    'judged/docket.yaml': {
      name: suite,
      cases: 'cases.jsonl',
      systems: { bad: { type: 'recorded', file: 'bad.jsonl' }, fine: { type: 'recorded', file: 'fine.jsonl' } },
      judge: modelAt(provider, 'judge'),
      graders: { tone: { type: 'judge', rubric: 'It is polite.' } },
    },
    'judged/cases.jsonl': [{ id: 'a', input: 'q' }],
    'judged/bad.jsonl': [{ id: 'a', output: 'bad' }],
    'judged/fine.jsonl': [{ id: 'a', output: 'fine' }],
    'judged/refunds.md': 'We refund an annual plan in full within 14 days.',
    'labels.jsonl': labelled(2),
    'log.jsonl': [{ input: 'Where is my parcel?' }],
  });
  try {
    expect((await docket.rank({ suite, id: 'ranked' })).systems).toMatchObject([{ name: 'fine' }, { name: 'bad' }]);
    expect(await docket.runs({ kind: 'rank' })).toMatchObject([{ run: 'ranked' }]);
    const { confusion } = await docket.calibrate('tone', { suite, labels: 'labels.jsonl' });
    expect(confusion).toEqual({ caught: 2, missed: 0, false_alarms: 0, agreed_passes: 2 });
    provider.script = caseWriter;
    await docket.cases.generate({ suite, from: ['judged/refunds.md'], count: 1 });
    await docket.cases.intake({ suite, files: ['log.jsonl'], edits: { must_include: 'parcel' } });
    const { stdout } = await projectIn(cwd).docket('cases', 'pending', '--suite', suite);
    expect(stdout).toContain('Where is my parcel?');
    expect(stdout).toMatch(/gen-\w+/);
  } finally {
    await provider.close();
  }
});

test('it checks a suite, changes its cases, serves, and stops', async () => {
  expect((await docket.check()).dataset.cases).toBe(3);
  expect(await docket.cases.split({ as: 'Ana', heldOut: 0 })).toMatchObject({ splits: [{ split: 'dev', cases: 3 }] });
  const { url } = await docket.serve({ port: 0 });
  const { token } = await docket.tokens.create('Vi');
  const ask = () => fetch(`${url}/api/me`, { headers: { authorization: `Bearer ${token}` } });
  expect(await (await ask()).json()).toEqual({ name: 'Vi', identity: 'token', role: 'viewer' });
  await docket.close();
  await expect(ask()).rejects.toThrow('fetch failed');
  expect([await docket.stop(), await docket.stop()]).toEqual([true, false]);
});
