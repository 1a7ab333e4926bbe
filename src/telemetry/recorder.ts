import { type Span, TraceFlags, trace } from '@opentelemetry/api';
import { VERSION } from '../common/installation';
import type { StoredSpan } from '../model/span';
import { keepSpan, recording } from './recording';
import type { SpanAddress } from './run-trace';
import { startSpan, useTracer } from './spans';
import { createTracerProvider } from './tracer-provider';

const provider = createTracerProvider({ ended: keepSpan });
// Gives the global API its context manager, on which the active span depends.
provider.register();
useTracer(provider.getTracer('docket', VERSION));

export interface Recorded<T> {
  result: T;
  trace_id: string;
  spans: StoredSpan[];
}

const spanContextOf = ({ trace_id, span_id }: SpanAddress) => ({
  traceId: trace_id,
  spanId: span_id,
  traceFlags: TraceFlags.SAMPLED,
});

/** Gives `work` the root span of a new trace, which links to `link`. */
export async function recordTrace<T>(
  name: string,
  { attributes, link }: { attributes: StoredSpan['attributes']; link: SpanAddress },
  work: (root: Span) => Promise<T>,
): Promise<Recorded<T>> {
  const root = startSpan(name, { root: true, attributes, links: [{ context: spanContextOf(link) }] });
  const trace_id = root.spanContext().traceId;
  const spans: StoredSpan[] = [];
  recording.set(trace_id, spans);
  try {
    return { result: await work(root), trace_id, spans };
  } finally {
    root.end();
    recording.delete(trace_id);
  }
}

/** Gives `work` a span that has already been stored, and records the spans that it adds to that trace. */
export async function recordBeneath<T>(parent: SpanAddress, work: (parent: Span) => Promise<T>): Promise<Recorded<T>> {
  const { trace_id } = parent;
  const spans: StoredSpan[] = [];
  recording.set(trace_id, spans);
  try {
    const result = await work(trace.wrapSpanContext(spanContextOf(parent)));
    return { result, trace_id, spans };
  } finally {
    if (recording.get(trace_id) === spans) recording.delete(trace_id);
  }
}
