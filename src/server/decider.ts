import { awaitDecision } from '../app/people/answers';
import { runsThatWait } from '../app/views/inbox';
import type { Workspace } from '../app/workspace';
import { messageOf } from '../common/errors';
import { scrub } from '../common/secrets';
import { readSealStatus } from '../decisions/seal-status';
import type { StoredRun } from '../store/runs';
import { readWorkState } from '../store/work';

/** Brings runs to a sealed decision after people have answered, so that no answer has to wait for that. */
export class Decider {
  private readonly deciding = new Map<string, Promise<void>>();
  private readonly stopping = new AbortController();
  private catchingUp?: Promise<void>;
  private readonly endKeeping: () => Promise<void>;

  constructor(private readonly workspace: Workspace) {
    this.endKeeping = workspace.sessions.beginKeeping();
  }

  private async isBehind(run: StoredRun): Promise<boolean> {
    const { db } = await this.workspace.store();
    // Open work ends in a decision by itself, and may take hours.
    if (this.stopping.signal.aborted || (await readWorkState(db, run)).open) return false;
    return (await readSealStatus(db, run, this.workspace.clock())).stale !== null;
  }

  /** Resolves once a sealed decision reflects all that is committed. Answers that overlap share the work. */
  async decide(run: StoredRun): Promise<void> {
    while (await this.isBehind(run)) {
      const work =
        this.deciding.get(run.id) ??
        awaitDecision(this.workspace, run, { signal: this.stopping.signal }).finally(() =>
          this.deciding.delete(run.id),
        );
      this.deciding.set(run.id, work);
      await work;
    }
  }

  private readonly report = (error: unknown): void => {
    if (!this.stopping.signal.aborted) this.workspace.say(scrub(messageOf(error)));
  };

  decideLater(run: StoredRun): void {
    void this.decide(run).catch(this.report);
  }

  /** An earlier server may have been stopped between an answer and its decision. */
  catchUp(): void {
    const all = async () => {
      // A run whose gate fails must not hold back the others.
      for (const run of await runsThatWait((await this.workspace.store()).db))
        await this.decide(run).catch(this.report);
    };
    this.catchingUp = all().catch(this.report);
  }

  async close(): Promise<void> {
    this.stopping.abort();
    await Promise.allSettled([this.catchingUp, ...this.deciding.values()]);
    await this.endKeeping();
  }
}
