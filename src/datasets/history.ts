import { byGravity, type Edit, editOf, type HashedSet, hashesOf } from '../cases/changes';
import { fingerprint } from '../common/hash';
import { underBlindVote } from '../decisions/blind-guard';
import type { Pins } from '../model/experiment';
import { allCases } from '../store/cases';
import { lastDecision } from '../store/decisions';
import { readRecords } from '../store/records';
import { readResults } from '../store/results';
import { listRuns, type StoredExperiment, type StoredRun } from '../store/runs';
import type { Db } from '../store/store';
import { pinName } from '../suite/pins';
import type { SuiteConfig } from '../suite/schema';

// What a suite's stored runs say about earlier versions of its set.

const RUNS_SEARCHED = 200;
const RUNS_READ = 20;

export interface SetPins {
  suite: SuiteConfig;
  pins: Pins;
}

/** The set version with the fixtures, which it leaves out. */
function setKey({ suite, pins }: SetPins): string {
  const dir = suite.fixtures && pinName(`${suite.fixtures.dir}/`).replace(/^\.\/$/, '');
  return fingerprint([
    pins.cases,
    Object.entries(pins.files)
      .filter(([name]) => dir !== undefined && name.startsWith(dir))
      .sort(),
  ]);
}

/** The suite's latest runs of other versions of the set, newest first. */
export async function runsOfOtherVersions(db: Db, now: SetPins, before?: number): Promise<StoredRun[]> {
  const key = setKey(now);
  const runs = await listRuns(db, { suite: now.suite.name, before, limit: RUNS_SEARCHED });
  return runs.filter(({ plan }) => setKey(plan) !== key).slice(0, RUNS_READ);
}

export async function hashesOfRun(db: Db, run: StoredRun): Promise<HashedSet> {
  const set: HashedSet = new Map();
  for await (const planned of allCases(db, run)) set.set(planned.case.id, hashesOf(planned));
  return set;
}

/** The ids of the cases that a candidate failed in one of these runs, but for those under an open blind vote. */
export async function failedIn(db: Db, runs: StoredRun[]): Promise<Set<string>> {
  const failed = new Set<string>();
  for (const run of runs) {
    const decision = await lastDecision(db, run);
    const results = decision && (await readResults(db, run, decision.number));
    const withheld = await underBlindVote(db, run);
    for await (const { id, candidate } of results?.cases() ?? [])
      if (candidate.outcome === 'fail' && !withheld.has(id)) failed.add(id);
  }
  return failed;
}

/** The ids of the cases that regressed in a run, but for those that proved unstable. */
export async function regressedIn(db: Db, run: StoredRun): Promise<string[]> {
  const head = await lastDecision(db, run);
  const results = head && (await readResults(db, run, head.number));
  const ids: string[] = [];
  for await (const { id, flip, confirmation } of results?.cases() ?? [])
    if (flip === 'regressed' && confirmation !== 'unstable') ids.push(id);
  return ids;
}

/** After `resume --allow-changes` a run holds answers of other versions than its plan names. */
export async function hasMixedVersions(db: Db, run: StoredExperiment): Promise<boolean> {
  return (await readRecords(db, { run }, ['work_requested'])).some(({ changed_pins }) => changed_pins);
}

/** Runs before the last release are settled by it. */
export async function sinceRelease(db: Db, runs: StoredRun[], suite: string, before?: number): Promise<StoredRun[]> {
  const released = new Set((await readRecords(db, { suite }, ['release'])).map(({ run }) => run));
  const last = (await listRuns(db, { suite, before, limit: RUNS_SEARCHED })).find(({ id }) => released.has(id));
  return runs.filter(({ number }) => number >= (last?.number ?? 0));
}

/**
 * For a suite without a changelog: how the cases of these runs were edited since. A removal shows only when `now` is
 * the whole set, and an addition never does, since a run may hold only a tier.
 */
export async function editsSince(db: Db, runs: StoredRun[], now: HashedSet, isWhole: boolean): Promise<Edit[]> {
  const edits = new Map<string, Edit>();
  const readWhole = new Set<string>();
  for (const run of runs) {
    // Only a run of the whole set stands for others: one tier holds other cases from run to run.
    const key = setKey(run.plan);
    if (readWhole.has(key)) continue;
    if (run.plan.dataset.cases === run.plan.dataset.total_cases) readWhole.add(key);
    for (const [id, before] of await hashesOfRun(db, run)) {
      const edit = (isWhole || now.has(id)) && editOf(id, before, now.get(id) ?? null);
      if (edit) edits.set(id, edit);
    }
  }
  return [...edits.values()].sort(byGravity);
}
