import { messageOf } from '../../common/errors';
import type { AuditProblem, Place } from './types';

const MOST_LISTED = 100;

/** A problem after which nothing more can be checked. */
export class Unverifiable extends Error {
  constructor(readonly found: AuditProblem) {
    super(found.message);
  }
}

export const unreadable = (place: Place, message: string) =>
  new Unverifiable({ problem: 'unreadable', ...place, message });

export class Problems {
  readonly listed: AuditProblem[] = [];
  count = 0;

  add(problem: AuditProblem['problem'], place: Place, message: string): void {
    if (++this.count <= MOST_LISTED) this.listed.push({ problem, ...place, message });
  }

  /** Notes an inconsistency unless `holds`. */
  expect(holds: boolean, place: Place, otherwise: string): void {
    if (!holds) this.add('inconsistent', place, otherwise);
  }
}

/** A record can have the right outline and still hold what the graders or the gate cannot read. */
export async function within<T>(place: Place, what: string, check: () => T | Promise<T>): Promise<T> {
  try {
    return await check();
  } catch (error) {
    throw error instanceof Unverifiable
      ? error
      : unreadable(place, `${what} cannot be worked out: ${messageOf(error)}.`);
  }
}
