import { sql } from 'kysely';
import { parseJson } from '../common/json';
import type { PlannedCase } from '../model/plan';
import { inChunks, textKey } from './encoding';
import type { StoredExperiment } from './runs';
import type { Db } from './store';
import type { Stored } from './tables';

/** Positions in a run's plan; `to` is left out. */
export interface Range {
  from: number;
  to: number;
}

const SAMPLES_PER_PAGE = 2000;
const CASES_PER_PAGE = 250;

/** Cuts a range, by default the whole run, into pieces that are quick to read and small in memory. */
export function* pagesOf(
  run: StoredExperiment,
  { from, to }: Range = { from: 0, to: run.plan.dataset.cases },
  atOnce = 1,
) {
  const perCase = run.planned / run.plan.dataset.cases;
  const size = atOnce * Math.min(CASES_PER_PAGE, Math.ceil(SAMPLES_PER_PAGE / perCase));
  for (let start = from; start < to; start += size) yield { from: start, to: Math.min(to, start + size) } as Range;
}

/** The rows of a run's cases, samples or grades in a range. */
export const inRange = (run: StoredExperiment, { from, to }: Range) =>
  sql<boolean>`"run" = ${run.number} and "position" >= ${from} and "position" < ${to}`;

export function readCaseRows(db: Db, run: StoredExperiment, range: Range): Promise<Stored[]> {
  return db.selectFrom('cases').select(['hash', 'body']).where(inRange(run, range)).orderBy('position').execute();
}

export const decodeCase = ({ body }: Pick<Stored, 'body'>) => parseJson<PlannedCase>(body);

export async function readCases(db: Db, run: StoredExperiment, range: Range): Promise<PlannedCase[]> {
  return (await readCaseRows(db, run, range)).map(decodeCase);
}

export async function* allCases(db: Db, run: StoredExperiment): AsyncGenerator<PlannedCase> {
  for (const page of pagesOf(run)) yield* await readCases(db, run, page);
}

export async function findCase(db: Db, run: StoredExperiment, id: string): Promise<PlannedCase | undefined> {
  const query = db.selectFrom('cases').select('body').where('run', '=', run.number).where('id', '=', textKey(id));
  const row = await query.executeTakeFirst();
  return row && decodeCase(row);
}

/** Those of these ids that the run has, in its order. */
export async function findCases(db: Db, run: StoredExperiment, ids: string[]): Promise<PlannedCase[]> {
  const found: PlannedCase[] = [];
  for (const keys of inChunks(ids.map(textKey))) {
    const query = db.selectFrom('cases').select('body').where('run', '=', run.number).where('id', 'in', keys);
    found.push(...(await query.execute()).map(decodeCase));
  }
  return found.sort((a, b) => a.position - b.position);
}

export const rangeOf = ({ position }: { position: number }): Range => ({ from: position, to: position + 1 });
