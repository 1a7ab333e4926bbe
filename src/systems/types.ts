import type { Span } from '@opentelemetry/api';
import type { Case } from '../cases/types';
import type { Json, JsonObject } from '../common/json';

export const ERROR_KINDS = ['timeout', 'rate_limit', 'auth', 'provider', 'fixture', 'system', 'grader'] as const;

export type ErrorKind = (typeof ERROR_KINDS)[number];

export interface CallError {
  kind: ErrorKind;
  message: string;
  /** No later call can succeed until the user acts: a wrong key, a spent quota, an unknown model. Stops the run. */
  halts?: true;
}

/** Cached tokens are part of `input_tokens`, whatever way the provider counts them. */
export interface Usage {
  input_tokens?: number;
  output_tokens?: number;
  total_tokens?: number;
  cache_read_tokens?: number;
  cache_write_tokens?: number;
}

export interface ToolCall {
  name: string;
  /** Parsed when it is JSON, and otherwise the text as the model wrote it. */
  arguments: Json;
  result?: Json;
}

/** One reply of a system, in the one form that graders read. */
export interface Reply {
  output: Json;
  /** Already split. Absent: the system did not state its action. */
  action?: string[];
  citations?: string[];
  retrieved?: Json[];
  tool_calls?: ToolCall[];
  /** What each stage of the system produced, in order. */
  stages?: JsonObject;
  logs?: string[];
  /** Set when the provider says that the answer was refused or cut short. It is graded all the same. */
  ended?: 'refused' | 'truncated';
}

/** It says nothing, and calls no tool. */
export const isEmptyReply = ({ output, tool_calls }: Reply): boolean =>
  !tool_calls?.length && (output === null || (typeof output === 'string' && !/[^\s\p{Cf}]/u.test(output)));

export interface Attempt {
  started_at: string;
  duration_ms: number;
  /** From 0, in a conversation. */
  turn?: number;
  status?: number;
  request_id?: string;
  error?: CallError;
  /** The body that came with an error. */
  raw?: string;
  /** The wait before the next attempt. */
  backoff_ms?: number;
}

/** What a call cost, over all its turns. Unknown is `null`, never 0. */
export interface Spend {
  usage: Usage | null;
  cost_usd: number | null;
}

export interface Answered extends Spend {
  status: 'answered';
  /** In a conversation, the last turn's. */
  reply: Reply;
  /** Only in a conversation: every turn's reply, the last included. */
  turns?: Reply[];
  /** The response as it came; a list when several calls made up the answer. */
  raw: Json;
  attempts: Attempt[];
  /** Of the attempts that answered, without queueing and backing off; `null` for a recorded result without one. */
  latency_ms: number | null;
  /** The model that the provider says it served, and where. */
  served_model?: string;
  url?: string;
  /** The entry of the price table that `cost_usd` comes from. */
  priced_as?: string;
  /** The trace id that the system reported for its own work. */
  system_trace_id?: string;
}

export interface Errored extends Spend {
  status: 'errored';
  error: CallError;
  attempts: Attempt[];
}

export type Response = Answered | Errored;

/** A fixture that a case names, ready for a system or a judge. */
export interface PreparedFixture {
  /** As written after `fixture://`. */
  name: string;
  /** Absolute. */
  path: string;
  sha256: string;
  media_type: string;
  /** What the suite's `prepare` made of it; without `prepare`, the content of a text file. */
  prepared?: Json;
}

export type PreparedFixtures = Record<string, PreparedFixture>;

/** On whose behalf calls are made. */
export interface Caller {
  signal: AbortSignal;
  /** Default: the active span. */
  parent?: Span;
}

export interface SampleRequest extends Caller {
  /** The system is sent the input and the metadata, and nothing of what is expected. */
  case: Case;
  repeat: number;
  fixtures: PreparedFixtures;
}

export interface CallSettings {
  /** The suite's folder. */
  dir: string;
  timeout_s: number;
  retries: number;
  /** The part of the run's `requests_per_minute` that this instance may use, in (0, 1]. */
  share: number;
  /** What the case files call their input, where that is not `input`. */
  inputFields?: string[];
}

/** A system that is ready to be called. The caller limits how many samples are in flight. */
export interface System {
  /** Retries and paces. Every fault becomes an `Errored`; it rejects only when the signal aborts. */
  sample(request: SampleRequest): Promise<Response>;
  /** For stored results: how many there are for a case. */
  storedRepeats?(caseId: string): number;
  close(): Promise<void>;
}

export interface Question {
  system: string;
  user: string;
  /** Documents and images to send as files. */
  files?: PreparedFixture[];
  /** The JSON Schema that the reply should follow. The caller still validates the reply. */
  schema?: JsonObject;
  signal: AbortSignal;
}

/** A model that a judge can ask, with the same retries, pacing, spans and cost as a system. */
export interface Model {
  ask(question: Question): Promise<Response>;
  close(): Promise<void>;
}
