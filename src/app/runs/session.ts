import { setTimeout as sleep } from 'node:timers/promises';
import type { Client, Connection } from '@temporalio/client';
import { OwnWorkers, type WorkersWanted } from '../../../workers/own';
import { RUN_WORKFLOW, type RunInput, WAKE_SIGNAL } from '../../../workflows/messages';
import { messageOf, ServiceError } from '../../common/errors';
import type { Store } from '../../store/store';
import { namesFor } from '../../temporal/names';
import { reachTemporal, type TemporalPlace } from '../../temporal/place';

const REST_MS = 2000;

export interface SessionOptions {
  home: string;
  store: Store;
  clock: () => Date;
  run: string;
  /** Workflows and gates run on a team's workers, not in this process. */
  team: boolean;
  work?: WorkersWanted['work'];
  say(message: string): void;
}

export async function connectClient({ connectionOptions, namespace }: TemporalPlace): Promise<Client> {
  const { Client, Connection } = await import('@temporalio/client');
  // Without its own retries, which outlive a closed connection: whoever drives a run tries again.
  const connection = await Connection.connect({ ...connectionOptions, interceptors: [] }).catch((error) => {
    throw new ServiceError(`Temporal at ${connectionOptions.address} cannot be reached: ${messageOf(error)}`);
  });
  return new Client({ connection, namespace });
}

function gateQueueOf({ store, team, run }: SessionOptions): string {
  return team ? namesFor(store).sharedQueue : namesFor(store).gateQueue(run);
}

export async function hasWorkers(client: Client, taskQueue: string): Promise<boolean> {
  const ACTIVITY_QUEUE = 2;
  const request = {
    namespace: client.options.namespace,
    taskQueue: { name: taskQueue },
    taskQueueType: ACTIVITY_QUEUE,
  };
  return (await client.workflowService.describeTaskQueue(request)).pollers.length > 0;
}

/** One command's link to Temporal for one run, with the workers that the command itself provides. */
export class Session {
  private workflowFailure?: unknown;

  private constructor(
    private readonly options: SessionOptions,
    private readonly place: TemporalPlace,
    private readonly workers: OwnWorkers,
    readonly client: Client,
  ) {}

  static async open(options: SessionOptions): Promise<Session> {
    const { home, say, store, clock, run, team, work } = options;
    const reaching = reachTemporal(home, say);
    // Loading takes about as long as the local server takes to start, so let it start first.
    const loading = sleep(10).then(() =>
      Promise.all([
        import('@temporalio/client'),
        work && import('../../../workers/create').then(({ prepareWorkers }) => prepareWorkers()),
      ]),
    );
    const [place] = await Promise.all([reaching, loading]);
    const gateQueue = team ? undefined : gateQueueOf(options);
    const workers = new OwnWorkers(place, { store, clock, run, gateQueue, work });
    try {
      // If Temporal cannot be reached, the client says so next.
      if (work && !team) await workers.start().catch(() => undefined);
      return new Session(options, place, workers, await connectClient(place));
    } catch (error) {
      await workers.close();
      const lost = place.isLost();
      place.release();
      // Unlike a wrong address, this may mend: the next try starts another server.
      throw lost ? new Error('The local Temporal server ended as soon as it had started.', { cause: error }) : error;
    }
  }

  get gateQueue(): string {
    return gateQueueOf(this.options);
  }

  /** Why the workflow, or a worker of this process, stopped by itself. */
  get failure(): unknown {
    return this.workflowFailure ?? this.workers.failure;
  }

  private get handle() {
    return this.client.workflow.getHandle(namesFor(this.options.store).workflow(this.options.run));
  }

  isLost(): boolean {
    return this.place.isLost();
  }

  /** Tells the run's workflow to look at the store, starting it if it has ended or Temporal has forgotten it. */
  async wake(): Promise<void> {
    const { store, run } = this.options;
    await this.client.workflow.signalWithStart(RUN_WORKFLOW, {
      workflowId: namesFor(store).workflow(run),
      taskQueue: this.gateQueue,
      args: [{ run } satisfies RunInput],
      signal: WAKE_SIGNAL,
      // How long a workflow task stays with a worker that was killed.
      workflowTaskTimeout: '5s',
    });
    // The call switched it on, and before Node 24 it slows every promise.
    (this.client.connection as Connection).callContextStorage.disable();
  }

  /** A workflow fails only when a step of the gate keeps failing. Starting it again and again would hide that. */
  async checkWorkflow(): Promise<void> {
    const { handle } = this;
    const described = await handle.describe().catch(() => undefined);
    if (described?.status.name !== 'FAILED') return;
    this.workflowFailure = await handle.result().catch((error) => error.cause?.cause ?? error.cause ?? error);
    throw this.workflowFailure;
  }

  /** A task that is handed to a worker as it leaves has to time out, and the next reviewer would wait for that. */
  async letWorkflowRest(): Promise<void> {
    if (!this.workers.runsWorkflows) return;
    const isBusy = async () => {
      const { pendingWorkflowTask, pendingActivities } = (await this.handle.describe()).raw;
      return Boolean(pendingWorkflowTask || pendingActivities?.length);
    };
    // Past the deadline, a call fails.
    const resting = this.client.withDeadline(Date.now() + REST_MS, async () => {
      while (await isBusy()) await sleep(5);
    });
    await resting.catch(() => undefined);
  }

  hasWorkers(taskQueue: string): Promise<boolean> {
    return hasWorkers(this.client, taskQueue);
  }

  startWorkers(): Promise<void> {
    return this.workers.start();
  }

  async close(): Promise<void> {
    await this.workers.close();
    await this.client.connection.close();
    this.place.release();
  }
}
