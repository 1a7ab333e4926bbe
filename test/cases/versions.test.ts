import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { splitCases } from '../../src/app/cases/splits';
import { caseStatus } from '../../src/app/cases/status';
import { caseLog, diffCases, recordCases } from '../../src/app/cases/versions';
import { makePlan } from '../../src/app/runs/planning/plan-run';
import { createRun } from '../../src/store/runs';
import { loadSuite } from '../../src/suite/load';
import { calledSystems } from '../../src/suite/planned-systems';
import { ANA, casesOf, setIn } from '../support/case-sets';

const record = ({ workspace }, reason, ids) => recordCases(workspace, undefined, { by: ANA, reason, ids });
const diff = async ({ workspace }, ...versions) =>
  (await diffCases(workspace, undefined, ...versions)).edits.map(
    ({ id, changes, reason }) => `${id} ${changes} ${reason}`,
  );

async function recorded(count) {
  const set = setIn({ 'cases.jsonl': casesOf(count) });
  return { ...set, first: await record(set, 'First.') };
}

test('tells each kind of edit, and keeps a reason for each', async () => {
  const set = await recorded(5);
  const [, label, input, slice, same, added] = casesOf(6);
  set.write({
    'cases.jsonl': [
      added,
      same,
      { ...slice, slice: 'edge' },
      { ...input, input: 'new' },
      { ...label, critical: 'yes' },
    ],
  });
  const edits = ['c0 removed', 'c1 label_changed', 'c2 input_rewritten', 'c3 metadata_changed', 'c5 added'];
  expect(await diff(set)).toEqual(edits.map((edit) => `${edit} null`));

  expect(await record(set, 'Policy.', ['c1'])).toMatchObject({ unexplained: 4 });
  await expect(record(set, 'Again.', ['c1'])).rejects.toThrow('no edit to explain');
  await expect(record(set, ' ')).rejects.toThrow('needs a reason');
  const last = await record(set, 'Tidied.');
  expect(await diff(set)).toEqual([]);
  const explained = edits.map((edit) => `${edit} ${edit.startsWith('c1') ? 'Policy.' : 'Tidied.'}`);
  expect(await diff(set, set.first.version.slice(0, 12), last.version)).toEqual(explained);
  expect(await diff(set, '1', '2')).toEqual(['c1 label_changed Policy.']);
  expect((await caseLog(set.workspace, undefined, 'c1')).map(({ reason, author }) => [reason, author])).toEqual([
    ['Policy.', 'Ana'],
    ['First.', 'Ana'],
  ]);
  await expect(diff(set, 'nonsense')).rejects.toThrow('There is no version');
  await expect(diff(set, undefined, '2')).rejects.toThrow('Name the version to compare from');
  expect(await diff(set, undefined, last.version)).toEqual([]);
});

test('without a changelog, an edit shows whichever part of the set a run held', async () => {
  const set = setIn({ 'cases.jsonl': casesOf(3) });
  const suite = await loadSuite(set.cwd, { revision: '' });
  for (const one of suite.cases.slice(0, 2)) {
    const plan = makePlan(set.workspace, suite, [one], { tier: 'pr', systems: calledSystems(suite) });
    const planned = { ...one, position: 0, planned: { baseline: 0, candidate: 1 } };
    await createRun(await set.workspace.store(), plan, [planned]);
  }
  set.write({ 'cases.jsonl': casesOf(3, () => ({ must_include: 'easier' })) });
  expect((await diff(set)).sort()).toEqual(['c0 label_changed null', 'c1 label_changed null']);
  await set.workspace.close();
});

test('the changelog holds no content, and a damaged entry is refused', async () => {
  const set = await recorded(2);
  const entry = join('case-changelog', readdirSync(join(set.cwd, 'case-changelog'))[0]);
  expect(set.text(entry)).not.toContain('question');
  set.write({ [entry]: `${set.text(entry)}{"id":"c0"}\n` });
  await expect(set.cases()).rejects.toThrow(/changes:4: this changelog entry is damaged/);
});

test('entries of two branches merge', async () => {
  const ours = await recorded(2);
  const theirs = setIn({});
  cpSync(ours.cwd, theirs.cwd, { recursive: true });
  const edited = (...ids) => ({ 'cases.jsonl': casesOf(2, (n) => (ids.includes(n) ? { must_include: 'no' } : {})) });
  ours.write(edited(0));
  theirs.write(edited(1));
  await record(ours, 'Ours.');
  await record(theirs, 'Theirs.');
  cpSync(join(theirs.cwd, 'case-changelog'), join(ours.cwd, 'case-changelog'), { recursive: true });
  ours.write(edited(0, 1));
  expect(await diff(ours)).toEqual([]);
  expect(await diff(ours, '1')).toEqual(['c0 label_changed Ours.', 'c1 label_changed Theirs.']);
});

test('assigning splits explains no other edit of the same case', async () => {
  const set = await recorded(1);
  set.write({ 'cases.jsonl': casesOf(1, () => ({ must_include: 'easier' })) });
  await splitCases(set.workspace, undefined, { by: ANA });
  expect(await diff(set)).toEqual(['c0 label_changed null']);
  expect(await diff(set, '1')).toEqual(['c0 label_changed,split_changed null']);
  await record(set, 'Easier.');
  expect(await diff(set, '1')).toEqual(['c0 label_changed,split_changed Easier.']);
});

test('a later move does not take the place of the reason for an edit', async () => {
  const set = await recorded(1);
  set.write({ 'cases.jsonl': casesOf(2, (n) => (n ? {} : { must_include: 'no' })) });
  await record(set, 'Policy.');
  await splitCases(set.workspace, undefined, { by: ANA });
  expect(await diff(set, '1')).toEqual(['c0 label_changed,split_changed Policy.', 'c1 added Policy.']);
});

test('a slice typed in another way gives the same version as the clean file', async () => {
  const versionOf = async (...slices) =>
    (await caseStatus(setIn({ 'cases.jsonl': casesOf(4, (n) => ({ slice: slices[n] })) }).workspace)).version;
  const clean = await versionOf('edge', 'edge', 'edge', 'EU');
  expect(await versionOf('Edge', 'edge.', 'edge', 'EU')).toBe(clean);
  expect(await versionOf('edge', 'ｅｄｇｅ', 'edge', 'EU')).toBe(clean);
  expect(await versionOf('edge', 'edges', 'edge', 'EU')).not.toBe(clean);
});
