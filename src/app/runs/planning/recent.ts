import { lastDecision } from '../../../store/decisions';
import { readResults } from '../../../store/results';
import { listRuns } from '../../../store/runs';
import type { Db } from '../../../store/store';

const RECENT_RUNS = 10;

/** The cases that regressed in any of the suite's last runs. */
export async function recentlyRegressed(db: Db, suite: string): Promise<Set<string>> {
  const ids = new Set<string>();
  for (const run of await listRuns(db, { suite, limit: RECENT_RUNS })) {
    const head = await lastDecision(db, run);
    const results = head && (await readResults(db, run, head.number));
    for await (const { id, flip } of results?.cases() ?? []) if (flip === 'regressed') ids.add(id);
  }
  return ids;
}
