import type { Client, ScheduleDescription } from '@temporalio/client';
import type { ScheduleInput } from '../../../workflows/messages';
import { messageOf } from '../../common/errors';
import { lastScheduledRun } from '../../store/runs';
import type { Store } from '../../store/store';
import { namesFor } from '../../temporal/names';
import { type RunSummary, summarise } from '../runs/list';
import { hasWorkers } from '../runs/session';

export interface ScheduleView {
  name: string;
  suite: string;
  queue: string;
  when: string;
  paused: boolean;
  next_at: string | null;
  /** A worker of its pool has served its suite within the last minutes. */
  served: boolean;
  last_run: Pick<RunSummary, 'run' | 'decision' | 'may_ship' | 'stale' | 'dataset'> | null;
  /** Why its latest turn started no run. */
  failure: string | null;
}

async function lastFailure(client: Client, { info }: ScheduleDescription): Promise<string | null> {
  const started = info.recentActions.at(-1)?.action.workflow;
  const handle = started && client.workflow.getHandle(started.workflowId);
  // Temporal forgets a workflow some time after its end.
  const described = await handle?.describe().catch(() => undefined);
  if (!handle || described?.status.name !== 'FAILED') return null;
  return handle.result().catch((error) => messageOf(error.cause ?? error));
}

async function lastRun({ db }: Store, schedule: string): Promise<ScheduleView['last_run']> {
  const last = await lastScheduledRun(db, schedule);
  if (!last) return null;
  const { run, decision, may_ship, stale, dataset } = await summarise(db, last, new Date());
  return { run, decision, may_ship, stale, dataset };
}

export async function viewSchedule(client: Client, store: Store, name: string): Promise<ScheduleView> {
  const described = await client.schedule.getHandle(namesFor(store).schedule(name)).describe();
  const [{ suite, pool, planning_queue }] = described.action.args as [ScheduleInput];
  const { paused } = described.state;
  return {
    name,
    suite,
    queue: pool,
    when: String(described.memo?.when),
    paused,
    next_at: paused ? null : (described.info.nextActionTimes[0]?.toISOString() ?? null),
    served: await hasWorkers(client, planning_queue),
    last_run: await lastRun(store, name),
    failure: await lastFailure(client, described),
  };
}
