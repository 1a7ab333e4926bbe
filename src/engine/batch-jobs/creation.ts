/** How long a request that creates a job may go on after its work was stopped. */
export const CREATION_GRACE_MS = 30_000;
/** How often a job's sender notes that it is still at it. */
export const SHOW_LIFE_MS = 10_000;

const underway = new Set<Promise<unknown>>();

/** Resolves once the jobs that this process is creating are on record, or given up. */
export const creationsEnded = () => Promise.allSettled(underway);

/**
 * A job whose creation is cut off may run and be billed under an id that nobody knows. So once `send` has called
 * `shield`, its signal follows `stop` only after the grace.
 */
export async function sparingCreation(
  stop: AbortSignal,
  send: (signal: AbortSignal, shield: () => void) => Promise<void>,
) {
  const cutOff = new AbortController();
  let isShielded = false;
  let grace: NodeJS.Timeout | undefined;
  function onStop() {
    if (isShielded) grace = setTimeout(() => cutOff.abort(), CREATION_GRACE_MS);
    else cutOff.abort();
  }
  if (stop.aborted) onStop();
  stop.addEventListener('abort', onStop);
  const sending = send(cutOff.signal, () => {
    isShielded = true;
  });
  underway.add(sending);
  try {
    await sending;
  } finally {
    underway.delete(sending);
    stop.removeEventListener('abort', onStop);
    clearTimeout(grace);
  }
}
