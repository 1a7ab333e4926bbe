import type { RecordOf } from '../src/model/records';
import type { Range } from '../src/store/cases';
import type { StoredRun } from '../src/store/runs';
import type { Db } from '../src/store/store';
import type { RowStatus } from '../src/store/tables';

export type LastRow = { status: RowStatus; request: number } | undefined;

/** All that it takes to list the samples and grades that some cases still lack. */
export interface DueScope {
  db: Db;
  run: StoredRun;
  batch: Range;
  isDue(row: LastRow): boolean;
}

/** Errors are asked again only by a later request, so an activity that is retried repeats nothing. */
export function isDue(request: RecordOf<'work_requested'>, row: LastRow): boolean {
  if (!row) return true;
  if (row.request >= request.number) return false;
  return row.status === 'halted' || (row.status === 'errored' && request.retry_errors);
}
