import { storeTallies } from '../src/decisions/tallies';
import { lastDecision } from '../src/store/decisions';
import { getRun } from '../src/store/runs';
import { endWork } from '../src/store/work';
import type { GateActivities } from '../workflows/messages';
import { announce } from './announce';
import { asActivities } from './as-activity';
import { checkSettled } from './check-settled';
import { decideAndSeal } from './decide';
import type { GateDependencies } from './dependencies';
import { guardGate } from './guards';
import { openWork } from './open-work';

export function createGateActivities(dependencies: GateDependencies): GateActivities {
  const { store, clock, guard } = dependencies;
  const steps: GateActivities = {
    async openWork(run) {
      const work = await openWork(dependencies, run);
      if (work) await announce(dependencies, run);
      return work;
    },
    checkSettled: (run) => checkSettled(dependencies, run),
    endWork: async (run, request, halt) => endWork(store, await getRun(store.db, run), request, halt, clock()),
    statistics: async (run) => storeTallies(store.db, await getRun(store.db, run)),
    async decideAndSeal(id) {
      const run = await getRun(store.db, id);
      const before = await lastDecision(store.db, run);
      const sealed = await decideAndSeal(dependencies, id);
      const head = await lastDecision(store.db, run);
      if (head && head.hash !== before?.hash) dependencies.onSealed?.(run, head);
      await announce(dependencies, id);
      return sealed;
    },
  };
  return asActivities(guard ? guardGate(guard, steps) : steps);
}
