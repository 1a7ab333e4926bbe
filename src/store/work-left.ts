import { sql } from 'kysely';
import { inRange, pagesOf, type Range } from './cases';
import { readCounters, type StoredExperiment } from './runs';
import type { Db } from './store';
import type { RowStatus } from './tables';

/** These queries bring back no rows, so their pages can be wide. One over a whole large run would stop heartbeats. */
const PAGES_AT_ONCE = 20;

const sameSlot = (a: string, b: string) =>
  sql.raw<boolean>(
    ['run', 'position', 'system', 'round', 'repeat'].map((column) => `${a}.${column} = ${b}.${column}`).join(' and '),
  );

/** Samples whose last retry is due again, and retries that have no grade. */
function samplesLeft(db: Db, run: StoredExperiment, range: Range, due: RowStatus[]) {
  const called = Object.entries(run.plan.systems).flatMap(([key, one]) => (one?.reuses && !one.asked_again ? [] : key));
  const later = db.selectFrom('samples as later').select('later.retry').where(sameSlot('later', 'samples'));
  const grade = db.selectFrom('grades').select('grades.retry').where(sameSlot('grades', 'samples'));
  return db
    .selectFrom('samples')
    .where(inRange(run, range))
    .where('round', '=', 0)
    .where((is) =>
      is.or([
        is.and([
          is('status', 'in', due),
          is.or(called.map((system) => is('system', '=', system))),
          is.not(is.exists(later.where(sql<boolean>`later.retry > samples.retry`))),
        ]),
        is.and([is('retry', '>', 0), is.not(is.exists(grade.where(sql<boolean>`grades.retry = samples.retry`)))]),
      ]),
    )
    .select('retry');
}

/** Last gradings that are due again. */
function gradesLeft(db: Db, run: StoredExperiment, range: Range, due: RowStatus[]) {
  const later = db.selectFrom('grades as later').select('later.retry').where(sameSlot('later', 'grades'));
  return db
    .selectFrom('grades')
    .where(inRange(run, range))
    .where('round', '=', 0)
    .where('status', 'in', due)
    .where(({ not, exists }) => not(exists(later.where(sql<boolean>`later.grading > grades.grading`))))
    .select('retry');
}

/** Whether going on with the run would call a system or a grader for a planned sample. */
export async function hasWorkLeft(db: Db, run: StoredExperiment, retryErrors: boolean): Promise<boolean> {
  if ((await readCounters(db, run)).graded < run.planned) return true;
  const due: RowStatus[] = retryErrors ? ['halted', 'errored'] : ['halted'];
  for (const range of pagesOf(run, undefined, PAGES_AT_ONCE)) {
    if (await samplesLeft(db, run, range, due).limit(1).executeTakeFirst()) return true;
    if (await gradesLeft(db, run, range, due).limit(1).executeTakeFirst()) return true;
  }
  return false;
}
