import {
  ActivityCancellationType,
  ActivityFailure,
  ApplicationFailure,
  proxyActivities,
  TimeoutFailure,
} from '@temporalio/workflow';
import { type GateActivities, HANDED_BACK, MOST_ATTEMPTS, type WorkActivities } from './messages';

const retry = { maximumAttempts: MOST_ATTEMPTS, initialInterval: '200ms', maximumInterval: '10s' } as const;

export const gate = proxyActivities<GateActivities>({ startToCloseTimeout: '6h', heartbeatTimeout: '10s', retry });

export function workOn(taskQueue: string): WorkActivities {
  return proxyActivities<WorkActivities>({
    taskQueue,
    startToCloseTimeout: '30d',
    heartbeatTimeout: '8s',
    // The worker may be gone. A live one learns from the store that its request has ended.
    cancellationType: ActivityCancellationType.TRY_CANCEL,
    retry,
  });
}

/** A worker that died, stalled or left is no fault of the step: it asks the store what is missing, and goes on. */
export async function despiteLostWorkers<T>(step: () => Promise<T>): Promise<T> {
  for (;;) {
    try {
      return await step();
    } catch (error) {
      const cause = error instanceof ActivityFailure ? error.cause : undefined;
      const handedBack = cause instanceof ApplicationFailure && cause.type === HANDED_BACK;
      if (!handedBack && !(cause instanceof TimeoutFailure)) throw error;
    }
  }
}
