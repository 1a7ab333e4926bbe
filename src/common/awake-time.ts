// Time-outs and latency leave out the time for which this process stood still: a machine that slept, or SIGSTOP.

const TICK_MS = 250;
/** Ticks this far apart mean that the process was suspended. */
const GAP_MS = 1000;

let ticker: NodeJS.Timeout | undefined;
let last = { steady: 0, wall: 0 };
let suspendedMs = 0;
let suspensions = 0;

/** Like `performance.now()`, without the time spent suspended. */
export function awakeTime(): number {
  const now = { steady: performance.now(), wall: Date.now() };
  if (ticker) {
    const gap = now.steady - last.steady;
    if (gap > GAP_MS) suspendedMs += gap - TICK_MS;
    // On Linux only the wall clock runs while the machine sleeps.
    if (Math.max(gap, now.wall - last.wall) > GAP_MS) suspensions++;
  }
  ticker ??= setInterval(awakeTime, TICK_MS).unref();
  last = now;
  return now.steady - suspendedMs;
}

/** Gives a function that tells whether the process has been suspended since this call. */
export function watchForSuspension(): () => boolean {
  const count = () => {
    awakeTime();
    return suspensions;
  };
  const before = count();
  return () => count() > before;
}

/** Calls `react` after so much time awake, unless the returned function is called first. */
export function afterAwake(ms: number, react: () => void): () => void {
  const due = awakeTime() + ms;
  const check = () => {
    const left = due - awakeTime();
    if (left > 0) timer = setTimeout(check, left);
    else react();
  };
  let timer = setTimeout(check, ms);
  return () => clearTimeout(timer);
}
