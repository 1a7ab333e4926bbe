// Most modules make no spans, and OpenTelemetry's SDK would be a third of this process's start. So it loads on first use.

import { type Context, context, propagation, ROOT_CONTEXT, TraceFlags, trace } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import { send } from './channel';

function loadSdk() {
  const { createTracerProvider } =
    require('../../telemetry/tracer-provider') as typeof import('../../telemetry/tracer-provider');
  const { CompositePropagator, W3CBaggagePropagator, W3CTraceContextPropagator } =
    require('@opentelemetry/core') as typeof import('@opentelemetry/core');
  return {
    provider: createTracerProvider({
      began: (trace_id, { id, parent, name }) => send({ began: { id, parent, name }, trace_id }),
      ended: (trace_id, span) => send({ span, trace_id }),
    }),
    propagator: new CompositePropagator({ propagators: [new W3CTraceContextPropagator(), new W3CBaggagePropagator()] }),
  };
}

let loaded: ReturnType<typeof loadSdk> | undefined;
const sdk = () => (loaded ??= loadSdk());

/** Sends Docket the spans that a module makes through the global API. */
export function startTracing(): void {
  context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
  trace.setGlobalTracerProvider({ getTracer: (...given) => sdk().provider.getTracer(...given) });
  propagation.setGlobalPropagator({
    inject: (...given) => sdk().propagator.inject(...given),
    extract: (...given) => sdk().propagator.extract(...given),
    fields: () => sdk().propagator.fields(),
  });
}

/** The context of a call, from the header that `traceparentOf` wrote. */
export function contextOf(traceparent: string | null | undefined): Context {
  const [, traceId, spanId] = traceparent?.split('-') ?? [];
  if (!traceId || !spanId) return ROOT_CONTEXT;
  return trace.setSpanContext(ROOT_CONTEXT, { traceId, spanId, traceFlags: TraceFlags.SAMPLED, isRemote: true });
}
