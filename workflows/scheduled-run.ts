import { WorkflowExecutionAlreadyStartedError } from '@temporalio/common';
import {
  ActivityFailure,
  ApplicationFailure,
  ParentClosePolicy,
  proxyActivities,
  startChild,
  TimeoutFailure,
  workflowInfo,
} from '@temporalio/workflow';
import { docketDelivery } from './delivery';
import type { ScheduleActivities, ScheduleInput } from './messages';
import { docketRun } from './run';

const onItsOwn = { parentClosePolicy: ParentClosePolicy.ABANDON, workflowTaskTimeout: '5s' } as const;

async function plan({ schedule, suite, pool, planning_queue, webhooks }: ScheduleInput) {
  const { planScheduledRun } = proxyActivities<ScheduleActivities>({
    taskQueue: planning_queue,
    // Long enough for the workers to be deployed anew.
    scheduleToStartTimeout: '30m',
    startToCloseTimeout: '1h',
    heartbeatTimeout: '1m',
    retry: { maximumAttempts: 10, maximumInterval: '30s' },
  });
  const { startTime, workflowId } = workflowInfo();
  const at = startTime.toISOString();
  try {
    return await planScheduledRun(schedule, at);
  } catch (error) {
    if (!(error instanceof ActivityFailure)) throw error;
    const reason =
      error.cause instanceof TimeoutFailure
        ? `No worker of the pool ${pool} took it up.`
        : (error.cause ?? error).message;
    for (const webhook of webhooks) {
      const args: Parameters<typeof docketDelivery> = [{ schedule, suite, webhook, at, reason }];
      await startChild(docketDelivery, { ...onItsOwn, workflowId: `${workflowId}/${webhook.url_env}`, args });
    }
    throw ApplicationFailure.nonRetryable(reason);
  }
}

/** Starts a run and ends, so that a run that waits for people holds up no later one. Gives the run's id. */
export async function docketScheduledRun(input: ScheduleInput): Promise<string> {
  const { run, workflow, memo } = await plan(input);
  try {
    await startChild(docketRun, { ...onItsOwn, workflowId: workflow, memo, args: [{ run }] });
  } catch (error) {
    if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
  }
  return run;
}
