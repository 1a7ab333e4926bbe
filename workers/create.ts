import { WorkflowService } from '@temporalio/client';
import { NativeConnection, Worker } from '@temporalio/worker';
import type { GateDependencies, WorkDependencies } from '../activities/dependencies';
import { packageFile } from '../src/common/installation';
import type { Sender } from '../src/integrations/notify/deliver';
import { installRuntime } from '../src/temporal/install';
import type { TemporalPlace } from '../src/temporal/place';
import { type ScheduleActivities, sendingQueue } from '../workflows/messages';
import { IDENTITY } from './identity';
import { sharingOptions } from './load-aware-slots';

export interface WorkerPlace {
  connection: NativeConnection;
  namespace: string;
  taskQueue: string;
  /** How long calls in flight may take to finish on shutdown. Default: they are aborted at once. */
  shutdownGraceTime?: number;
}

const common = {
  identity: IDENTITY,
  maxHeartbeatThrottleInterval: '1s',
} as const;

/** A worker takes tasks also while its process is blocked, one for each slot, and each has to time out. */
const FEWEST_SLOTS = { maxConcurrentWorkflowTaskExecutions: 2, maxConcurrentActivityTaskExecutions: 1 };

/** Does what a first connection would, and needs no server for. */
export function prepareWorkers(): void {
  installRuntime();
  WorkflowService.create(() => undefined);
}

export async function connectWorkers({ connectionOptions }: TemporalPlace): Promise<NativeConnection> {
  installRuntime();
  return NativeConnection.connect(connectionOptions);
}

/** Runs workflows and, given a store, the gate. It needs no suite file or key. */
export async function createGateWorker(
  place: WorkerPlace,
  dependencies?: GateDependencies,
  { onlyDecides = false } = {},
): Promise<Worker> {
  const { createGateActivities } = await import('../activities/gate');
  return Worker.create({
    ...place,
    ...common,
    workflowBundle: { codePath: packageFile('dist', 'workflows.js') },
    activities: dependencies && createGateActivities(dependencies),
    // How long a workflow waits for a worker that was killed.
    stickyQueueScheduleToStartTimeout: '1s',
    ...(onlyDecides && FEWEST_SLOTS),
  });
}

/** Samples and grades. */
export async function createWorkWorker(
  place: WorkerPlace,
  dependencies: WorkDependencies,
  { inPool = false } = {},
): Promise<Worker> {
  const { createWorkActivities } = await import('../activities/work');
  return Worker.create({
    ...place,
    ...common,
    ...(inPool && sharingOptions()),
    activities: createWorkActivities(dependencies),
  });
}

/** Sends for the delivery workflows of `place.taskQueue`. It needs the variables of webhooks and forges. */
export async function createSendingWorker(place: WorkerPlace, sender: Sender, onlyRun?: string): Promise<Worker> {
  const { createDeliveryActivities } = await import('../activities/deliver');
  const taskQueue = sendingQueue(place.taskQueue);
  return Worker.create({ ...place, ...common, taskQueue, activities: createDeliveryActivities(sender, onlyRun) });
}

/** Plans the runs of one suite's schedules. */
export async function createPlanningWorker(place: WorkerPlace, steps: ScheduleActivities): Promise<Worker> {
  const { asActivities } = await import('../activities/as-activity');
  return Worker.create({ ...place, ...common, activities: asActivities(steps) });
}
