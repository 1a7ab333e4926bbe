import type { Decision } from '../../gate/types';
import type { RecordName } from '../export-format';

export interface Place extends RecordName {
  file?: string;
  /** From 1. For a dropped record, the line that it had. */
  line?: number;
}

export interface AuditProblem extends Place {
  /**
   * `changed`, `added`, `dropped`: the bytes differ from what was exported. `inconsistent`: the records contradict
   * each other, or what is worked out again from them.
   */
  problem: 'changed' | 'added' | 'dropped' | 'unreadable' | 'inconsistent' | 'signature';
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

export interface Verification {
  ok: boolean;
  /** These four are what the export states. Rely on them only if it is `ok`. */
  run: string | null;
  decision: Decision | null;
  /** The hash of the last sealed decision. */
  seal: string | null;
  stale: string | null;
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
