import type { Client } from '@temporalio/client';
import type { BatchOptions } from '../src/engine/batch';
import type { RunResources } from '../src/engine/resources';
import type { RecordOf } from '../src/model/records';
import type { DecisionHead } from '../src/store/decisions';
import type { StoredRun } from '../src/store/runs';
import type { Store } from '../src/store/store';

/** The one run that a command's workers serve, and the key that they sign its halts with. */
export interface Guard {
  store: Store;
  run: string;
  key: string;
}

export interface GateDependencies {
  store: Store;
  clock: () => Date;
  /** Set on a command's own workers, whose Temporal server others may reach. */
  guard?: Guard;
  /** Where the workflows run that tell webhooks and forges. Only a team's workers stay up for them. */
  deliveries?: { client: Client; queue: string };
  /** Called after each new decision. It does not throw. */
  onSealed?(run: StoredRun, decision: DecisionHead): void;
}

export interface WorkDependencies extends GateDependencies {
  /** The systems and graders of the run's suite. It throws when this process has other pins. */
  resourcesFor(run: StoredRun, request: RecordOf<'work_requested'>): Promise<RunResources>;
  /** Once it aborts, calls in flight finish and no more begin. */
  draining?: AbortSignal;
  /** Aborts the calls in flight. Default: Temporal's cancellation does. */
  closing?: AbortSignal;
  onCommit?: BatchOptions['onCommit'];
}
