import { hostname } from 'node:os';
import { codeOf } from '../src/common/errors';

/** How this process's workers name themselves to Temporal. */
export const IDENTITY = `docket-${process.pid}@${hostname()}`;

/** Temporal lists a worker for minutes after its process has ended. A guess: process ids are used again. */
export function mayRunElsewhere(identity: string): boolean {
  const [, pid, host] = /^docket-(\d+)@(.*)$/.exec(identity) ?? [];
  if (host !== hostname()) return true;
  try {
    return identity !== IDENTITY && process.kill(Number(pid), 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
