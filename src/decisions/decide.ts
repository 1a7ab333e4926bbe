import type { DecisionHead } from '../store/decisions';
import { lastDecision } from '../store/decisions';
import type { StoredRun } from '../store/runs';
import type { Store } from '../store/store';
import { evaluate } from './evaluate';
import { seal } from './seal';
import { readSealStatus } from './seal-status';
import { readTallies } from './tallies';

/** The decision that reflects all evidence, sealed now if need be. `undefined`: the evidence changed meanwhile. */
export async function decideAndSeal(
  store: Store,
  run: StoredRun,
  clock: () => Date,
): Promise<(DecisionHead & { isNew: boolean }) | undefined> {
  const { head, stale } = await readSealStatus(store.db, run, clock());
  if (stale === null) return { ...head, isNew: false };
  const tallied = await readTallies(store.db, run);
  const sealed = tallied && (await seal(store, run, head?.hash ?? null, await evaluate(store.db, run, tallied, clock)));
  return sealed && { ...((await lastDecision(store.db, run)) as DecisionHead), isNew: true };
}
