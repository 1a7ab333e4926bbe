const watchers = new WeakMap<AbortSignal, Set<() => void>>();

/** Calls `react` on abort, until the returned function is called. Thousands of calls can share one signal. */
export function onAbort(signal: AbortSignal, react: () => void): () => void {
  const known = watchers.get(signal);
  const all = known ?? new Set();
  if (!known) {
    watchers.set(signal, all);
    signal.addEventListener('abort', () => {
      for (const watcher of [...all]) watcher();
    });
  }
  all.add(react);
  return () => all.delete(react);
}
