import { mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { createJiti } from 'jiti';
import { cacheFolder } from '../../common/cache-folder';
import { codeOf, messageOf } from '../../common/errors';
import { packageFile } from '../../common/installation';
import type { Json, JsonObject } from '../../common/json';
import { checkedJson } from '../checked-json';
import { serveEnvironment } from './environment';
import type { ModuleCall } from './messages';
import { describeSuite, inlineFunction } from './suite';
import { toolsOf } from './tools';

type UserFunction = (...args: unknown[]) => unknown;
type Caller = (run: UserFunction, fields: Record<string, unknown>, signal: AbortSignal, id: number) => Promise<unknown>;

const loaded = new Map<string, Promise<unknown>>();

/** A suite file finds the package also where it is not installed, and seldom needs more than this of it. */
const OF_SUITES = { defineSuite: (suite: unknown) => suite };
const NOT_EXPORTS: PropertyKey[] = ['__esModule', 'default', 'then'];
const library = new Proxy(OF_SUITES, {
  get: (own, name) =>
    name in own || NOT_EXPORTS.includes(name)
      ? Reflect.get(own, name)
      : createRequire(__filename)(packageFile('dist', 'index.js'))[name],
});

/** jiti's own choice is the temporary folder, where other users could read the compiled code, or plant their own. */
function privateCache(): string | false {
  try {
    const folder = join(cacheFolder(), 'compiled');
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return folder;
  } catch {
    return false;
  }
}

async function importDefault(file: string): Promise<unknown> {
  const loader = createJiti(file, { fsCache: privateCache(), virtualModules: { 'docket-evals': library } });
  const exported = await loader.import(file);
  return Object(exported).default ?? exported;
}

/** The default export of a TypeScript or JavaScript file. */
export function load(file: string): Promise<unknown> {
  if (!loaded.has(file)) loaded.set(file, importDefault(file));
  return loaded.get(file) as Promise<unknown>;
}

export function functionIn(exported: unknown, { file, as, inline }: ModuleCall): UserFunction {
  if (as === 'suite') return (withCases) => describeSuite(exported, file, withCases === true);
  const found = inline ? inlineFunction(Object(exported)[inline[0]]?.[inline[1]]) : exported;
  if (typeof found === 'function') return found as UserFunction;
  throw new Error(
    inline ? `it no longer has a function at ${inline.join('.')}` : 'its default export is not a function',
  );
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
  suite: async (run, { withCases }) => run(withCases),
  system: async (run, { input, traceparent, tools, ...context }, signal, id) =>
    checked(
      await run(input, { ...context, tools: toolsOf(id, tools), signal, traceparent: traceparent ?? undefined }),
      'The result',
    ),
  grader: async (run, sample, signal) => graderResult(await run({ ...sample, signal })),
  environment: serveEnvironment,
  prepare: async (run, fixture, signal) => checked(await run(fixture, { signal }), 'its result'),
};

/** What was thrown, with the fields by which the errors of SDKs say whether to try again. */
export function errorOf(thrown: unknown): JsonObject {
  const { status, statusCode, type, headers, stack } = Object(thrown);
  const header = (name: string) => [name, String(headers?.get?.(name) ?? headers?.[name] ?? '')];
  return {
    message: messageOf(thrown),
    status: typeof (status ?? statusCode) === 'number' ? (status ?? statusCode) : null,
    type: String(type),
    code: codeOf(thrown) ?? null,
    stack: String(stack),
    headers: Object.fromEntries(['retry-after', 'retry-after-ms'].map(header)),
  };
}
