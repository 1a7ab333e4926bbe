import { type HrTime, SpanKind, SpanStatusCode, TraceFlags } from '@opentelemetry/api';
import { resources, type tracing } from '@opentelemetry/sdk-node';
import { codeOf, messageOf, ServiceError } from '../../common/errors';
import { VERSION } from '../../common/installation';
import { scrub } from '../../common/secrets';
import type { StoredSpan } from '../../model/span';
import { type Endpoint, otlpSetting } from './endpoint';

const { detectResources, envDetector, resourceFromAttributes } = resources;

const SPANS_PER_REQUEST = 512;
/** Also in UTF-8 this stays below the 4 MB that gRPC servers take. */
const CHARACTERS_PER_REQUEST = 1_000_000;
const QUICK_ANSWER_MS = 500;
const STANDARD_TIMEOUT_MS = 10_000;

const EXPORTERS = {
  'http/protobuf': () => import('@opentelemetry/exporter-trace-otlp-proto'),
  'http/json': () => import('@opentelemetry/exporter-trace-otlp-http'),
  grpc: () => import('@opentelemetry/exporter-trace-otlp-grpc'),
};

const SCOPE = { name: 'docket', version: VERSION };

function hrTime(milliseconds: number): HrTime {
  const microseconds = Math.round(milliseconds * 1e3);
  return [Math.floor(microseconds / 1e6), (microseconds % 1e6) * 1e3];
}

const contextOf = (traceId: string, spanId: string) => ({ traceId, spanId, traceFlags: TraceFlags.SAMPLED });

function toReadable(
  traceId: string,
  span: StoredSpan,
  resource: tracing.ReadableSpan['resource'],
): tracing.ReadableSpan {
  const { name, kind = SpanKind.INTERNAL, attributes, error, events = [], links = [] } = span;
  return {
    name,
    kind,
    attributes,
    spanContext: () => contextOf(traceId, span.id),
    parentSpanContext: span.parent === undefined ? undefined : contextOf(traceId, span.parent),
    startTime: hrTime(span.start_ms),
    endTime: hrTime(span.start_ms + span.duration_ms),
    duration: hrTime(span.duration_ms),
    status: error === undefined ? { code: SpanStatusCode.UNSET } : { code: SpanStatusCode.ERROR, message: error },
    events: events.map(({ time_ms, ...event }) => ({ ...event, time: hrTime(time_ms) })),
    links: links.map((link) => ({ context: contextOf(link.trace_id, link.span_id) })),
    ended: true,
    resource,
    instrumentationScope: SCOPE,
    droppedAttributesCount: 0,
    droppedEventsCount: 0,
    droppedLinksCount: 0,
  };
}

function describeFailure(error: Error): string {
  const status = error.name === 'OTLPExporterError' && codeOf(error) !== 'undefined' ? `HTTP ${codeOf(error)} ` : '';
  const said = scrub(messageOf(error) || (codeOf(error) ?? ''));
  return (
    status +
    said
      .replace(/[\p{Cc}\s]+/gu, ' ')
      .slice(0, 200)
      .replace(/[. ]+$/, '')
  );
}

/** Sends spans in batches, and waits for each: a queue that is never longer than one request drops nothing. */
export class OtlpSender {
  sent = 0;
  private batch: tracing.ReadableSpan[] = [];
  private characters = 0;
  private readonly exporters = new Map<number, tracing.SpanExporter>();
  private readonly timeoutMs = Number(otlpSetting('TIMEOUT')) > 0 ? Number(otlpSetting('TIMEOUT')) : undefined;
  // Only the environment's detector: the others tell the host's name and the command's arguments.
  private readonly resource = resourceFromAttributes({ 'service.name': 'docket', 'service.version': VERSION }).merge(
    detectResources({ detectors: [envDetector] }),
  );

  /** If `impatient`, the first span goes alone, and the endpoint must answer it at once. */
  constructor(
    private readonly endpoint: Endpoint,
    private readonly impatient: boolean,
  ) {}

  private get probing(): boolean {
    return this.impatient && this.sent === 0;
  }

  async add(traceId: string, span: StoredSpan): Promise<void> {
    this.batch.push(toReadable(traceId, span, this.resource));
    this.characters += JSON.stringify(span).length;
    if (this.probing || this.batch.length >= SPANS_PER_REQUEST || this.characters >= CHARACTERS_PER_REQUEST) {
      await this.flush();
    }
  }

  /** Resolves once the endpoint has taken all that was added. */
  async flush(): Promise<void> {
    const { batch } = this;
    if (batch.length === 0) return;
    [this.batch, this.characters] = [[], 0];
    const timeoutMs = this.timeoutMs ?? (this.probing ? QUICK_ANSWER_MS : STANDARD_TIMEOUT_MS);
    const exporter = await this.exporterWith(timeoutMs);
    let timer: NodeJS.Timeout | undefined;
    const failure = await new Promise<string | undefined>((resolve) => {
      // The exporter's own limit starts only once it is connected.
      timer = setTimeout(resolve, timeoutMs, `no answer within ${timeoutMs} ms`);
      exporter.export(batch, ({ error }) => resolve(error && describeFailure(error)));
    }).finally(() => clearTimeout(timer));
    if (failure !== undefined)
      throw new ServiceError(`Traces could not be sent to ${this.endpoint.shown}: ${failure}.`);
    this.sent += batch.length;
  }

  /** Does not wait for a request that was given up. */
  close(): void {
    for (const exporter of this.exporters.values()) exporter.shutdown().catch(() => undefined);
  }

  private async exporterWith(timeoutMillis: number): Promise<tracing.SpanExporter> {
    const { protocol, url } = this.endpoint;
    const { OTLPTraceExporter } = await EXPORTERS[protocol]();
    const exporter = this.exporters.get(timeoutMillis) ?? new OTLPTraceExporter({ url, timeoutMillis });
    this.exporters.set(timeoutMillis, exporter);
    return exporter;
  }
}
