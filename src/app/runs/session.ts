import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from '@temporalio/client';
import { mayRunElsewhere } from '../../../workers/identity';
import { OwnWorkers, type WorkersWanted } from '../../../workers/own';
import { RANK_WORKFLOW, RUN_WORKFLOW, type RunInput } from '../../../workflows/messages';
import { messageOf, ServiceError } from '../../common/errors';
import { isLoopback } from '../../common/loopback';
import { lastDecision } from '../../store/decisions';
import { countGateRecords } from '../../store/records';
import { isGated, type StoredExperiment } from '../../store/runs';
import type { Db, Store } from '../../store/store';
import { readWorkState } from '../../store/work';
import { memoOf, namesFor } from '../../temporal/names';
import { reachTemporal, type TemporalPlace } from '../../temporal/place';

const REST_MS = 2000;

export interface SessionOptions {
  home: string;
  store: Store;
  clock: () => Date;
  run: StoredExperiment;
  /** Workflows and gates run on a team's workers, not in this process. */
  team: boolean;
  work?: WorkersWanted['work'];
  say(message: string): void;
}

export async function connectClient({ connectionOptions, namespace }: TemporalPlace): Promise<Client> {
  const { Client, Connection } = await import('@temporalio/client');
  // gRPC would send even these calls to `https_proxy`, which cannot reach this machine's loopback.
  const isLocal = isLoopback((connectionOptions.address ?? 'localhost').replace(/:\d+$/, ''));
  const channelArgs = isLocal ? { 'grpc.enable_http_proxy': 0 } : {};
  // Without its own retries, which outlive a closed connection: whoever drives a run tries again.
  const connection = await Connection.connect({ ...connectionOptions, channelArgs, interceptors: [] }).catch(
    (error) => {
      throw new ServiceError(`Temporal at ${connectionOptions.address} cannot be reached: ${messageOf(error)}`);
    },
  );
  return new Client({ connection, namespace });
}

function gateQueueOf({ store, team, run }: SessionOptions): string {
  return team ? namesFor(store).sharedQueue : namesFor(store).gateQueue(run.id);
}

async function workersOf(client: Client, taskQueue: string): Promise<string[]> {
  const ACTIVITY_QUEUE = 2;
  const request = {
    namespace: client.options.namespace,
    taskQueue: { name: taskQueue },
    taskQueueType: ACTIVITY_QUEUE,
  };
  return (await client.workflowService.describeTaskQueue(request)).pollers.map(({ identity }) => identity ?? '');
}

export async function hasWorkers(client: Client, taskQueue: string): Promise<boolean> {
  return (await workersOf(client, taskQueue)).length > 0;
}

async function newsOf(db: Db, run: StoredExperiment): Promise<{ signal: string; signalArgs: unknown[] }> {
  const { answered, cancelled, wake, workRequested } = await import('../../../workflows/signals');
  const state = await readWorkState(db, run);
  if (state.cancelled) return { signal: cancelled.name, signalArgs: [] };
  if (state.open) return { signal: workRequested.name, signalArgs: [{ request: state.open.number }] };
  if (!isGated(run)) return { signal: wake.name, signalArgs: [] };
  const [records, head] = [await countGateRecords(db, run), await lastDecision(db, run)];
  const isAnswered = head !== undefined && records > head.records;
  return isAnswered ? { signal: answered.name, signalArgs: [{ records }] } : { signal: wake.name, signalArgs: [] };
}

/** A process's link to Temporal for one run, with the workers that the process itself provides. */
export class Session {
  /** Called when a worker of this process has sealed a decision. */
  onSealed?: () => void;
  private workflowFailure?: unknown;
  private readonly closing = new AbortController();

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
    let session: Session | undefined;
    const onSealed = () => session?.onSealed?.();
    const workers = new OwnWorkers(place, { store, clock, run: run.id, gateQueue, work, onSealed });
    try {
      // If Temporal cannot be reached, the client says so next.
      if (work && !team) await workers.start().catch(() => undefined);
      session = new Session(options, place, workers, await connectClient(place));
      return session;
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
    return this.client.workflow.getHandle(namesFor(this.options.store).workflow(this.options.run.id));
  }

  isLost(): boolean {
    return this.place.isLost();
  }

  isBroken(): boolean {
    return this.isLost() || this.failure !== undefined;
  }

  /** Tells the run's workflow what the store holds for it, starting it if it has ended or Temporal has forgotten it. */
  async signal(): Promise<void> {
    const { store, run } = this.options;
    await this.client.workflow.signalWithStart(run.plan.purpose ? RANK_WORKFLOW : RUN_WORKFLOW, {
      workflowId: namesFor(store).workflow(run.id),
      taskQueue: this.gateQueue,
      args: [{ run: run.id } satisfies RunInput],
      memo: memoOf(run),
      ...(await newsOf(store.db, run)),
      // How long a workflow task stays with a worker that was killed.
      workflowTaskTimeout: '5s',
    });
  }

  /** Resolves when other workers have sealed a decision with at least this number, or the workflow has ended. */
  async decidedElsewhere(number: number): Promise<void> {
    const { awaitDecision } = await import('../../../workflows/signals');
    const update = () => this.handle.executeUpdate(awaitDecision, { args: [number] });
    await this.client.withAbortSignal(this.closing.signal, update).catch(() => undefined);
  }

  /** Resolves when the workflow has ended, in whatever way. */
  async ended(): Promise<void> {
    await this.client.withAbortSignal(this.closing.signal, () => this.handle.result()).catch(() => undefined);
  }

  get runsWorkflows(): boolean {
    return this.workers.runsWorkflows;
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
    if (!this.runsWorkflows || this.isLost()) return;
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

  async mayHaveGateElsewhere(): Promise<boolean> {
    return (await workersOf(this.client, this.gateQueue)).some(mayRunElsewhere);
  }

  startWorkers(): Promise<void> {
    return this.workers.start();
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.workers.close();
    await this.client.connection.close();
    this.place.release();
  }
}
