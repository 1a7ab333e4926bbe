import type { Client } from '@temporalio/client';
import { DELIVERY_WORKFLOW } from '../../workflows/messages';
import { wake } from '../../workflows/signals';
import type { Target } from '../integrations/notify/targets';
import type { RunNotice } from '../model/notice';
import type { StoredRun } from '../store/runs';
import type { Store } from '../store/store';
import { namesFor } from './names';

/** Signals the workflow of each target, starting it if it has ended. */
export async function wakeDeliveries(client: Client, store: Store, run: StoredRun, targets: Target[], queue: string) {
  for (const { name, place } of targets) {
    await client.workflow.signalWithStart(DELIVERY_WORKFLOW, {
      workflowId: namesFor(store).deliveryWorkflow(place),
      taskQueue: queue,
      args: [{ run: run.id, target: name } satisfies RunNotice],
      signal: wake,
      workflowTaskTimeout: '5s',
    });
  }
}
