import { lastDecision } from './decisions';
import { keepOnlyFileTexts } from './file-texts';
import { readRecords } from './records';
import { listExperiments, type StoredExperiment, type StoredRun } from './runs';
import type { Db } from './store';
import { readWorkState } from './work';

export interface PruneChoice {
  run: StoredExperiment;
  /** Why it stays although it is old. `null`: it may go. */
  needed: string | null;
}

async function ownNeed(db: Db, run: StoredExperiment): Promise<string | null> {
  const records = await readRecords(db, { run }, ['release', 'waiver', 'quarantine']);
  // What the suite file lists is recorded with every run, and holds for no other.
  const record = records.find((one) => one.kind === 'release' || one.owner.identity !== 'suite');
  if (record) return record.kind === 'release' ? 'it was released' : `a ${record.kind} was given on it`;
  if ((await readWorkState(db, run)).open) return 'it is working';
  return (await lastDecision(db, run))?.decision === 'awaiting_review' ? 'it waits for people' : null;
}

/** The runs made before `before`, newest first, each with what needs it. */
export async function oldRuns(db: Db, before: Date, suite?: string): Promise<PruneChoice[]> {
  const reusedBy = new Map<string, string>();
  const choices: PruneChoice[] = [];
  const runs = await listExperiments(db, { limit: Number.MAX_SAFE_INTEGER });
  for (const run of runs) {
    const old = new Date(run.plan.created_at) < before && (suite === undefined || run.plan.suite.name === suite);
    const reuser = reusedBy.get(run.id);
    // The newest run holds the place from which runs are numbered, and records are ordered by those numbers.
    const place = run === runs[0] ? 'it is the newest run' : null;
    const needed = old ? ((await ownNeed(db, run)) ?? (reuser ? `run ${reuser} reuses its samples` : place)) : null;
    if (old) choices.push({ run, needed });
    if (old && !needed) continue;
    for (const system of Object.values(run.plan.systems)) if (system?.reuses) reusedBy.set(system.reuses.run, run.id);
  }
  return choices;
}

/** Its reviews, labels, looks and blocks stay: later runs have read them. */
export async function deleteRun(tx: Db, { number }: StoredExperiment): Promise<void> {
  for (const table of [
    'cases',
    'samples',
    'journal',
    'grades',
    'judge_calls',
    'decisions',
    'pages',
    'spans',
    'batch_jobs',
    'batch_lines',
  ] as const) {
    await tx.deleteFrom(table).where('run', '=', number).execute();
  }
  await tx
    .deleteFrom('records')
    .where('run', '=', number)
    .where('kind', 'in', ['work_requested', 'work_ended', 'cancellation'])
    .execute();
  await tx.deleteFrom('runs').where('number', '=', number).execute();
}

/** Tries share a file's text, also across suites, so it goes with the last try that has the file. */
export async function deleteUnusedFileTexts(tx: Db): Promise<void> {
  const tries = (await listExperiments(tx, { purpose: 'try', limit: Number.MAX_SAFE_INTEGER })) as StoredRun[];
  const hashesOf = ({ plan }: StoredRun) =>
    [plan.tried?.suite_file.hash ?? [], ...Object.values(plan.pins.files)].flat();
  await keepOnlyFileTexts(tx, tries.flatMap(hashesOf));
}
