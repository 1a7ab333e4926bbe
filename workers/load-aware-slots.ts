import { performance } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ActivitySlotInfo, CustomSlotSupplier, WorkerOptions } from '@temporalio/worker';
import { backlogMs } from '../src/process/backlog';

/** With one in hand and one beside it, a worker does not stand idle between two steps. */
const ALWAYS_TAKEN = 2;
/** The SDK's own limit, which a custom supplier replaces. */
const MOST_TAKEN = 100;
const LOOK_MS = 20;
const SATURATED = 0.9;
/** A worker that is always busy still asks now and then, so that no run starves or takes it for gone. */
const LONGEST_HOLD_MS = 5000;

async function pause(signal: AbortSignal): Promise<void> {
  // The SDK expects the signal's own reason, and `sleep` would wrap it.
  await sleep(LOOK_MS);
  signal.throwIfAborted();
}

/** The user's functions run in other processes, so their load shows only in the calls that wait for them. */
async function isSaturated(signal: AbortSignal): Promise<boolean> {
  const before = performance.eventLoopUtilization();
  await pause(signal);
  return performance.eventLoopUtilization(before).utilization > SATURATED || backlogMs() > LOOK_MS;
}

/** Temporal hands a step to whichever worker asks, busy or not. So a worker asks only while it has time to spare. */
export function slotsByLoad(longestHoldMs = LONGEST_HOLD_MS): CustomSlotSupplier<ActivitySlotInfo> {
  let inHand = 0;
  return {
    type: 'custom',
    async reserveSlot(_, signal) {
      const deadline = performance.now() + longestHoldMs;
      while (inHand >= ALWAYS_TAKEN && performance.now() < deadline && (await isSaturated(signal)));
      while (inHand >= MOST_TAKEN) await pause(signal);
      return {};
    },
    tryReserveSlot: () => null,
    markSlotUsed() {
      inHand++;
    },
    releaseSlot({ slotInfo }) {
      // A slot whose poll came back empty was never used.
      if (slotInfo) inHand--;
    },
  };
}

/** For a worker that shares its queue with others, and runs only activities. */
export function sharingOptions(): Pick<WorkerOptions, 'tuner' | 'maxConcurrentActivityTaskPolls'> {
  const unused = { type: 'fixed-size', numSlots: 2 } as const;
  return {
    maxConcurrentActivityTaskPolls: 1,
    tuner: {
      activityTaskSlotSupplier: slotsByLoad(),
      workflowTaskSlotSupplier: unused,
      localActivityTaskSlotSupplier: unused,
      nexusTaskSlotSupplier: unused,
    },
  };
}
