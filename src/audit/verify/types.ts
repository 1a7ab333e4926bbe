import type { Decision } from '../../gate/types';
import type { Plan } from '../../suite/plan';
import type { RecordName } from '../export/format';

export interface Place extends RecordName {
  file?: string;
  /** From 1. For a dropped record, the line that it had. */
  line?: number;
}

export interface AuditProblem extends Place {
  /**
   * `changed`, `added`, `dropped`: the bytes differ from what was exported. `inconsistent`: the records contradict
   * each other, or what is worked out again from them. `seal`: it ends with another decision than the one expected.
   */
  problem: 'changed' | 'added' | 'dropped' | 'unreadable' | 'inconsistent' | 'signature' | 'seal';
  message: string;
}

/** Verdicts that could be checked only by their hash. `time_limit`: code that ran out of time, then or now. */
export interface HashOnly {
  grader: string;
  why: 'judge' | 'program' | 'human' | 'time_limit' | 'secret';
  verdicts: number;
}

export interface Checked {
  cases: number;
  samples: number;
  grades: number;
  records: number;
  decisions: number;
  /** Verdicts of built-in code that were made again. */
  verdicts_rerun: number;
  /** Answers whose reply was read again from the raw response. */
  replies_derived: number;
}

export interface Unproven {
  code: 'last_decision' | 'origin';
  message: string;
}

export interface Verification {
  /** The export agrees with itself, and with the seal and the key if they were given. */
  ok: boolean;
  /** It is `ok`, nothing is `not_proven`, and its decision is a pass of the whole set that stood when it was exported. */
  may_ship: boolean;
  /** `null` when no seal was given, or other problems came first. */
  seal_matches: boolean | null;
  /** What being `ok` does not show, for want of a seal. */
  not_proven: Unproven[];
  /** These five are what the export states. Rely on them only if it is `ok`. */
  run: string | null;
  decision: Decision | null;
  /** The hash of the last sealed decision. */
  seal: string | null;
  stale: string | null;
  dataset: Plan['dataset'] | null;
  /** `untrusted`: sound, but made with a key that the caller did not name. */
  signature: { status: 'trusted' | 'untrusted' | 'unsigned' | 'invalid' | 'unchecked'; key_id: string | null };
  /** `null` when the files were too damaged for their records to be checked. */
  checked: Checked | null;
  hash_only: HashOnly[];
  /** What else could not be checked. */
  notes: string[];
  problems: AuditProblem[];
  /** Problems beyond the listed ones. */
  more_problems: number;
}
