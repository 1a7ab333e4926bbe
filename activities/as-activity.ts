import { asyncLocalStorage, Context } from '@temporalio/activity';
import { ApplicationFailure, TemporalFailure } from '@temporalio/common';
import type { NativeConnection } from '@temporalio/worker';
import { codeOf, InputError, messageOf } from '../src/common/errors';
import { IS_COMMAND } from '../src/common/installation';
import { scrub } from '../src/common/secrets';

const HEARTBEAT_MS = 1000;

type Step = (...args: never[]) => Promise<unknown>;

/** Bad input, a bug, or a disk that is full or damaged: trying again would only repeat paid calls. */
export function isLasting(error: unknown): boolean {
  const kinds = [InputError, TypeError, RangeError, SyntaxError];
  return (
    kinds.some((kind) => error instanceof kind) || /^SQLITE_(FULL|IOERR|CORRUPT|READONLY)/.test(codeOf(error) ?? '')
  );
}

/** Steps read their context before they first wait. Before Node 24, carrying it further slows every promise. */
function stopCarrying(context: Context): void {
  // A program that uses the library may have activities of its own, which share this storage.
  if (!IS_COMMAND) return;
  asyncLocalStorage.disable();
  (context.client.connection as NativeConnection).callContextStorage.disable();
}

export function asFailure(error: unknown): TemporalFailure {
  if (error instanceof TemporalFailure) return error;
  return ApplicationFailure.create({ message: scrub(messageOf(error)), nonRetryable: isLasting(error) });
}

function asActivity(step: Step): Step {
  return async (...args) => {
    const context = Context.current();
    const heartbeats = setInterval(() => context.heartbeat(), HEARTBEAT_MS);
    try {
      const result = step(...args);
      stopCarrying(context);
      return await result;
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
