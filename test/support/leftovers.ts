// Jest runs one file after another in a process. A repeating timer or an AsyncLocalStorage that a file leaves behind
// holds all of its modules in memory, and each such storage slows every promise of the later files.
import { AsyncLocalStorage } from 'node:async_hooks';

/** Node's own classes are all that the files share. */
const RELEASE = Symbol.for('release what the last test file left');
AsyncLocalStorage[RELEASE]?.();

const storages = new Set();
const timers = [];
const { run } = AsyncLocalStorage.prototype;
const { setInterval, clearInterval } = globalThis;

AsyncLocalStorage.prototype.run = function (...given) {
  storages.add(this);
  return run.apply(this, given);
};

globalThis.setInterval = (...given) => {
  timers.push(setInterval(...given));
  return timers.at(-1);
};

AsyncLocalStorage[RELEASE] = () => {
  AsyncLocalStorage.prototype.run = run;
  for (const storage of storages) storage.disable();
  for (const timer of timers) clearInterval(timer);
};
