import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Entrant } from '../../compare/ranking';
import { tallyCase } from '../../compare/tally/tally';
import type { CaseTally } from '../../compare/tally/types';
import { readFacts } from '../../decisions/tallies';
import { readEvidence } from '../../gate/evidence';
import { pagesOf } from '../../store/cases';
import type { StoredRanking } from '../../store/rankings';
import type { Db } from '../../store/store';
import type { Plan, PlannedSystem } from '../../suite/plan';
import { type Withheld, withholdFacts } from '../blind-votes';

/** Counts each system as the candidate of a run without a baseline, so its figures are those that the gate would give. */
export async function readEntrants(
  db: Db,
  run: StoredRanking,
  withheld: Withheld,
): Promise<(Entrant & { plan: Plan })[]> {
  const entrants = Object.entries(run.plan.systems).map(([name, system]) => ({
    name,
    plan: { ...run.plan, systems: { candidate: system as PlannedSystem } },
    tallies: [] as CaseTally[],
  }));
  for (const range of pagesOf(run)) {
    for (const { planned, samples } of (await readFacts(db, run, range)).cases) {
      for (const { name, plan, tallies } of entrants) {
        const own = samples.flatMap((one) => (one.role === name ? { ...one, role: 'candidate' as const } : []));
        const owed = { baseline: 0, candidate: planned.planned[name] ?? 0 };
        tallies.push(
          tallyCase(plan, { ...planned, planned: owed }, withholdFacts(own, withheld.get(planned.case.id)), []),
        );
      }
    }
    await nextTurn();
  }
  return entrants.map(({ name, plan, tallies }) => ({
    name,
    plan,
    rows: readEvidence({ plan, tallies, records: [], at: plan.created_at }).rows,
  }));
}
