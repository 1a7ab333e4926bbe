import { EventEmitter } from 'node:events';
import { afterAwake } from '../common/awake-time';
import { onAbort } from '../common/on-abort';

/** Node fires a longer timer at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

function startTimer(ms: number, react: () => void): NodeJS.Timeout {
  return setTimeout(react, Math.min(Math.max(ms, 0), LONGEST_TIMER_MS));
}

/** Waits for a time or a promise, and no longer once a signal has aborted. */
export function waitFor(what: number | Promise<unknown>, signals: AbortSignal[]): Promise<void> {
  if (signals.some((signal) => signal.aborted)) return Promise.resolve();
  return new Promise((resolve) => {
    const done = () => {
      clearTimeout(timer);
      for (const forget of watching) forget();
      resolve();
    };
    const watching = signals.map((signal) => onAbort(signal, done));
    const timer = typeof what === 'number' ? startTimer(what, done) : undefined;
    if (typeof what !== 'number') what.then(done, done);
  });
}

/** Tells work that it is no longer wanted. undici takes it as it is, and an `AbortSignal` is dear to make for each call. */
export class Cutoff extends EventEmitter {
  aborted = false;
  reason: unknown;
  private controller?: AbortController;

  get signal(): AbortSignal {
    this.controller ??= new AbortController();
    if (this.aborted) this.controller.abort(this.reason);
    return this.controller.signal;
  }

  abort(reason: unknown): void {
    this.aborted = true;
    this.reason = reason;
    this.controller?.abort(reason);
    this.emit('abort');
  }
}

interface Deadline {
  ms: number;
  late: () => Error;
  signal?: AbortSignal;
}

/** Rejects at the deadline or on abort, whether or not `work` heeds its cutoff. */
export function withDeadline<T>({ ms, late, signal }: Deadline, work: (cutoff: Cutoff) => Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const cutoff = new Cutoff();
    const tidy = () => {
      cancelTimer();
      forget?.();
    };
    const giveUp = (reason: unknown) => {
      tidy();
      reject(reason);
      cutoff.abort(reason);
    };
    const cancelTimer = afterAwake(ms, () => giveUp(late()));
    const forget = signal && onAbort(signal, () => giveUp(signal.reason));
    work(cutoff).then(resolve, reject).finally(tidy);
  });
}
