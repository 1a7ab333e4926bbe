import type { JsonObject } from '../../common/json';
import type { StoredSpan } from '../../model/span';

/** The host speaks on these, and not on its standard streams, which the user's code may read and write. */
export const REQUESTS_FD = 3;
export const REPLIES_FD = 4;

export interface ModuleCall {
  /** Absolute. */
  file: string;
  /** `load` only loads the file. */
  as: 'load' | 'system' | 'grader' | 'prepare';
  traceparent?: string;
}

/** A `command`'s request, and the function that it is for. */
export type HostRequest = { id: number; module: ModuleCall } & Record<string, unknown>;

export type ToHost = HostRequest | { abort: number; reason: string } | { ping: true };

/** A `command`'s reply, and how long the function took. */
export interface HostReply {
  id: number;
  output?: unknown;
  error?: JsonObject;
  duration_ms: number;
  /** The process was computing for most of that time, for this call or another. */
  busy: boolean;
}

export type FromHost =
  | HostReply
  | { started: number }
  | { variables: Record<string, string> }
  | { printed: string }
  | { span: StoredSpan; trace_id: string }
  | { pong: true };
