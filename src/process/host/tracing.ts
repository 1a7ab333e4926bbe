// Most modules make no spans, and OpenTelemetry's SDK would be a third of this process's start. So it loads on first use.

import { type Context, context, propagation, ROOT_CONTEXT, TraceFlags, trace } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import { send } from './channel';

let isLoaded = false;

/** Gives the API after the SDK has taken the place of the stand-ins below. */
function withSdk<Api>(api: Api): Api {
  if (isLoaded) return api;
  isLoaded = true;
  trace.disable();
  propagation.disable();
  const { forwardSpans }: typeof import('../../telemetry/recorder') = require('../../telemetry/recorder');
  forwardSpans(
    (trace_id, { id, parent, name }) => send({ began: { id, parent, name }, trace_id }),
    (trace_id, span) => send({ span, trace_id }),
  );
  return api;
}

/** Sends Docket the spans that a module makes through the global API. */
export function startTracing(): void {
  context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
  trace.setGlobalTracerProvider({ getTracer: (name, version) => withSdk(trace).getTracer(name, version) });
  propagation.setGlobalPropagator({
    inject: (...given) => withSdk(propagation).inject(...given),
    extract: (...given) => withSdk(propagation).extract(...given),
    fields: () => withSdk(propagation).fields(),
  });
}

/** The context of a call, from the header that `traceparentOf` wrote. */
export function contextOf(traceparent: string | null | undefined): Context {
  const [, traceId, spanId] = traceparent?.split('-') ?? [];
  if (!traceId || !spanId) return ROOT_CONTEXT;
  return trace.setSpanContext(ROOT_CONTEXT, { traceId, spanId, traceFlags: TraceFlags.SAMPLED, isRemote: true });
}
