import { Context } from '@temporalio/activity';
import { ApplicationFailure } from '@temporalio/common';
import { isPlannedWorkDone, isWorkDone } from '../src/engine/work-done';
import type { Batch } from '../src/model/work';
import { getRun } from '../src/store/runs';
import { readWorkState } from '../src/store/work';
import {
  type DeliveryActivities,
  type GateActivities,
  HANDED_BACK,
  MOST_ATTEMPTS,
  REFUSED,
  type Stop,
  type WorkActivities,
} from '../workflows/messages';
import { asFailure } from './as-activity';
import type { Guard } from './dependencies';
import { isSigned, signatureOf } from './halt-signature';

// Any user of the machine can start workflows on the local server, take their tasks and answer them. So a command's
// workers take a task as a hint, and do only what the store says their own run is owed.

function requireOwn({ run }: Guard, asked: unknown): void {
  if (asked !== run) throw ApplicationFailure.nonRetryable('This worker serves another run.', REFUSED);
}

/** Throws the fault, signed if it will not be tried again. */
function signedFault(guard: Guard, request: number, attempt: number, thrown: unknown): never {
  const error = asFailure(thrown);
  if (!(error instanceof ApplicationFailure) || error.type === HANDED_BACK || error.type === REFUSED) throw error;
  const { message, nonRetryable } = error;
  if (!nonRetryable && attempt < MOST_ATTEMPTS) throw error;
  const details = [signatureOf(guard.key, { run: guard.run, request }, { reason: 'fault', message })];
  throw ApplicationFailure.create({ message, nonRetryable: true, details });
}

/** Signs what may end the request: a halt, or a fault. */
async function signing<End extends Stop | true>(
  guard: Guard,
  request: number,
  attempt: number,
  step: Promise<End>,
): Promise<End> {
  const halt = await step.catch((error) => signedFault(guard, request, attempt, error));
  // An interruption says only that the request was not open, which it may be later.
  if (!halt || halt === true || halt.reason === 'interrupted') return halt;
  return Object.assign({}, halt, { signature: signatureOf(guard.key, { run: guard.run, request }, halt) });
}

export function guardWork(guard: Guard, steps: WorkActivities): WorkActivities {
  const guarded =
    <End extends Stop | true>(step: (batch: Batch) => Promise<End>) =>
    async (batch: Batch) => {
      requireOwn(guard, Number.isInteger(batch?.request) && batch.run);
      return signing(guard, batch.request, Context.current().info.attempt, step(batch));
    };
  return {
    prepareFixtures: guarded(steps.prepareFixtures),
    sample: guarded(steps.sample),
    grade: guarded(steps.grade),
    awaitsJobs: guarded(steps.awaitsJobs),
    collectJobs: guarded(steps.collectJobs),
  };
}

/** A step that is not due does nothing. The workflow then finds the work still open, and goes on with it. */
export function guardGate(guard: Guard, steps: GateActivities): GateActivities {
  const { db } = guard.store;
  /** Finding that out reads the whole run, and it stays so for the rest of the request. */
  let plannedWorkDoneFor: number | undefined;
  async function stateOf(id: string) {
    requireOwn(guard, id);
    const run = await getRun(db, id);
    return { run, open: (await readWorkState(db, run)).open };
  }
  return {
    async openWork(id) {
      requireOwn(guard, id);
      return steps.openWork(id);
    },
    async checkSettled(id) {
      const { attempt } = Context.current().info;
      const { open } = await stateOf(id);
      return open?.fail_fast ? signing(guard, open.number, attempt, steps.checkSettled(id)) : null;
    },
    async planExtraWork(id, request) {
      const { attempt } = Context.current().info;
      const { run, open } = await stateOf(id);
      if (!open || open.number !== request) return null;
      if (plannedWorkDoneFor !== request && !(await isPlannedWorkDone(db, run, open))) return null;
      plannedWorkDoneFor = request;
      return steps.planExtraWork(id, request).catch((error) => signedFault(guard, request, attempt, error));
    },
    async endWork(id, request, halt) {
      const { run, open } = await stateOf(id);
      if (!open || open.number !== request) return;
      const hasEnded = halt ? isSigned(guard.key, { run: id, request }, halt) : await isWorkDone(db, run, open);
      if (hasEnded) await steps.endWork(id, request, halt ? { reason: halt.reason, message: halt.message } : null);
    },
    async statistics(id) {
      if (!(await stateOf(id)).open) await steps.statistics(id);
    },
    decideAndSeal: async (id) => ((await stateOf(id)).open ? null : steps.decideAndSeal(id)),
  };
}

/** Only a run's webhooks go through the local server. A schedule's notice would name any variable and any text. */
export function guardDelivery(run: string, steps: DeliveryActivities): DeliveryActivities {
  return {
    async deliver(notice) {
      const { run: asked, target } = Object(notice);
      const isOwn = asked === run && typeof target === 'string' && target.startsWith('webhook:');
      return isOwn ? steps.deliver({ run, target }) : { outcome: 'refused' };
    },
  };
}
