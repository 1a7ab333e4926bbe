import type { ChangeKind } from '../model/case';
import { readRecords } from '../store/records';
import type { StoredRun } from '../store/runs';
import type { Db } from '../store/store';
import { editsSince, failedIn, hashesOfRun, runsOfOtherVersions, sinceRelease } from './history';

export interface Exposure {
  cases: number;
  seen: number;
  share: number;
  /** Whoever saw most comes first. */
  by: { name: string; cases: number }[];
}

export interface UnexplainedEdit {
  id: string;
  change: ChangeKind;
  failed_before: boolean;
}

export interface SetStatus {
  /** `null` when the run has no held-out case. */
  held_out: Exposure | null;
  /** Those of cases that failed before come first. */
  unexplained_edits: UnexplainedEdit[];
  /** More than are listed, when a plan could not carry them all. */
  unexplained_total: number;
}

/** Who has seen which of these cases, in any run of the suite and whatever was edited since. */
export async function readLooks(db: Db, suite: string, ids: Set<string>): Promise<Map<string, Set<string>>> {
  const byName = new Map<string, Set<string>>();
  for (const { by, case_id } of await readRecords(db, { suite }, ['look'])) {
    if (ids.has(case_id)) byName.set(by.name, (byName.get(by.name) ?? new Set<string>()).add(case_id));
  }
  return byName;
}

export const seenIn = (looks: Map<string, Set<string>>) => new Set([...looks.values()].flatMap((ids) => [...ids]));

export async function readExposure(db: Db | undefined, suite: string, heldOut: Set<string>): Promise<Exposure | null> {
  if (heldOut.size === 0) return null;
  const looks = db ? await readLooks(db, suite, heldOut) : new Map<string, Set<string>>();
  const seen = seenIn(looks).size;
  const by = [...looks].map(([name, ids]) => ({ name, cases: ids.size })).sort((a, b) => b.cases - a.cases);
  return { cases: heldOut.size, seen, share: seen / heldOut.size, by };
}

export function withFailures<One extends { id: string }>(edits: One[], failed: Set<string>) {
  return edits
    .map((edit) => ({ ...edit, failed_before: failed.has(edit.id) }))
    .sort((a, b) => Number(b.failed_before) - Number(a.failed_before));
}

async function readUnexplained(db: Db, run: StoredRun): Promise<UnexplainedEdit[]> {
  const { plan } = run;
  if (plan.changelog?.unrecorded_total === 0) return [];
  const earlier = await runsOfOtherVersions(db, plan, run.number);
  if (plan.changelog) return withFailures(plan.changelog.unrecorded, await failedIn(db, earlier));

  const unsettled = await sinceRelease(db, earlier, plan.suite.name, run.number);
  if (unsettled.length === 0) return [];
  const isWhole = plan.dataset.cases === plan.dataset.total_cases;
  const edits = await editsSince(db, unsettled, await hashesOfRun(db, run), isWhole);
  if (edits.length === 0) return [];
  return withFailures(
    edits.map(({ id, changes }) => ({ id, change: changes[0] })),
    await failedIn(db, earlier),
  );
}

/** What a release report says of the set itself. It needs only the store. */
export async function readSetStatus(db: Db, run: StoredRun, heldOut: Set<string>): Promise<SetStatus> {
  const unexplained_edits = await readUnexplained(db, run);
  return {
    held_out: await readExposure(db, run.plan.suite.name, heldOut),
    unexplained_edits,
    unexplained_total: run.plan.changelog?.unrecorded_total ?? unexplained_edits.length,
  };
}
