import { setTimeout as sleep } from 'node:timers/promises';
import { forEachInFlight } from '../src/common/in-flight';
import type { RunResources } from '../src/engine/resources';
import type { Halt, RecordOf } from '../src/model/records';
import { usd } from '../src/report/figures';
import { GroupCommit } from '../src/store/group-commit';
import type { StoredRun } from '../src/store/runs';
import type { Db } from '../src/store/store';
import type { Counters, RowStatus } from '../src/store/tables';
import type { Batch, Stop } from '../workflows/messages';
import { isLasting } from './as-activity';
import type { WorkDependencies } from './dependencies';
import { isDue, type LastRow } from './due';

/** Nothing is lost when work that costs nothing is done again, so it commits in larger groups. */
const FREE_ROWS_PER_COMMIT = 256;
/** Results that were paid for wait this long for a database that is restarting. */
const COMMIT_PATIENCE_MS = 60_000;

interface Row {
  body: string;
  status: RowStatus;
  spent_usd: number;
}

interface Destination<Kind> {
  kind: 'sample' | 'grade';
  paid: boolean;
  save(db: Db, run: StoredRun, rows: Kind[]): Promise<Counters>;
}

/** One activity's time on a batch: what it works with, and whether it should go on. */
export class Shift {
  halt: Stop = null;
  readonly db: Db;
  private spent = 0;

  constructor(
    private readonly dependencies: WorkDependencies,
    readonly run: StoredRun,
    readonly request: RecordOf<'work_requested'>,
    readonly batch: Batch,
    readonly resources: RunResources,
    /** Aborts the calls in flight. A halt lets them finish, as they are paid for. */
    readonly signal: AbortSignal,
  ) {
    this.db = dependencies.store.db;
  }

  readonly stopped = (): boolean =>
    this.halt !== null || this.signal.aborted || this.dependencies.draining?.aborted === true;

  stop(halt: Halt): void {
    this.halt ??= halt;
  }

  isDue(row: LastRow): boolean {
    return isDue(this.request, row);
  }

  /** Makes a row of each due item, with the batch's share of them in flight, and stores the rows in groups. */
  async commitEach<Due, Kind extends Row>(
    { kind, paid, save }: Destination<Kind>,
    due: AsyncIterable<Due>,
    make: (item: Due) => Promise<Kind | undefined>,
  ): Promise<void> {
    const commits = new GroupCommit<Kind>(paid ? this.batch.concurrency : FREE_ROWS_PER_COMMIT, async (rows) => {
      this.noteSpend(await this.patiently(() => save(this.db, this.run, rows)));
      this.dependencies.onCommit?.(kind, rows);
    });
    try {
      await forEachInFlight(due, { limit: this.batch.concurrency, stopped: this.stopped }, async (item) => {
        const row = await make(item);
        if (!row) return;
        this.spent += row.spent_usd;
        await commits.add(row);
      });
    } finally {
      await commits.flush();
    }
  }

  private async patiently<T>(write: () => Promise<T>): Promise<T> {
    for (const deadline = Date.now() + COMMIT_PATIENCE_MS; ; await sleep(250)) {
      try {
        return await write();
      } catch (error) {
        if (isLasting(error) || this.signal.aborted || Date.now() > deadline) throw error;
      }
    }
  }

  /** The store's totals include what other workers spent. */
  noteSpend({ product_usd, evaluation_usd }: Counters): void {
    this.spent = Math.max(this.spent, product_usd + evaluation_usd);
  }

  /** Asked before each paid call, so that a run that ends on its budget is not called cut short. */
  maySpend(): boolean {
    const budget = this.request.budget_usd;
    if (budget === null || this.spent < budget) return true;
    this.stop({ reason: 'budget', message: `The budget of ${usd(budget)} is spent.` });
    return false;
  }
}
