import { PARTS } from './javascript-parts';

/** TypeScript by name, so that it can load the user's TypeScript. */
export const JAVASCRIPT_FILE = 'checks.ts';

const CHECKS = String.raw`
const textOf = (value) => (typeof value === 'string' ? value : JSON.stringify(value) ?? String(value));
const lower = (value) => String(value).toLowerCase();

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function holdsJsonObject(text) {
  for (const { index: start } of text.matchAll(/\{\s*["}]/g)) {
    let depth = 0;
    for (const { 0: token, index } of text.slice(start).matchAll(/"(?:[^"\\]|\\.)*"|[{}]/g)) {
      if (token === '{') depth++;
      if (token !== '}' || --depth > 0) continue;
      if (parsed(text.slice(start, start + index + 1))) return true;
      break;
    }
  }
  return false;
}

function withinEdits(a, b, most) {
  if (Math.abs(a.length - b.length) > most) return false;
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) next.push(Math.min(next[j] + 1, row[j + 1] + 1, row[j] + (a[i] !== b[j])));
    row = next;
  }
  return row[b.length] <= most;
}

function known(figure, name) {
  if (figure === null) throw new Error('the ' + name + ' of this sample is unknown');
  return figure;
}

/** A text of an OpenAI string check. A part that is a list is a path into the output. */
function filledIn(parts, text) {
  const at = (path) => path.reduce((value, key) => value?.[key], path.length > 0 ? parsed(text) : text);
  const values = parts.map((part) => (Array.isArray(part) ? at(part) : part));
  return values.includes(undefined) ? undefined : values.map(textOf).join('');
}

const OPERATIONS = {
  eq: (a, b) => a === b,
  ne: (a, b) => a !== b,
  like: (a, b) => a.includes(b),
  ilike: (a, b) => lower(a).includes(lower(b)),
};

const TESTS = {
  equals: (text, { value }) =>
    typeof value === 'object' ? isDeepStrictEqual(parsed(text), value) : text === String(value),
  contains: (text, { value }) => text.includes(value),
  icontains: (text, { value }) => lower(text).includes(lower(value)),
  'contains-any': (text, { value }) => value.some((item) => text.includes(item)),
  'contains-all': (text, { value }) => value.every((item) => text.includes(item)),
  'icontains-any': (text, { value }) => value.some((item) => lower(text).includes(lower(item))),
  'icontains-all': (text, { value }) => value.every((item) => lower(text).includes(lower(item))),
  'starts-with': (text, { value }) => text.startsWith(value),
  regex: (text, { value }) => new RegExp(value).test(text),
  'is-json': (text) => parsed(text) !== undefined,
  'contains-json': holdsJsonObject,
  levenshtein: (text, { value, threshold = 5 }) => withinEdits(text, value, threshold),
  latency: (_, { threshold }, sample) => known(sample.latency_ms, 'latency') <= threshold,
  cost: (_, { threshold }, sample) => known(sample.cost_usd, 'cost') <= threshold,
  spend: (_, __, sample) => ({ holds: true, score: known(sample.cost_usd, 'cost') }),
  'word-count'(text, { value }) {
    const { min = 0, max = Infinity } = typeof value === 'object' ? value : { min: value, max: value };
    const count = text.match(/\S+/g)?.length ?? 0;
    return count >= min && count <= max;
  },
  'finish-reason'(_, { value }, { reply: { ended, tool_calls } }) {
    if (ended === 'refused') throw new Error('a refused answer may have finished as stop or as content_filter');
    return lower(value) === (ended ? 'length' : tool_calls?.length > 0 ? 'tool_calls' : 'stop');
  },
  guardrails(_, __, sample) {
    const { flagged, reason } = responseOf(sample).guardrails ?? {};
    if (typeof flagged !== 'boolean') throw new Error('the response has no guardrails.flagged that is true or false');
    return { holds: !flagged, score: Number(!flagged), seen: flagged ? textOf(reason ?? 'it was flagged') : undefined };
  },
  'string-check'(text, { value: { operation, input, reference } }) {
    const sides = [filledIn(input, text), filledIn(reference, text)];
    return !sides.includes(undefined) && OPERATIONS[operation](...sides);
  },
};

/** Not the fault of the output, so an error and no failure. */
class Unavailable extends Error {}

function responseOf({ reply }) {
  const response = reply.stages?.provider_response;
  if (typeof response !== 'object' || response === null) throw new Unavailable('the system returned no stages.provider_response');
  return response;
}

/** Code may fail an output for a field that the response lacks, but not pass it. */
function fieldsOf(response, kept, missed) {
  function get(_, name) {
    if (!kept.includes(name)) missed.push(new Unavailable('Docket gives a check no providerResponse.' + String(name)));
    else if (response[name] === undefined) missed.push(Object.assign(new Unavailable('the response has no ' + name), { mayFail: true }));
    return structuredClone(response[name]);
  }
  function whole() {
    missed.push(new Unavailable('Docket gives a check only the fields of providerResponse that it names'));
    throw missed.at(-1);
  }
  return new Proxy({}, { get, has: (_, name) => get(_, name) !== undefined, ownKeys: whole, getOwnPropertyDescriptor: whole });
}

/** What was missed is noted too, since the code may catch the throw. */
function contextOf(sample, { config, prompt, response }, missed) {
  const { input, metadata } = sample;
  const context = { vars: input, test: { vars: input, metadata }, config, ...(prompt !== undefined && { prompt }) };
  if (response) {
    const fields = fieldsOf(responseOf(sample), response, missed);
    Object.defineProperties(context, { providerResponse: { value: fields }, metadata: { get: () => fields.metadata } });
  }
  for (const name of ['prompt', 'provider', 'providerResponse', 'logProbs', 'trace', 'metadata']) {
    if (name in context) continue;
    Object.defineProperty(context, name, {
      get() {
        missed.push(new Unavailable('Docket gives a check no context.' + name));
        throw missed.at(-1);
      },
    });
  }
  return context;
}

async function functionOf({ file, name }, usual) {
  if (!(file in SCRIPTS)) return inProgram(file, name ?? usual);
  const loaded = await SCRIPTS[file]();
  const found = name ? (loaded[name] ?? loaded.default?.[name]) : (loaded.default ?? loaded);
  if (typeof found !== 'function') throw new Error(file + ' exports no function ' + (name ?? 'by default'));
  return found;
}

function threw(what, error) {
  if (error instanceof Unavailable) throw error;
  return { pass: false, score: 0, reason: what + ' threw: ' + (error?.message ?? error) };
}

const isFaultOfCode = (error) =>
  error instanceof ReferenceError || /MODULE_NOT_FOUND$/.test(error?.code) || /^NameError\(/.test(error?.message);

async function runCode({ type, value, threshold, not = false }, output, context) {
  const code = await functionOf(value, 'get_assert');
  let result;
  try {
    result = await code(output, context);
  } catch (error) {
    return threw('The code', error);
  }
  if (type !== 'javascript') result = fromProgram(result, threshold);
  if (typeof result === 'number' && !Number.isFinite(result)) return { pass: false, score: 0, reason: 'The code returned ' + result + ', which is no score.' };
  const reason = result?.reason || 'The code returned ' + textOf(result) + '.';
  if (typeof result === 'boolean') return { pass: result !== not, score: Number(result !== not), reason };
  if (typeof result === 'number') {
    return { pass: (threshold === undefined ? result > 0 : result >= threshold) !== not, score: result, reason };
  }
  if (typeof result?.pass !== 'boolean' || !Number.isFinite(result.score) || typeof result.reason !== 'string')
    return { pass: false, score: 0, reason: reason + ' That is no verdict: an object needs pass, score and reason.' };
  return { pass: result.pass !== not, score: result.score, reason };
}

async function runSet({ assert, threshold }, sample, missed) {
  let [sum, weights] = [0, 0];
  const failures = [];
  for (const check of assert) {
    const { pass, score, reason, broken } = await run(check, sample, missed);
    sum += score * (check.weight ?? 1);
    weights += check.weight ?? 1;
    if (broken) return { pass: false, score: 0, reason, broken };
    if (!pass && (check.weight !== 0 || check.type === 'assert-set')) failures.push(reason);
  }
  const score = weights > 0 ? sum / weights : 0;
  const reason = ['The weighted score is ' + score + '.', ...failures].join(' ');
  return { pass: threshold === undefined ? failures.length === 0 : score >= threshold, score, reason };
}

/** A reply with tool calls, as promptfoo gives it for each API. Docket keeps no ids of calls. */
const WITH_CALLS = {
  tool_calls(content, calls) {
    const tool_calls = calls.map(({ name, arguments: given }) => ({ type: 'function', function: { name, arguments: textOf(given) } }));
    return content ? { role: 'assistant', content, tool_calls } : tool_calls;
  },
  functions(content, [{ name, arguments: given }]) {
    const function_call = { name, arguments: textOf(given) };
    return content ? { role: 'assistant', content, function_call } : function_call;
  },
  function_call: (text, calls) =>
    [text || [], calls.map((call) => textOf({ type: 'function_call', status: 'completed', arguments: textOf(call.arguments), name: call.name }))].flat().join('\n'),
  tool_use: (text, calls) =>
    [text || [], calls.map((call) => textOf({ type: 'tool_use', name: call.name, input: call.arguments }))].flat().join('\n\n'),
  nova: (_, calls) => calls.map((call) => textOf({ name: call.name, input: call.arguments })).join('\n\n'),
  called: (text, calls) =>
    [text || [], calls.map((call) => 'Called function ' + call.name + ' with arguments: ' + textOf(call.arguments)).join('\n')].flat().join('\n\n'),
  parts: (text, calls) => [text ? { text } : [], calls.map((call) => ({ functionCall: { name: call.name, args: call.arguments } }))].flat(),
};

async function run(check, sample, missed) {
  if (check.type === 'assert-set') return runSet(check, sample, missed);
  const context = contextOf(sample, check, missed);
  let output = structuredClone(sample.output);
  if (check.form === 'json' && typeof output === 'string') output = parsed(output) ?? output;
  if (check.form in WITH_CALLS && sample.reply.tool_calls?.length > 0) output = WITH_CALLS[check.form](output, sample.reply.tool_calls);
  for (const step of check.transform ?? []) {
    const transform = await functionOf(step, 'get_transform');
    try {
      output = await transform(output, context);
      if (output === undefined || output === null) throw new Error('it returned nothing');
    } catch (error) {
      if (isFaultOfCode(error)) throw new Unavailable('a transform is broken: ' + error.message);
      // An output that it cannot read fails, and no other score makes up for that.
      return { ...threw('A transform', error), broken: true };
    }
  }
  if (!(check.type in TESTS)) return runCode(check, output, context);
  const found = await TESTS[check.type](textOf(output), check, sample);
  const { holds = found, score = Number(found), seen } = found;
  const pass = holds !== (check.not ?? false);
  const wanted = [check.type, JSON.stringify(check.value), check.threshold].filter((part) => part !== undefined);
  const reason = 'The output ' + (holds ? 'meets ' : 'does not meet ') + wanted.join(' ') + (seen ? ': ' + seen : '') + '.';
  return { pass, score: check.not ? 1 - score : score, reason: check.not && !pass ? reason + ' The opposite is wanted.' : reason };
}

export default async function grade(sample) {
  const missed = [];
  const { pass, score, reason, broken } = await run(sample.reference, sample, missed);
  const lack = missed.find(({ mayFail }) => pass || !mayFail);
  if (lack) throw lack;
  return sample.reference.tracked && !broken ? { score, reason } : { pass, reason };
}
`;

/** The grader that `docket import` writes beside a suite. `scripts` are paths from there. */
export function javascriptChecks(scripts: string[], types: string[]): string {
  const parts = PARTS.filter(([needed]) => types.some((type) => needed.test(type))).map(([, source]) => source);
  const loaders = scripts.map((path) => `\n  ${JSON.stringify(path)}: () => import(${JSON.stringify(path)}),`);
  return `// @ts-nocheck
// Written by docket import: the checks that no built-in grader decides in just the way that the other tool did.
// Its reference is one check, such as { type: 'equals', value: 'Paris' }.
import { isDeepStrictEqual } from 'node:util';

const SCRIPTS = {${loaders.join('')}${loaders.length > 0 ? '\n' : ''}};
${CHECKS}${parts.join('')}`;
}
