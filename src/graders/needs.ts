import type { PerRole } from '../model/role';
import type { GraderInfo } from '../model/verdict';

/** It asks a judge or the user's program, and so takes time and can fail. */
export const needsHelp = (info: GraderInfo | undefined) => info?.judge !== undefined || info?.by === 'program';

/** The baseline's repeat that a pairwise judge sets beside this repeat of the candidate. */
export function counterpartOf(repeat: number, planned: PerRole<number>): number | undefined {
  return planned.baseline > 0 ? repeat % planned.baseline : undefined;
}

/** These two can fail any sample, also of a case that does not list them. */
export const LEAKS = 'must_not_contain';
export const EMPTY_REPLY = 'empty_reply';
