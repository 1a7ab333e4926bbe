import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Worker } from '@temporalio/worker';
import type { GateDependencies, WorkDependencies } from '../activities/dependencies';
import { creationsEnded } from '../src/engine/batch-jobs/creation';
import { readHaltKey } from '../src/store/halt-key';
import type { TemporalPlace } from '../src/temporal/place';

const DRAIN_MS = 5000;

export interface WorkersWanted extends Pick<GateDependencies, 'store' | 'clock' | 'onSealed'> {
  run: string;
  /** Absent: workflows and gates run on a team's workers. */
  gateQueue?: string;
  /** Set when this process samples and grades. */
  work?: { queue: string; resourcesFor: WorkDependencies['resourcesFor'] };
}

/** The workers that a command provides for its own run. */
export class OwnWorkers {
  private readonly running: { worker: Worker; ended: Promise<void> }[] = [];
  private connection?: { close(): Promise<void> };
  private readonly closing = new AbortController();
  private launching?: Promise<void>;
  private created: Promise<unknown> = Promise.resolve();
  /** Why a worker could not start, or stopped by itself. */
  failure?: unknown;

  constructor(
    private readonly place: TemporalPlace,
    private readonly wanted: WorkersWanted,
  ) {}

  get runsWorkflows(): boolean {
    return this.launching !== undefined && this.wanted.gateQueue !== undefined;
  }

  /** Returns before they poll, so that the caller's next steps overlap with their start. */
  start(): Promise<void> {
    this.launching ??= this.launch().catch((error) => {
      this.launching = undefined;
      throw error;
    });
    return this.launching;
  }

  private async launch(): Promise<void> {
    const { store, clock, run, gateQueue, work, onSealed } = this.wanted;
    if (gateQueue === undefined && !work) return;
    // A team's gate takes a halt unsigned: its Temporal is the team's to close.
    const guard = gateQueue === undefined ? undefined : { store, run, key: await readHaltKey(store.db) };
    const dependencies = { store, clock, guard, onSealed };
    const { connectWorkers, createGateWorker, createWorkWorker } = await import('./create');
    const connection = await connectWorkers(this.place);
    this.connection = connection;
    const on = (taskQueue: string) => ({ connection, namespace: this.place.namespace, taskQueue });

    if (gateQueue !== undefined) {
      this.add(createGateWorker(on(gateQueue), dependencies, { onlyDecides: !work }));
      // The workflows' thread takes longest to load, so it gets going before this one loads anything more.
      await Promise.race([
        once(process, 'worker', { signal: this.closing.signal }).catch(() => undefined),
        this.created,
      ]);
    }
    if (work)
      this.add(
        createWorkWorker(on(work.queue), {
          ...dependencies,
          resourcesFor: work.resourcesFor,
          closing: this.closing.signal,
        }),
      );
  }

  private add(creating: Promise<Worker>): void {
    const fail = (error: unknown) => {
      this.failure ??= error;
    };
    const run = (worker: Worker) => this.running.push({ worker, ended: worker.run().catch(fail) });
    this.created = Promise.all([this.created, creating.then(run, fail)]);
  }

  private async drain(): Promise<void> {
    await this.created;
    for (const { worker } of this.running) if (worker.getState() === 'RUNNING') worker.shutdown();
    await Promise.all(this.running.map(({ ended }) => ended));
    await this.connection?.close();
  }

  /** Batches commit what they have before their worker ends. */
  async close(): Promise<void> {
    this.closing.abort();
    await creationsEnded();
    // A worker goes on trying to report to a server that is gone.
    const patience = sleep(this.place.isLost() ? 200 : DRAIN_MS, undefined, { ref: false });
    await Promise.race([this.drain().catch(() => undefined), patience]);
  }
}
