import { setImmediate as nextTurn } from 'node:timers/promises';

/**
 * Works through a stream with at most `limit` items in flight, taking no more once `stopped` or after a failure.
 * One item starts per turn of the event loop, so that work that never waits cannot starve heartbeats.
 */
export async function forEachInFlight<T>(
  items: AsyncIterable<T>,
  { limit, stopped }: { limit: number; stopped: () => boolean },
  work: (item: T) => Promise<void>,
): Promise<void> {
  const failures: unknown[] = [];
  let inFlight = 0;
  let onFinish: (() => void) | undefined;
  const finish = () => {
    inFlight--;
    onFinish?.();
  };
  const fail = (error: unknown) => {
    failures.push(error);
    finish();
  };
  const oneFinishes = () => new Promise<void>((resolve) => (onFinish = resolve));
  try {
    for await (const item of items) {
      while (inFlight >= limit) await oneFinishes();
      if (failures.length > 0 || stopped()) break;
      inFlight++;
      work(item).then(finish, fail);
      await nextTurn();
    }
  } finally {
    while (inFlight > 0) await oneFinishes();
  }
  if (failures.length > 0) throw failures[0];
}
