import { ActivityFailure, ApplicationFailure, CancellationScope, condition } from '@temporalio/workflow';
import type { Work } from '../src/model/work';
import type { BatchesEnd } from './batches';
import type { RunState } from './run-state';
import { gate } from './steps';

function asFault(error: unknown): BatchesEnd {
  const cause = error instanceof ActivityFailure ? error.cause : (error as Error);
  const signature = cause instanceof ApplicationFailure ? (cause.details?.[0] as string | undefined) : undefined;
  return { halt: { reason: 'fault', message: cause?.message ?? 'A step failed.', signature } };
}

/** Does the work of one request. `undefined`: the run was cancelled, or a later request took this one's place. */
export async function unlessWithdrawn(
  work: Work,
  state: RunState,
  doWork: () => Promise<BatchesEnd>,
): Promise<BatchesEnd | undefined> {
  state.request = work.request;
  const scope = new CancellationScope();
  let end: BatchesEnd | undefined;
  scope.run(doWork).then(
    (reached) => (end = reached),
    (error) => (end = asFault(error)),
  );
  try {
    for (;;) {
      await condition(() => end !== undefined || state.workInDoubt);
      if (end) return end;
      state.forgetNews();
      if ((await gate.openWork(work.run))?.request !== work.request) return undefined;
    }
  } finally {
    scope.cancel();
  }
}
