import { evaluate } from '../src/audit/evaluate';
import { seal } from '../src/audit/seal';
import { readStanding } from '../src/audit/standing';
import { readTallies } from '../src/audit/tallies';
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
  const { head, stale } = await readStanding(store.db, run, clock());
  if (stale === null) return answer(head);

  const tallied = await readTallies(store.db, run);
  if (!tallied) return null;
  const sealed = await seal(store, run, head?.hash ?? null, await evaluate(store.db, run, tallied, clock));
  return sealed ? answer(sealed) : null;
}
