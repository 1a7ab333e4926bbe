import { remembering } from '../common/collections';
import type { RecordOf } from '../model/records';
import { getRun, type StoredRun } from '../store/runs';
import { findSample } from '../store/samples';
import type { Db } from '../store/store';
import { hasWorkLeft } from '../store/work-left';
import { type DueScope, isDue } from './due';

/** Whether a request has had all that it asks for. */
export async function isWorkDone(db: Db, run: StoredRun, request: RecordOf<'work_requested'>): Promise<boolean> {
  if (!(await hasWorkLeft(db, run, request.retry_errors))) return true;
  // What is left may be this request's own errors, which only a later one asks again.
  const [{ dueSamples }, { dueGrades }] = await Promise.all([import('./sample'), import('./grade')]);
  const scope: DueScope = {
    db,
    run,
    batch: { from: 0, to: run.plan.dataset.cases },
    isDue: (row) => isDue(request, row),
  };
  const runNamed = remembering((id: string) => getRun(db, id));
  for await (const { planned, key } of dueSamples(scope)) {
    const [reuses, position] = [run.plan.systems[key.role]?.reuses, planned.reuses?.[key.role]];
    if (!reuses) return false;
    // A run that was never finished has no sample to give.
    if (position !== undefined && (await findSample(db, await runNamed(reuses.run), position, reuses.role, key.repeat)))
      return false;
  }
  return (await dueGrades(scope).next()).done === true;
}
