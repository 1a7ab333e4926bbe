import { decideAndSeal, tallyRun } from '../src/decisions/decide';
import { checkSettled } from '../src/decisions/settled';
import { getRun } from '../src/store/runs';
import { endWork, readWorkState } from '../src/store/work';
import type { GateActivities } from '../workflows/messages';
import { announce } from './announce';
import { asActivities } from './as-activity';
import type { GateDependencies } from './dependencies';
import { guardGate } from './guards';

export function createGateActivities(dependencies: GateDependencies): GateActivities {
  const { store, clock, guard } = dependencies;
  const { db } = store;
  const steps: GateActivities = {
    async openWork(id) {
      const run = await getRun(db, id);
      if (!(await readWorkState(db, run)).open) return null;
      // The engine loads every grader's definition, which deciding again has no use for.
      const work = await (await import('../src/engine/divide')).openWork(db, run);
      if (work) await announce(dependencies, run);
      return work;
    },
    checkSettled: async (id) => checkSettled(db, await getRun(db, id), clock()),
    planExtraWork: async (id, request) =>
      (await import('../src/engine/extra-work')).planExtraWork(db, await getRun(db, id), request, clock()),
    endWork: async (id, request, halt) => endWork(store, await getRun(db, id), request, halt, clock()),
    statistics: async (id) => tallyRun(db, await getRun(db, id), clock()),
    async decideAndSeal(id) {
      const run = await getRun(db, id);
      const head = await decideAndSeal(store, run, clock);
      if (head?.isNew) dependencies.onSealed?.(run, head);
      await announce(dependencies, run);
      if (!head) return null;
      const { number, decision, changes_at } = head;
      const changes_in_ms = changes_at === null ? null : Math.max(1, Date.parse(changes_at) - clock().getTime());
      return { number, decision, changes_in_ms };
    },
  };
  return asActivities(guard ? guardGate(guard, steps) : steps);
}
