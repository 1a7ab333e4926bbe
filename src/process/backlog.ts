import { awakeTime } from '../common/awake-time';
import type { OpenRequest } from './line-process';

/** The open requests of each host of the user's code, oldest first. */
const queues = new Set<ReadonlyMap<string, OpenRequest>>();

export function watchBacklog(open: ReadonlyMap<string, OpenRequest>, until: Promise<void>): void {
  queues.add(open);
  void until.then(() => queues.delete(open));
}

/** How long the oldest call has waited that no module or Python function has yet started on. */
export function backlogMs(): number {
  const waiting = [...queues].flatMap((open) => [...open.values()].find(({ started }) => !started) ?? []);
  return Math.max(0, ...waiting.map(({ sentAt }) => awakeTime() - sentAt));
}
