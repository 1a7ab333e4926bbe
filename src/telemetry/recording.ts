import type { StoredSpan } from '../model/span';

/** A system that makes more spans for one sample is looping. */
const SPANS_PER_TRACE = 10_000;

/** The spans of each trace that is being recorded. Any other span is dropped. */
export const recording = new Map<string, StoredSpan[]>();

export function keepSpan(trace_id: string, span: StoredSpan): void {
  const spans = recording.get(trace_id);
  if (spans && (spans.length < SPANS_PER_TRACE || !span.parent)) spans.push(span);
}
