import type { WorkRequest } from '../model/records';
import type { Range } from '../store/cases';
import type { StoredExperiment } from '../store/runs';
import type { Db } from '../store/store';
import type { RowStatus } from '../store/tables';

export type LastRow = { status: RowStatus; request: number } | undefined;

/** All that it takes to list the samples and grades that some cases still lack. */
export interface DueScope {
  db: Db;
  run: StoredExperiment;
  round: number;
  batch: Range;
  isDue(row: LastRow): boolean;
}

/** Errors are asked again only by a later request, so a step that is retried repeats nothing. */
export function isDue(request: WorkRequest, row: LastRow): boolean {
  if (!row) return true;
  if (row.request >= request.number) return false;
  return row.status === 'halted' || (row.status === 'errored' && request.retry_errors);
}
