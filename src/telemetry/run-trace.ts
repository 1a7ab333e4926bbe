import type { StoredSpan } from '../model/span';

export interface SpanAddress {
  trace_id: string;
  span_id: string;
}

/** The root span of a run's own trace. It follows from the plan, so every worker knows it without asking. */
export function runSpan({ plan_hash }: { plan_hash: string }): SpanAddress {
  return { trace_id: plan_hash.slice(0, 32), span_id: plan_hash.slice(32, 48) };
}

/** The root span of a sample's trace, which ends last. */
export function sampleSpan({ trace_id, spans }: { trace_id: string; spans: StoredSpan[] }): SpanAddress {
  return { trace_id, span_id: (spans.at(-1) as StoredSpan).id };
}
