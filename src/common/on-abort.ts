const watchers = new WeakMap<AbortSignal, Set<() => void>>();

function tellWatchers(this: AbortSignal): void {
  for (const watcher of [...(watchers.get(this) ?? [])]) watcher();
}

/** Calls `react` on abort, until the returned function is called. Thousands of calls can share one signal. */
export function onAbort(signal: AbortSignal, react: () => void): () => void {
  const all = watchers.get(signal) ?? new Set();
  if (all.size === 0) {
    watchers.set(signal, all);
    signal.addEventListener('abort', tellWatchers, { once: true });
  }
  all.add(react);
  return () => {
    // Node keeps a signal of `AbortSignal.any` in memory for as long as it has a listener.
    if (all.delete(react) && all.size === 0) signal.removeEventListener('abort', tellWatchers);
  };
}
