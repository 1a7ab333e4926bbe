import { messageOf } from '../../../common/errors';
import { isJsonObject, type Json, type JsonObject } from '../../../common/json';

import { type GraderConfig, graderDefinition } from '../../../graders/schema';
import { type Check, type Conversion, Unconvertible } from '../conversion';
import { JAVASCRIPT_FILE } from './javascript-file';
import { PYTHON_FILE } from './python-file';

export type Script = { file: string; name?: string };

/** What promptfoo makes of a reply, if not its text: parsed JSON, or tool calls as one of the vendors' APIs has them. */
export type OutputForm =
  'json' | 'tool_calls' | 'functions' | 'function_call' | 'tool_use' | 'parts' | 'nova' | 'called';

/** A check as the generated graders read it. Its types are promptfoo's. */
export type Assertion = {
  type: string;
  value?: Json;
  threshold?: number;
  not?: true;
  weight?: number;
  /** Only its score is kept. */
  tracked?: true;
  form?: OutputForm;
  transform?: Script[];
  /** For code that reads it. */
  prompt?: string;
  /** The fields of the provider's response that it reads. */
  response?: string[];
  config?: Json;
  /** The vendor and model, or the file, that give labels or a score. */
  service?: JsonObject;
  /** Of an `assert-set`. */
  assert?: Assertion[];
};

const DEFAULT_DISTANCE = 5;

function graderFor({ type, value, threshold }: Assertion): JsonObject | undefined {
  const exact = true;
  if (type === 'equals') return { type, exact };
  if (type === 'regex') return { type };
  if (type === 'starts-with') return { type: 'contains', at_start: true, exact };
  if (type === 'levenshtein') {
    const max_distance = Math.floor(threshold ?? DEFAULT_DISTANCE);
    // Docket fails an empty output, however near it is.
    return max_distance >= 0 && String(value).length > max_distance
      ? { type: 'similarity', max_distance, exact }
      : undefined;
  }
  if (type.endsWith('-json'))
    return {
      type: 'json_schema',
      ...(type === 'contains-json' && { embedded: true }),
      exact,
      ...(value && { schema: value }),
    };
  if (!/^i?contains/.test(type)) return undefined;
  return {
    type: 'contains',
    ...(type.startsWith('i') && { ignore_case: true }),
    ...(type.endsWith('any') && { match: 'any' }),
    exact,
  };
}

/** Throws what a suite with this grader would be refused for. */
export function vet(grader: JsonObject, value: Json | undefined): void {
  try {
    const definition = graderDefinition(grader as GraderConfig);
    const check = definition.by === 'code' && definition.check(grader as GraderConfig);
    if (check && 'expect' in check && value !== undefined) check.expect(value);
  } catch (error) {
    throw new Unconvertible(messageOf(error).replace(/^\w(?=[a-z ])/, (letter) => letter.toLowerCase()));
  }
}

/** Whether a built-in grader reads the same as the assertion does, which gets parsed JSON written out again. */
function readsTheSame({ type, value, form, not }: Assertion, path: string | undefined): boolean {
  if (form && (form !== 'json' || path !== undefined)) return false;
  if (form) return type === 'is-json' || (type === 'equals' && typeof value === 'object');
  if (path === undefined) return true;
  if (type === 'is-json')
    return path === '' ? !not : isJsonObject(value) && ['object', 'array'].includes(String(value.type));
  return path !== '' && type !== 'regex' && !(type === 'equals' && /^-?\d/.test(String(value)));
}

/** The built-in grader that gives the same verdicts, which an audit can then repeat. `path` is one into the output. */
export function builtInCheck(name: string, assertion: Assertion, path?: string): Check | undefined {
  const { type, threshold = 0 } = assertion;
  const not = assertion.not && { not: true };
  if (type === 'latency') return { name, grader: { type: 'budget', latency_s: threshold / 1000, ...not } };
  if (type === 'cost') return { name, grader: { type: 'budget', cost_usd: threshold, ...not } };
  const keys = graderFor(assertion);
  const value = type.endsWith('-json') ? undefined : assertion.value;
  const isBlank = [value].flat().some((item) => typeof item === 'string' && item.trim() === '');
  if (!keys || isBlank || !readsTheSame(assertion, path)) return undefined;
  const grader = { ...keys, ...(path && { output: path }), ...not };
  vet(grader, value);
  return { name, grader, value };
}

function scriptsOf({ type, value, service, transform = [], assert = [] }: Assertion): string[] {
  const own = ['javascript', 'python', 'ruby'].includes(type) && isJsonObject(value) ? [String(value.file)] : [];
  if (service?.file) own.push(String(service.file));
  return [...own, ...transform.map(({ file }) => file), ...assert.flatMap(scriptsOf)];
}

const membersOf = (assertion: Assertion): Assertion[] => assertion.assert?.flatMap(membersOf) ?? [assertion];

/** A check for the graders that an import writes, where no built-in one keeps the meaning. */
export function generatedCheck(name: string, assertion: Assertion, to: Conversion): Check {
  const { type, transform, form = 'json' } = assertion;
  const [members, scripts] = [membersOf(assertion), scriptsOf(assertion)];
  if (members.some((one) => one.type.endsWith('-json') && one.value !== undefined))
    throw new Unconvertible('a schema is checked only on the output or a part of it');
  for (const script of scripts) to.scripts.add(script);
  const value = assertion as JsonObject;
  if (type === 'python' && !transform && !assertion.tracked && form === 'json')
    return { name, grader: { type, file: PYTHON_FILE }, value };
  if (members.some((one) => one.type === 'python' && one.response))
    throw new Unconvertible('Python is given the response only without a transform or a weight');
  for (const one of members) to.generatedTypes.add(one.type);
  if (scripts.some((script) => /\.(py|rb)$/.test(script))) to.generatedTypes.add('program');
  return { name, grader: { type: 'module', file: JAVASCRIPT_FILE }, value };
}

export const planCheck = (name: string, assertion: Assertion, to: Conversion) =>
  builtInCheck(name, assertion) ?? generatedCheck(name, assertion, to);
