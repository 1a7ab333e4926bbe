import { setTimeout as sleep } from 'node:timers/promises';
import { isOwed, type TargetState, targetStates } from '../../integrations/notify/owed';
import type { StoredRun } from '../../store/runs';
import { wakeDeliveries } from '../../temporal/deliveries';
import { namesFor } from '../../temporal/names';
import { withTemporal } from '../runs/temporal';
import type { Workspace } from '../workspace';

const LOOK_MS = 100;
/** A little more than one request may take. */
const ONE_TRY_MS = 20_000;
/** Each new decision starts a process of its own, so one does not stay for long. */
const BACKGROUND_MS = 3_600_000;

export interface NotifyOptions {
  /** Go on after a failure, for up to an hour. */
  keepTrying?: boolean;
  /** Default: all of the run's targets. */
  only?: (target: TargetState) => boolean;
}

export type Told = Pick<TargetState, 'state' | 'attempts' | 'error'> & { target: string };

async function statesOf(workspace: Workspace, run: StoredRun, { only = () => true }: NotifyOptions) {
  return (await targetStates((await workspace.store()).db, run, workspace.clock())).filter(only);
}

/** Wakes the workflows of these targets and watches them. Without a team, this process is their worker. */
async function throughTemporal(workspace: Workspace, run: StoredRun, owed: TargetState[], options: NotifyOptions) {
  const { team, clock } = workspace;
  const store = await workspace.store();
  const names = namesFor(store);
  const queue = team ? names.sharedQueue : names.deliveryQueue(run.id);
  const deadline = Date.now() + (options.keepTrying ? BACKGROUND_MS : ONE_TRY_MS);
  const isOpen = (now: TargetState) =>
    isOwed(now) &&
    owed.some(({ name, attempts }) => name === now.name && (options.keepTrying || now.attempts === attempts));

  await withTemporal(workspace, async (client, place) => {
    const stop = team
      ? undefined
      : await (await import('../../../workers/deliveries')).startDeliveryWorkers(place, run.id, store, clock);
    try {
      await wakeDeliveries(client, store, run, owed, queue);
      for (let pause = LOOK_MS; Date.now() < deadline && !place.isLost(); pause = Math.min(1000, pause * 1.1)) {
        if (!(await statesOf(workspace, run, options)).some(isOpen)) return;
        await sleep(pause);
      }
    } finally {
      await stop?.();
    }
  });
}

/** Tries now to tell a run's webhooks, commit status and comment what they are still owed. */
export async function notify(workspace: Workspace, id: string, options: NotifyOptions = {}) {
  const { store, run } = await workspace.run(id);
  const owed = (await statesOf(workspace, run, options)).filter(isOwed);
  // Without a team the forge's token is a job's own, and ends with it: a later retry could do nothing.
  const direct = owed.filter(({ webhook }) => !webhook && !workspace.team);
  for (const { name } of direct) {
    const { deliver } = await import('../../integrations/notify/deliver');
    await deliver({ db: store.db, clock: workspace.clock }, { run: run.id, target: name });
  }
  const durable = owed.filter((target) => !direct.includes(target));
  if (durable.length > 0) await throughTemporal(workspace, run, durable, options);
  const states = await statesOf(workspace, run, options);
  const targets = states.map(({ name, state, attempts, error }): Told => ({ target: name, state, attempts, error }));
  return { run: run.id, targets };
}
