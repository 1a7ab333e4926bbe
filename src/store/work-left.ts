import { type SelectQueryBuilder, sql } from 'kysely';
import { ROLES } from '../model/role';
import { readCounters, type StoredRun } from './runs';
import type { Db } from './store';
import type { RowStatus, Tables } from './tables';

const sameSlot = (a: string, b: string) =>
  sql.raw<boolean>(
    ['run', 'position', 'role', 'repeat'].map((column) => `${a}.${column} = ${b}.${column}`).join(' and '),
  );

/** The last round of each sample, where that errored. */
function erroredSamples(db: Db, run: StoredRun) {
  const later = db.selectFrom('samples as later').select('later.round').where(sameSlot('later', 'samples'));
  return db
    .selectFrom('samples')
    .where('run', '=', run.number)
    .where('status', '!=', 'done')
    .where(({ not, exists }) => not(exists(later.where(sql<boolean>`later.round > samples.round`))));
}

/** Whether going on with the run would call a system or a grader. */
export async function hasWorkLeft(db: Db, run: StoredRun, retryErrors: boolean): Promise<boolean> {
  if ((await readCounters(db, run)).graded < run.planned) return true;
  const due: RowStatus[] = retryErrors ? ['halted', 'errored'] : ['halted'];
  const called = ROLES.filter((role) => !run.plan.systems[role]?.reuses);

  const grade = db.selectFrom('grades').select('grades.round').where(sameSlot('grades', 'samples'));
  const regraded = db.selectFrom('grades as later').select('later.round').where(sameSlot('later', 'grades'));
  const queries: SelectQueryBuilder<Tables, never, unknown>[] = [
    ...called.map((role) =>
      erroredSamples(db, run).where('role', '=', role).where('status', 'in', due).select('round'),
    ),
    db
      .selectFrom('samples')
      .where('run', '=', run.number)
      .where('round', '>', 0)
      .where(({ not, exists }) => not(exists(grade.where(sql<boolean>`grades.round = samples.round`))))
      .select('round'),
    db
      .selectFrom('grades')
      .where('run', '=', run.number)
      .where('status', 'in', due)
      .where(({ not, exists }) => not(exists(regraded.where(sql<boolean>`later.grading > grades.grading`))))
      .select('round'),
  ];
  for (const query of queries) if (await query.limit(1).executeTakeFirst()) return true;
  return false;
}
