import { inspect } from 'node:util';
import { createJiti } from 'jiti';
import { codeOf, messageOf } from '../../common/errors';
import type { Json, JsonObject } from '../../common/json';
import { checkedJson } from '../checked-json';
import type { ModuleCall } from './messages';

type UserFunction = (...args: unknown[]) => unknown;
type Caller = (run: UserFunction, fields: Record<string, unknown>, signal: AbortSignal) => Promise<unknown>;

const loaded = new Map<string, Promise<UserFunction>>();

async function importDefault(file: string): Promise<UserFunction> {
  const exported = await createJiti(file).import(file);
  const found = Object(exported).default ?? exported;
  if (typeof found !== 'function') throw new Error('its default export is not a function');
  return found;
}

/** The default export of a TypeScript or JavaScript file. */
export function load(file: string): Promise<UserFunction> {
  if (!loaded.has(file)) loaded.set(file, importDefault(file));
  return loaded.get(file) as Promise<UserFunction>;
}

const checked = (result: unknown, what: string) => (result === undefined ? undefined : checkedJson(result, what));

function jsonOrText(value: unknown): Json | undefined {
  try {
    return checked(value, 'It');
  } catch {
    return inspect(value);
  }
}

/** What a grader shows beside its verdict may be anything. */
function graderResult(result: unknown): unknown {
  if (typeof result !== 'object' || result === null || Array.isArray(result)) return checked(result, 'its result');
  const { pass, verdict, score, ...shown } = result as Record<string, unknown>;
  const asJson = Object.entries(shown).map(([key, value]) => [key, jsonOrText(value)]);
  return checked({ pass, verdict, score, ...Object.fromEntries(asJson) }, 'its result');
}

export const CALLERS: Record<ModuleCall['as'], Caller> = {
  load: async () => undefined,
  system: async (run, { input, traceparent, ...context }, signal) =>
    checked(await run(input, { ...context, signal, traceparent: traceparent ?? undefined }), 'The result'),
  grader: async (run, sample, signal) => graderResult(await run({ ...sample, signal })),
  prepare: async (run, fixture, signal) => checked(await run(fixture, { signal }), 'its result'),
};

/** What was thrown, with the fields by which the errors of SDKs say whether to try again. */
export function errorOf(thrown: unknown): JsonObject {
  const { status, statusCode, type, headers } = Object(thrown);
  const header = (name: string) => [name, String(headers?.get?.(name) ?? headers?.[name] ?? '')];
  return {
    message: messageOf(thrown),
    status: typeof (status ?? statusCode) === 'number' ? (status ?? statusCode) : null,
    type: String(type),
    code: codeOf(thrown) ?? null,
    headers: Object.fromEntries(['retry-after', 'retry-after-ms'].map(header)),
  };
}
