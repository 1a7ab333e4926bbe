import { type HrTime, SpanStatusCode } from '@opentelemetry/api';
import { AlwaysOnSampler, NodeTracerProvider, type ReadableSpan } from '@opentelemetry/sdk-trace-node';
import type { ReportedSpan } from '../model/span';

type OnSpan = (trace_id: string, span: ReportedSpan) => void;

/** Spans are read whole, and cut only for the store. */
const spanLimits = { attributeValueLengthLimit: Number.POSITIVE_INFINITY, attributeCountLimit: 10_000 };

const milliseconds = ([seconds, nanoseconds]: HrTime) => seconds * 1e3 + Math.round(nanoseconds / 1e3) / 1e3;

function toReported(span: ReadableSpan): ReportedSpan {
  const stored: ReportedSpan = {
    id: span.spanContext().spanId,
    parent: span.parentSpanContext?.spanId,
    name: span.name,
    kind: span.kind || undefined,
    start_ms: milliseconds(span.startTime),
    duration_ms: milliseconds(span.duration),
    attributes: span.attributes,
    scope: span.instrumentationScope.name,
    dropped: span.droppedAttributesCount > 0,
  };
  if (span.status.code === SpanStatusCode.ERROR) stored.error = span.status.message ?? '';
  if (span.events.length > 0) {
    stored.events = span.events.map(({ name, time, attributes = {} }) => ({
      name,
      time_ms: milliseconds(time),
      attributes,
    }));
  }
  if (span.links.length > 0) {
    stored.links = span.links.map((link) => ({ trace_id: link.context.traceId, span_id: link.context.spanId }));
  }
  return stored;
}

/** Not `NodeSDK`: spans are evidence, so neither OTEL_SDK_DISABLED nor a host program's sampler may turn them off. */
export function createTracerProvider({ began, ended }: { began?: OnSpan; ended: OnSpan }): NodeTracerProvider {
  return new NodeTracerProvider({
    sampler: new AlwaysOnSampler(),
    spanLimits,
    spanProcessors: [
      {
        onStart: (span) => began?.(span.spanContext().traceId, toReported(span)),
        onEnd: (span) => ended(span.spanContext().traceId, toReported(span)),
        forceFlush: async () => undefined,
        shutdown: async () => undefined,
      },
    ],
  });
}
