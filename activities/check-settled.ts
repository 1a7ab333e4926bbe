import { tallyInMemory } from '../src/decisions/tallies';
import { isSettled } from '../src/gate/curtail';
import { readGateRecords } from '../src/store/records';
import { getRun, readCounters } from '../src/store/runs';
import type { Stop } from '../workflows/messages';
import type { GateDependencies } from './dependencies';

/** For `--fail-fast`: stops the work once nothing that is left could lift a block. */
export async function checkSettled({ store: { db }, clock }: GateDependencies, id: string): Promise<Stop> {
  const run = await getRun(db, id);
  if ((await readCounters(db, run)).graded === run.planned) return null;
  const { tallies } = await tallyInMemory(db, run);
  const settled = isSettled({
    plan: run.plan,
    tallies,
    records: await readGateRecords(db, run),
    at: clock().toISOString(),
  });
  return settled
    ? { reason: 'fail_fast', message: 'Stopped early: no sample that is left could lift the block.' }
    : null;
}
