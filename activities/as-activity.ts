import { Context } from '@temporalio/activity';
import { ApplicationFailure, TemporalFailure } from '@temporalio/common';
import { isLasting, messageOf } from '../src/common/errors';
import { scrub } from '../src/common/secrets';
import type { BatchProgress } from '../workflows/messages';

const HEARTBEAT_MS = 1000;

type Step = (...args: never[]) => Promise<unknown>;

const progress = new WeakMap<Context, BatchProgress>();

/** Has the activity's heartbeats carry this, as it stands at each. */
export const reportProgress = (details: BatchProgress) => void progress.set(Context.current(), details);

export function asFailure(error: unknown): TemporalFailure {
  if (error instanceof TemporalFailure) return error;
  return ApplicationFailure.create({ message: scrub(messageOf(error)), nonRetryable: isLasting(error) });
}

function asActivity(step: Step): Step {
  return async (...args) => {
    const context = Context.current();
    const heartbeats = setInterval(() => context.heartbeat(progress.get(context)), HEARTBEAT_MS);
    try {
      return await step(...args);
    } catch (error) {
      throw asFailure(error);
    } finally {
      clearInterval(heartbeats);
    }
  };
}

/** Makes each step heartbeat while it runs, and keeps keys out of the failures that history records. */
export function asActivities<Steps extends { [Name in keyof Steps]: Step }>(steps: Steps): Steps {
  return Object.fromEntries(Object.entries<Step>(steps).map(([name, step]) => [name, asActivity(step)])) as Steps;
}
