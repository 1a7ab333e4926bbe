import { setTimeout as sleep } from 'node:timers/promises';
import { awakeTime } from '../../common/awake-time';
import { messageOf, ServiceError } from '../../common/errors';
import { readSealStatus, type SealStatus } from '../../decisions/seal-status';
import { type JobsProgress, readJobsProgress } from '../../store/batch-jobs';
import type { DecisionHead } from '../../store/decisions';
import { readExtraWork } from '../../store/extra-work';
import { isGated, readCounters, type StoredExperiment } from '../../store/runs';
import type { Store } from '../../store/store';
import type { Counters } from '../../store/tables';
import { readWorkState } from '../../store/work';
import type { Workspace } from '../workspace';
import { Session, type SessionOptions } from './session';
import { sendNewTraces } from './traces';

/** A decision is heard of at once. The store is read meanwhile for progress, and for an answer whose signal was lost. */
const LOOK_MS = 1000;
/** While only the decision is missing. Beside this process's worker, another's may be the one that seals. */
const DECIDING_LOOK_MS = 250;
/** How long another command's worker gets to decide, before this one starts its own. */
const OTHERS_MS = 400;
/** How long a decision may be out of date before this process suspects a lost signal or a workflow that failed. */
const NUDGE_MS = 2000;
/** A server or a store that fails for this long is reported. The run stays resumable. */
const PATIENCE_MS = 60_000;

export interface Progress extends Omit<Counters, 'revision'> {
  run: string;
  planned: number;
  phase: 'working' | 'deciding' | 'waiting';
  /** Set while the planned samples are done and more are asked for: the flips still open, or the round, from 2. */
  asking_again?: { flips: number } | { round: number };
  /** Set while a provider's batch API has requests of the run. */
  batch_jobs?: JobsProgress;
}

export interface DriveOptions {
  /** Stay until people have answered. */
  wait?: boolean;
  /** Stops the work of this process. The run can be resumed. */
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
  /** With `wait`: called for each decision that still waits for people. */
  onWaiting?(decision: DecisionHead): void | Promise<void>;
}

async function askingAgain({ db }: Store, run: StoredExperiment, request: number): Promise<Progress['asking_again']> {
  const samples = (await readExtraWork(db, run, request))?.samples;
  if (!samples) return undefined;
  return samples.further_rounds > 0 ? { round: samples.further_rounds + 1 } : { flips: samples.pairs.length };
}

/** Follows a run through the store, and gives its workflow a server and workers for as long as it needs them. */
class Driver {
  private session?: Session;
  private nudgedAt = -Infinity;
  private nudges = 0;
  private revision = 0;
  private announced?: number;
  private missingWorkers = false;
  private reached = false;
  private heard = new AbortController();
  private awaited?: number;
  /** The decision that the last signal asked for. */
  private askedFor?: number;

  constructor(
    private readonly workspace: Workspace,
    private readonly store: Store,
    private readonly run: StoredExperiment,
    private readonly options: DriveOptions,
    private readonly work: SessionOptions['work'],
  ) {}

  /** Gives `true` once the run has the decision that was waited for. */
  async look(): Promise<boolean> {
    const { workspace, store, run, options } = this;
    this.heard = new AbortController();
    const { open } = await readWorkState(store.db, run);
    // A ranking ends with its work.
    if (!open && !isGated(run)) {
      await this.session?.letWorkflowRest();
      return true;
    }
    const { head, stale } = await this.sealStatus();
    const phase = open ? 'working' : stale === null ? 'waiting' : 'deciding';
    const decided = !open && stale === null;
    const next = (head?.number ?? 0) + 1;
    if (decided && this.announced !== head.number && isGated(run) && run.plan.suite.notify && !workspace.team) {
      await (await import('../notify/in-background')).notifyBehind(workspace, run);
    }
    if (decided && (!options.wait || head.decision !== 'awaiting_review')) {
      await this.session?.letWorkflowRest();
      return true;
    }

    const { revision, ...counters } = await readCounters(store.db, run);
    const asking_again =
      open && counters.graded === run.planned ? await askingAgain(store, run, open.number) : undefined;
    const batch_jobs = open && (await readJobsProgress(store.db, run));
    options.onProgress?.({
      run: run.id,
      planned: run.planned,
      phase,
      ...counters,
      ...(asking_again && { asking_again }),
      ...(batch_jobs && { batch_jobs }),
    });
    if (this.session && revision !== this.revision) this.nudgedAt = awakeTime();
    this.revision = revision;
    if (this.session?.isLost()) await this.detach();
    if (this.session?.failure) throw this.session.failure;
    if (decided) {
      if (this.announced !== head.number) await options.onWaiting?.(head);
      [this.announced, this.nudgedAt, this.nudges] = [head.number, awakeTime(), 0];
      this.askedFor = next;
    } else if (awakeTime() - this.nudgedAt > NUDGE_MS * 2 ** Math.min(this.nudges, 5)) {
      await this.nudge(open?.queue, next);
    } else if (this.session && this.askedFor !== next) {
      // A decision that is out of date as it is sealed has missed an answer.
      await this.signal(this.session, next);
    }
    this.listenFor(next);
    await this.pause(phase === 'deciding' && this.session?.runsWorkflows ? DECIDING_LOOK_MS : LOOK_MS);
    return false;
  }

  private async sealStatus(): Promise<SealStatus> {
    const { workspace, store, run } = this;
    if (!isGated(run)) return { head: undefined, stale: 'Nothing is decided.' };
    return readSealStatus(store.db, run, workspace.clock());
  }

  readonly hear = (): void => this.heard.abort();

  /** This process's own workers tell it of a decision themselves. */
  private listenFor(decision: number): void {
    const { session, run } = this;
    if (!session || (isGated(run) && session.runsWorkflows) || this.awaited === decision) return;
    this.awaited = decision;
    void (isGated(run) ? session.decidedElsewhere(decision) : session.ended()).then(this.hear);
  }

  /** Ends early on news of a decision, or when the command is stopped. */
  private pause(ms: number): Promise<void> {
    return sleep(ms, undefined, { signal: this.heard.signal }).catch(() => undefined);
  }

  private async attach(): Promise<Session> {
    const { workspace, store, run, work } = this;
    const { home, clock, team, say, sessions } = workspace;
    // A kept session has no worker that samples.
    if (work) await sessions.release(run.id);
    const session = sessions.take(run.id) ?? (await Session.open({ home, store, clock, team, say, run, work }));
    session.onSealed = this.hear;
    return session;
  }

  private async signal(session: Session, next: number): Promise<void> {
    await session.signal();
    this.askedFor = next;
  }

  private async nudge(workQueue: string | undefined, next: number): Promise<void> {
    const attached = this.session !== undefined && (this.nudges > 0 || this.announced !== undefined);
    this.session ??= await this.attach();
    this.reached = true;
    if (this.nudges > 0) await this.session.checkWorkflow();
    await this.signal(this.session, next);
    if (attached) await this.reportMissingWorkers(this.session, workQueue);
    if (attached || this.work || !(await this.answeredByOthers(this.session, next))) await this.session.startWorkers();
    this.nudgedAt = awakeTime();
    this.nudges++;
  }

  /** Another command may be waiting on this run with a worker ready, and this one then need not start any. */
  private async answeredByOthers(session: Session, next: number): Promise<boolean> {
    if (this.workspace.team) return true;
    if (session.runsWorkflows || !(await session.mayHaveGateElsewhere())) return false;
    this.listenFor(next);
    await this.pause(OTHERS_MS);
    return (await this.sealStatus()).stale === null;
  }

  private async reportMissingWorkers(session: Session, workQueue: string | undefined): Promise<void> {
    const noGate = this.workspace.team && !(await session.hasWorkers(session.gateQueue));
    const noWork = workQueue !== undefined && !this.work && !(await session.hasWorkers(workQueue));
    if ((noGate || noWork) && !this.missingWorkers) {
      const command = noWork
        ? '`docket worker --queue NAME` in a folder with this suite at this revision'
        : '`docket worker`';
      this.workspace.say(`No worker has taken up run ${this.run.id}. It keeps waiting for one: start ${command}.`);
    }
    this.missingWorkers = noGate || noWork;
  }

  /** For the next answer. A worker that samples holds the suite's code and keys, and so is never kept. */
  keepSession(): void {
    const { session, work, workspace, run } = this;
    if (session?.runsWorkflows && !work && isGated(run) && workspace.sessions.keep(run.id, session))
      this.session = undefined;
  }

  async detach(): Promise<void> {
    const { session } = this;
    [this.session, this.awaited, this.nudgedAt, this.nudges] = [undefined, undefined, -Infinity, 0];
    await session?.close();
  }

  /** Whether what went wrong may mend by itself: the local server can be started again, and a team's may come back. */
  mayRecover(error: unknown): boolean {
    return !this.session?.failure && (this.reached || !(error instanceof ServiceError));
  }
}

/** Returns once the run has no open work and a sealed decision that reflects all evidence, or the signal aborts. */
export async function drive(
  workspace: Workspace,
  run: StoredExperiment,
  options: DriveOptions,
  work?: SessionOptions['work'],
) {
  const driver = new Driver(workspace, await workspace.store(), run, options, work);
  options.signal?.addEventListener('abort', driver.hear);
  let failingSince: number | undefined;
  try {
    while (!options.signal?.aborted) {
      try {
        if (await driver.look()) {
          driver.keepSession();
          break;
        }
        failingSince = undefined;
      } catch (error) {
        failingSince ??= awakeTime();
        if (!driver.mayRecover(error) || awakeTime() - failingSince > PATIENCE_MS) {
          throw new ServiceError(`${messageOf(error)}\nNothing is lost. Go on with: docket resume ${run.id}`, {
            cause: error,
          });
        }
        await sleep(250);
      }
    }
  } finally {
    options.signal?.removeEventListener('abort', driver.hear);
    await driver.detach();
  }
  // A team's workers send them as they seal.
  if (!workspace.team && !options.signal?.aborted) await sendNewTraces(workspace, run);
}
