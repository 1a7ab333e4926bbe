import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Worker } from '@temporalio/worker';
import type { GateDependencies, WorkDependencies } from '../activities/dependencies';
import type { TemporalPlace } from '../src/runtime/place';

const DRAIN_MS = 5000;

export interface WorkersWanted {
  dependencies: GateDependencies;
  /** Absent: workflows and gates run on a team's workers. */
  gateQueue?: string;
  /** Set when this process samples and grades. */
  work?: { queue: string; workbenchFor: WorkDependencies['workbenchFor'] };
}

/** The workers that a command provides for its own run. */
export class OwnWorkers {
  private readonly running: { worker: Worker; ended: Promise<void> }[] = [];
  private connection?: { close(): Promise<void> };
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
    const { dependencies, gateQueue, work } = this.wanted;
    if (gateQueue === undefined && !work) return;
    const { connectWorkers, createGateWorker, createWorkWorker } = await import('./create');
    const connection = await connectWorkers(this.place);
    this.connection = connection;
    const on = (taskQueue: string) => ({ connection, namespace: this.place.namespace, taskQueue });

    if (gateQueue !== undefined) {
      this.add(createGateWorker(on(gateQueue), dependencies));
      // The workflows' thread takes longest to load, so it gets going before this one loads anything more.
      await Promise.race([once(process, 'worker'), this.created]);
    }
    if (work) this.add(createWorkWorker(on(work.queue), { ...dependencies, workbenchFor: work.workbenchFor }));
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
    // A worker goes on trying to report to a server that is gone.
    const patience = sleep(this.place.isLost() ? 200 : DRAIN_MS, undefined, { ref: false });
    await Promise.race([this.drain().catch(() => undefined), patience]);
  }
}
