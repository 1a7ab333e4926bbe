import {
  ActivityFailure,
  condition,
  continueAsNew,
  proxyActivities,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import type { Notice, Sent } from '../src/model/notice';
import { type DeliveryActivities, sendingQueue } from './messages';
import { wake } from './signals';

const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 900_000;
const LONGEST_SLEEP_MS = 30 * 86_400_000;
const PATIENCE_MS = 3 * 86_400_000;

async function attempt(notice: Notice): Promise<Sent> {
  const { deliver } = proxyActivities<DeliveryActivities>({
    taskQueue: sendingQueue(workflowInfo().taskQueue),
    startToCloseTimeout: '10m',
    heartbeatTimeout: '8s',
    // The workflow tries again itself, so that a signal can cut the pause short.
    retry: { maximumAttempts: 1 },
  });
  try {
    return await deliver(notice);
  } catch (error) {
    if (error instanceof ActivityFailure) return { outcome: 'failed', retry_after_ms: 0 };
    throw error;
  }
}

/** Tells one place what the store says it is owed. Each place has one such workflow, so nothing overtakes. */
export async function docketDelivery(notice: Notice): Promise<void> {
  let woken = false;
  setHandler(wake, () => {
    woken = true;
  });
  let pause = FIRST_PAUSE_MS;
  let since = Date.now();

  while (!workflowInfo().continueAsNewSuggested) {
    woken = false;
    const sent = await attempt(notice);
    if (sent.outcome === 'failed' && Date.now() - since < PATIENCE_MS) {
      await condition(() => woken, Math.max(pause, sent.retry_after_ms));
      pause = Math.min(2 * pause, LONGEST_PAUSE_MS);
      if (!woken) continue;
    } else if (sent.outcome === 'told' && sent.holds_ms !== null)
      await condition(() => woken, Math.min(sent.holds_ms, LONGEST_SLEEP_MS));
    else if (!woken) return;
    [pause, since] = [FIRST_PAUSE_MS, Date.now()];
  }
  return continueAsNew<typeof docketDelivery>(notice);
}
