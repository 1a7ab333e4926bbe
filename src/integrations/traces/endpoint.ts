import { InputError } from '../../common/errors';

const PROTOCOLS = ['http/protobuf', 'http/json', 'grpc'] as const;

export interface Endpoint {
  protocol: (typeof PROTOCOLS)[number];
  url: string;
  /** Its host and port: the rest can hold a key. */
  shown: string;
}

const variable = (name: string) => process.env[name]?.trim() || undefined;

/** One of the exporter's standard settings. The one for traces goes before the one for all signals. */
export const otlpSetting = (name: string) =>
  variable(`OTEL_EXPORTER_OTLP_TRACES_${name}`) ?? variable(`OTEL_EXPORTER_OTLP_${name}`);

/** `undefined` when traces are to be sent. */
export function whyNotSending(): string | undefined {
  if (variable('OTEL_SDK_DISABLED')?.toLowerCase() === 'true') return 'OTEL_SDK_DISABLED is true.';
  const exporters = (variable('OTEL_TRACES_EXPORTER') ?? 'otlp').toLowerCase().split(/\s*,\s*/);
  if (!exporters.includes('otlp')) return 'OTEL_TRACES_EXPORTER does not name otlp.';
  return otlpSetting('ENDPOINT') ? undefined : "set OTEL_EXPORTER_OTLP_ENDPOINT to your collector's address.";
}

/** Read here, since an exporter that cannot read its address sends to a default one instead. */
export function otlpEndpoint(): Endpoint {
  const named = otlpSetting('PROTOCOL')?.toLowerCase() ?? 'http/protobuf';
  const protocol = PROTOCOLS.find((known) => known === named);
  if (!protocol) throw new InputError(`OTEL_EXPORTER_OTLP_PROTOCOL must be one of ${PROTOCOLS.join(', ')}.`);
  const given = otlpSetting('ENDPOINT') ?? '';
  const address = protocol === 'grpc' && !given.includes('://') ? `https://${given}` : given;
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) {
    throw new InputError('OTEL_EXPORTER_OTLP_ENDPOINT must be an address that begins with http:// or https://.');
  }
  const isWhole = protocol === 'grpc' || variable('OTEL_EXPORTER_OTLP_TRACES_ENDPOINT') !== undefined;
  return { protocol, url: isWhole ? given : `${given.replace(/\/$/, '')}/v1/traces`, shown: new URL(address).host };
}

/** The standard opt-in to content in GenAI telemetry. */
export const capturesContent = () =>
  /^(true|span_only|event_only|span_and_event)$/i.test(
    variable('OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT') ?? '',
  );
