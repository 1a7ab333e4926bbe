import { changelogDir, type Entry, type EntryHead, numberOf, readChangelog, replay, upTo } from '../../cases/changelog';
import { diffSets, type Edit, editOf, type HashedSet, hashSet } from '../../cases/changes';
import { InputError } from '../../common/errors';
import { shortHash } from '../../common/words';
import { hashesOfRun } from '../../datasets/history';
import { quoted } from '../../files/problems';
import { shownPath } from '../../files/text';
import type { ChangeKind } from '../../model/case';
import { readPerson } from '../../review/fields';
import { listRuns, type StoredRun } from '../../store/runs';
import { readSuiteConfig } from '../../suite/load';
import { LATEST, NotFoundError, type Workspace } from '../workspace';
import {
  type CaseSet,
  changeCaseSet,
  type Explanation,
  explain,
  markFailures,
  openCaseSet,
  startChangelog,
  unexplainedEdits,
} from './set';

/** Today's case files, and the last version in the changelog. */
const [FILES, RECORDED] = ['files', 'recorded'];
const SHORTEST_VERSION = 6;

export interface DescribedEdit {
  id: string;
  changes: ChangeKind[];
  split: { from: string | null; to: string | null };
  failed_before: boolean;
  /** Both `null`: nobody has explained it. */
  reason: string | null;
  author: string | null;
}

interface Version {
  name: string;
  set: HashedSet;
  /** A run of a tier, which says nothing of the other cases. */
  isPart?: boolean;
}

async function runNamed(workspace: Workspace, suite: string, name: string): Promise<StoredRun | undefined> {
  const store = await workspace.existingStore();
  if (store && name === LATEST) return (await listRuns(store.db, { suite, limit: 1 }))[0];
  const byId = await workspace
    .run(name)
    .catch((error) => (error instanceof NotFoundError ? undefined : Promise.reject(error)));
  if (byId || !store || name.length < SHORTEST_VERSION) return byId?.run;
  const runs = (await listRuns(store.db, { suite, limit: 1000 })).filter(({ plan }) =>
    plan.pins.cases.startsWith(name),
  );
  return runs.sort((a, b) => b.plan.dataset.cases - a.plan.dataset.cases)[0];
}

function entryNamed(entries: Entry[], name: string): Entry | undefined {
  const isNumber = /^\d{1,5}$/.test(name);
  const named = entries.filter((entry) => entry.name === name || (isNumber && numberOf(entry.name) === Number(name)));
  if (named.length > 1)
    throw new InputError(`Name one of these entries in full: ${named.map((one) => one.name).join(', ')}.`);
  return named[0] ?? entries.findLast(({ version }) => name.length >= SHORTEST_VERSION && version?.startsWith(name));
}

const namesFiles = (suite: CaseSet['suite'], name: string) =>
  name === FILES || (name.length >= SHORTEST_VERSION && suite.pins.cases.startsWith(name));

async function versionNamed(workspace: Workspace, { suite, entries }: CaseSet, name: string): Promise<Version> {
  if (namesFiles(suite, name)) {
    return { name: `today's files (${shortHash(suite.pins.cases)})`, set: hashSet(suite.cases) };
  }
  if (name === RECORDED && entries.length > 0) return { name: 'the last recorded version', set: replay(entries) };
  const entry = entryNamed(entries, name);
  if (entry) return { name: `entry ${entry.name}`, set: replay(upTo(entries, entry)) };
  const run = await runNamed(workspace, suite.config.name, name);
  if (!run) {
    throw new NotFoundError(
      `There is no version ${quoted(name)}. Name an entry or a set version from \`docket cases log\`, a run, "${RECORDED}" or "${FILES}".`,
    );
  }
  const { cases, total_cases, version } = run.plan.dataset;
  const set = await hashesOfRun((await workspace.store()).db, run);
  return { name: `run ${run.id} (${shortHash(version)})`, set, isPart: cases < total_cases };
}

async function describe(workspace: Workspace, { suite, entries }: CaseSet, edits: Edit[], explained = true) {
  const byId = new Map(edits.map((edit) => [edit.id, edit]));
  // The reason for an edit's gravest change, once the changelog has caught up with the whole edit.
  const ofGravest = new Map<string, Entry>();
  const reasons = new Map<string, Entry | undefined>();
  for (const entry of explained ? entries : []) {
    for (const { id, changes, now } of entry.edits) {
      const edit = byId.get(id);
      if (!edit) continue;
      if (changes.includes(edit.changes[0])) ofGravest.set(id, entry);
      if (!editOf(id, now, edit.after)) reasons.set(id, ofGravest.get(id));
    }
  }
  return (await markFailures(workspace, suite, edits)).map(
    ({ id, changes, before, after, failed_before }): DescribedEdit => ({
      ...{ id, changes, failed_before },
      split: { from: before?.split ?? null, to: after?.split ?? null },
      reason: reasons.get(id)?.reason ?? null,
      author: reasons.get(id)?.author ?? null,
    }),
  );
}

/** What differs between two versions of the set. By default: what nobody has explained yet. */
export async function diffCases(workspace: Workspace, suite: string | undefined, from?: string, to = FILES) {
  const set = await openCaseSet(workspace, suite);
  const has_changelog = set.entries.length > 0;
  const after = await versionNamed(workspace, set, to);
  if (from === undefined) {
    if (!namesFiles(set.suite, to))
      throw new InputError(`Name the version to compare from: without it, \`to\` can only be "${FILES}".`);
    const edits = await describe(workspace, set, await unexplainedEdits(workspace, set), false);
    return { from: has_changelog ? 'the last recorded version' : 'stored runs', to: after.name, has_changelog, edits };
  }
  const before = await versionNamed(workspace, set, from);
  const edits = diffSets(before.set, after.set).filter(
    ({ changes: [change] }) => !(change === 'added' && before.isPart) && !(change === 'removed' && after.isPart),
  );
  return { from: before.name, to: after.name, has_changelog, edits: await describe(workspace, set, edits) };
}

export interface LoggedEntry extends EntryHead {
  name: string;
  edits: { id: string; changes: ChangeKind[] }[];
}

/** The changelog, newest first; with `id`, only what it says of that case. */
export async function caseLog(workspace: Workspace, suite: string | undefined, id?: string): Promise<LoggedEntry[]> {
  const entries = await readChangelog((await readSuiteConfig(suite, workspace)).path, workspace.cwd);
  return entries.toReversed().flatMap((entry) => {
    const edits = entry.edits.filter((edit) => id === undefined || edit.id === id);
    return edits.length > 0 ? { ...entry, edits: edits.map(({ id, changes }) => ({ id, changes })) } : [];
  });
}

/** Gives a reason for the unexplained edits of these cases; by default for all. */
export async function recordCases(
  workspace: Workspace,
  suite: string | undefined,
  said: Explanation & { ids?: string[] },
) {
  readPerson(said.by);
  if (said.reason.trim() === '') throw new InputError('A change to the cases needs a reason.');
  return changeCaseSet(workspace, suite, async (set) => {
    const open = await unexplainedEdits(workspace, set);
    const ids = new Set(said.ids);
    const known = new Set(open.map(({ id }) => id));
    const unedited = [...ids].filter((id) => !known.has(id));
    if (unedited.length > 0) {
      const advice =
        set.entries.length > 0 ? '`docket cases diff` lists those that have' : 'Start the changelog by naming no case';
      throw new InputError(`These cases have no edit to explain: ${unedited.map(quoted).join(', ')}. ${advice}.`);
    }
    const isPlainStart = set.entries.length === 0 && open.length === 0;
    const chosen = open.filter(({ id }) => ids.size === 0 || ids.has(id));
    const edits = isPlainStart ? diffSets(new Map(), hashSet(set.suite.cases)) : chosen;
    if (!isPlainStart) await startChangelog(workspace, set, said.by);
    const entry = edits.length > 0 ? await explain(workspace, set, edits, said) : undefined;
    return {
      changelog: shownPath(changelogDir(set.suite.path), workspace.cwd),
      entry: entry?.name ?? null,
      version: set.suite.pins.cases,
      edits: await describe(workspace, set, edits),
      unexplained: open.length - chosen.length,
    };
  });
}
