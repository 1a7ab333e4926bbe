import { evaluate } from '../src/decisions/evaluate';
import { seal } from '../src/decisions/seal';
import { readSealStatus } from '../src/decisions/seal-status';
import { readTallies } from '../src/decisions/tallies';
import type { DecisionFigures } from '../src/gate/decision-figures';
import { getRun } from '../src/store/runs';
import type { Sealed } from '../workflows/messages';
import type { GateDependencies } from './dependencies';

export async function decideAndSeal({ store, clock }: GateDependencies, id: string): Promise<Sealed | null> {
  const answer = ({ decision, changes_at }: Pick<DecisionFigures, 'decision' | 'changes_at'>) => ({
    decision,
    changes_in_ms: changes_at === null ? null : Math.max(1, Date.parse(changes_at) - clock().getTime()),
  });

  const run = await getRun(store.db, id);
  const { head, stale } = await readSealStatus(store.db, run, clock());
  if (stale === null) return answer(head);

  const tallied = await readTallies(store.db, run);
  if (!tallied) return null;
  const sealed = await seal(store, run, head?.hash ?? null, await evaluate(store.db, run, tallied, clock));
  return sealed ? answer(sealed) : null;
}
