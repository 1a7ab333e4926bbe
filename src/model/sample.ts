import type { Response } from './response';
import type { Role } from './role';
import type { StoredSpan } from './span';

export interface SampleKey {
  run: string;
  case_id: string;
  role: Role;
  repeat: number;
  /** From 0. Only an errored sample is followed by another, and the last one counts. */
  round: number;
}

/** One response of one system to one case, as it is stored and hashed. */
export type Sample = SampleKey &
  Response & {
    trace_id: string;
    spans: StoredSpan[];
    /** The variables whose values were taken out of the reply. `leaked`: it is a key, and the case does not hold it. */
    secrets?: { name: string; leaked: boolean }[];
    /** The run that made the call, when this one only reuses the response. */
    reused_from?: string;
  };
