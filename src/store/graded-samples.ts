import { groupBy } from '../common/collections';
import type { Range } from './cases';
import { inRange } from './cases';
import type { GradeHead } from './grades';
import type { StoredExperiment } from './runs';
import { readSampleRows, type SampleHead, slotOf } from './samples';
import type { Db } from './store';
import type { Stored } from './tables';

export interface GradedSample {
  sample: SampleHead & Stored;
  /** Every grading, in order. */
  grades: (GradeHead & Stored)[];
}

export const retryOf = (row: SampleHead | GradeHead) => `${slotOf(row)}/${row.retry}`;

/** The stored text of these samples of a range, in the order given, each with that of its grades. */
export async function* readGradedSamples(
  db: Db,
  run: StoredExperiment,
  range: Range,
  heads: SampleHead[],
): AsyncGenerator<GradedSample> {
  const rows = await db.selectFrom('grades').selectAll().where(inRange(run, range)).execute();
  rows.sort((a, b) => a.grading - b.grading);
  const grades = groupBy(rows, retryOf);
  for await (const sample of readSampleRows(db, run, heads))
    yield { sample, grades: grades.get(retryOf(sample)) ?? [] };
}
