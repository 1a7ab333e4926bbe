import { ActivityFailure, ApplicationFailure, CancellationScope, condition } from '@temporalio/workflow';
import { type BatchesEnd, workThroughBatches } from './batches';
import type { Inbox } from './inbox';
import type { Work } from './messages';
import { gate } from './steps';

function asFault(error: unknown): BatchesEnd {
  const cause = error instanceof ActivityFailure ? error.cause : (error as Error);
  const signature = cause instanceof ApplicationFailure ? (cause.details?.[0] as string | undefined) : undefined;
  return { halt: { reason: 'fault', message: cause?.message ?? 'A step failed.', signature } };
}

/** Does the work of one request. `undefined`: the run was cancelled, or a later request took this one's place. */
export async function doWork(work: Work, from: number, inbox: Inbox): Promise<BatchesEnd | undefined> {
  const scope = new CancellationScope();
  let end: BatchesEnd | undefined;
  scope
    .run(() => workThroughBatches(work, from))
    .then(
      (reached) => (end = reached),
      (error) => (end = asFault(error)),
    );
  try {
    for (;;) {
      await condition(() => end !== undefined || inbox.woken);
      if (end) return end;
      inbox.clear();
      if ((await gate.openWork(work.run))?.request !== work.request) return undefined;
    }
  } finally {
    scope.cancel();
  }
}
