import { type DecisionHead, lastDecision } from '../store/decisions';
import { countGateRecords } from '../store/records';
import { readCounters, type StoredRun } from '../store/runs';
import type { Db } from '../store/store';

/** A run's last sealed decision, and why it no longer stands, if it does not. */
export type SealStatus = { head: DecisionHead; stale: null } | { head: DecisionHead | undefined; stale: string };

export async function readSealStatus(db: Db, run: StoredRun, now: Date): Promise<SealStatus> {
  const head = await lastDecision(db, run);
  if (!head) return { head, stale: 'No decision has been sealed yet.' };
  if ((await readCounters(db, run)).revision !== head.revision) {
    return { head, stale: 'Samples or grades were added after the last decision.' };
  }
  if ((await countGateRecords(db, run)) !== head.records) {
    return { head, stale: 'Evidence was added after the last decision.' };
  }
  if (head.changes_at !== null && now >= new Date(head.changes_at)) {
    return { head, stale: `A waiver, quarantine or review deadline lapsed at ${head.changes_at}.` };
  }
  return { head, stale: null };
}
