export interface WebhookNames {
  url_env: string;
  secret_env?: string;
}

/** A place that is kept told of a run: `status`, `comment` or `webhook:` and the variable of its address. */
export interface RunNotice {
  run: string;
  target: string;
}

export interface FailureNotice {
  schedule: string;
  suite: string;
  webhook: WebhookNames;
  at: string;
  reason: string;
}

export type Notice = RunNotice | FailureNotice;

export type Sent =
  /** `holds_ms`: how long until the clock alone makes what was told out of date. */
  | { outcome: 'told'; holds_ms: number | null }
  | { outcome: 'failed'; retry_after_ms: number }
  /** The receiver wants no more. */
  | { outcome: 'refused' };
