import { jsonInCell } from '../../cases/expectation';
import { asText, isJsonObject, type Json, type JsonObject } from '../../common/json';
import { valueAt, valuesAt } from '../../common/path';
import { CONTENT } from '../../telemetry/genai';

// OpenTelemetry spans, as OTLP JSON or as an SDK prints them, made into flat log lines.

const objectsAt = (root: Json, path: string) => valuesAt(root, path).filter(isJsonObject);

/** OTLP wraps each value in an object that names its type. */
function unwrap(value: Json | undefined): Json {
  if (!isJsonObject(value)) return value ?? null;
  if (value.arrayValue) return objectsAt(value, 'arrayValue.values.*').map(unwrap);
  if (value.kvlistValue) return attributesOf(valueAt(value, 'kvlistValue.values'));
  return Object.values(value)[0] ?? null;
}

function attributesOf(attributes: Json | undefined): JsonObject {
  if (!Array.isArray(attributes)) return isJsonObject(attributes) ? attributes : {};
  return Object.fromEntries(
    attributes.filter(isJsonObject).map(({ key, value }) => [asText(key ?? ''), unwrap(value)]),
  );
}

function messagesIn(attributes: JsonObject, { messages, flat }: typeof CONTENT.input): Json | undefined {
  const whole = attributes[messages] ?? attributes[flat];
  // A list that is nested too deeply, or cut short by a limit on the length of attributes, is no input.
  if (typeof whole === 'string' && /^\s*\[/.test(whole)) return jsonInCell(whole, () => undefined);
  if (whole !== undefined) return whole;
  const list: Json[] = [];
  const part = (name: string) => attributes[`${flat}.${list.length}.${name}`] ?? null;
  while (part('role') !== null || part('content') !== null) list.push({ role: part('role'), content: part('content') });
  return list.length > 0 ? list : undefined;
}

function lineOf(span: JsonObject): JsonObject {
  const sources = [...objectsAt(span, 'events.*'), span].map(({ attributes }) =>
    Object.entries(attributesOf(attributes)),
  );
  const attributes: JsonObject = Object.fromEntries(sources.flat());
  const traceId = span.traceId ?? span.trace_id ?? valueAt(span, 'context.trace_id');
  const status = valueAt(span, 'status.code') ?? valueAt(span, 'status.status_code');
  return {
    ...attributes,
    input: messagesIn(attributes, CONTENT.input) ?? null,
    output: messagesIn(attributes, CONTENT.output) ?? null,
    trace_id: typeof traceId === 'string' ? traceId.replace(/^0x/, '') : null,
    error: status === 2 || (typeof status === 'string' && status.endsWith('ERROR')),
  };
}

/** The log lines in a record: itself, or one for each span. */
export function linesIn(record: JsonObject): JsonObject[] {
  if (record.resourceSpans) return objectsAt(record, 'resourceSpans.*.scopeSpans.*.spans.*').map(lineOf);
  const hasSpanId = record.spanId ?? record.span_id ?? valueAt(record, 'context.span_id');
  return [hasSpanId && record.attributes && record.input === undefined ? lineOf(record) : record];
}

function textOf({ parts, content }: JsonObject): string {
  const texts = [parts ?? content].flat().map((part) => {
    if (!isJsonObject(part)) return part;
    return /(^|_)text$/.test(asText(part.type ?? '')) ? (part.content ?? part.text) : undefined;
  });
  return texts.filter((text) => typeof text === 'string').join('\n');
}

/** What one side said in a list of chat messages; `undefined` for any other value. */
export function saidBy(role: 'user' | 'assistant', value: Json): string[] | undefined {
  const isChat = Array.isArray(value) && value.every((message) => isJsonObject(message) && 'role' in message);
  if (!isChat) return undefined;
  const own = (value as JsonObject[]).filter((message) => (message.role ?? role) === role);
  return own.map(textOf).filter((text) => text.trim() !== '');
}
