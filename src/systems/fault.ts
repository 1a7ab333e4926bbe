import type { ErrorKind } from '../model/response';

export interface FaultDetails {
  /** It may pass, so another attempt is worth making. */
  retry?: boolean;
  /** Another call may have caused it, so the next attempt starts at once and uses up no retry. */
  blameless?: boolean;
  /** It died or hung in a process, so the next attempt gets one of its own. */
  alone?: boolean;
  /** `at_first`: only while no call has been answered, since after that the cause is likely the case. */
  halts?: 'always' | 'at_first';
  status?: number;
  request_id?: string;
  raw?: string;
  retry_after_ms?: number;
}

/** Why an attempt gave no answer. */
export class Fault extends Error {
  constructor(
    readonly kind: ErrorKind,
    message: string,
    readonly details: FaultDetails = {},
  ) {
    super(message);
  }
}
