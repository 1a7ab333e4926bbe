import { OVERLAP, ROUGE } from './javascript-overlap';
import { SERVICES } from './javascript-services';

const PATTERNS = String.raw`
/** In a pattern, * is any text and ? is any character. */
function fits(name, pattern = '*') {
  const source = pattern.replace(/[^\w*?]/g, '\\$&').replaceAll('*', '.*').replaceAll('?', '.');
  return new RegExp('^' + source + '$', 'i').test(name);
}
const within = (count, { min = 0, max = Infinity }) => count >= min && count <= max;
`;

const SKILLS = `
TESTS['skill-used'] = (_, { value, not = false }, sample) => {
  const listed = responseOf(sample).metadata?.skillCalls;
  const calls = (Array.isArray(listed) ? listed : []).filter((call) => typeof call?.name === 'string' && call.is_error !== true);
  const countOf = ({ name, pattern }) => calls.filter((call) => (!name || call.name === name.trim()) && fits(call.name, pattern?.trim())).length;
  const wanted = [value].flat().map((one) => (typeof one === 'string' ? { name: one } : one));
  const holds = not
    ? wanted.some((one) => countOf(one) > 0)
    : wanted.every((one) => within(countOf(one), { min: one.max === undefined ? 1 : 0, ...one }));
  if (holds !== not && !Array.isArray(listed)) throw new Error('the response has no list in metadata.skillCalls');
  return { holds, score: Number(holds), seen: 'it used ' + (calls.map(({ name }) => name).join(', ') || 'no skill') };
};
`;

const TRACES = `
const patternOf = (step) => (typeof step === 'string' ? step : step.pattern || step.name);

function spansOf({ spans }, pattern) {
  if (!spans?.length) throw new Error('the system made no span that Docket received');
  return spans.filter(({ name }) => fits(name, pattern));
}

function callsOf(sample, step) {
  const named = ({ attributes }) =>
    attributes['tool.name'] ? [{ name: attributes['tool.name'], arguments: parsed(attributes['tool.arguments']) ?? null }] : [];
  const calls = sample.reply.tool_calls?.length ? sample.reply.tool_calls : (sample.spans ?? []).flatMap(named);
  if (calls.length === 0 && !sample.reply.tool_calls) spansOf(sample);
  return calls.filter(({ name }) => fits(name, step && patternOf(step)));
}

function holdsPart(actual, wanted) {
  if (typeof wanted !== 'object' || wanted === null) return actual === wanted;
  if (typeof actual !== 'object' || actual === null || Array.isArray(actual) !== Array.isArray(wanted)) return false;
  if (Array.isArray(wanted) && actual.length !== wanted.length) return false;
  return Object.keys(wanted).every((key) => holdsPart(actual[key], wanted[key]));
}

const hasFailed = ({ error, attributes }) =>
  error !== undefined ||
  Number(attributes['http.status_code']) >= 400 ||
  ['error', 'exception', 'failed', 'failure'].some((name) => String(attributes[name]) === 'true');

Object.assign(TESTS, {
  'trace-span-count': (_, { value }, sample) => within(spansOf(sample, value.pattern).length, value),
  'trace-span-duration'(_, { value: { pattern, max, percentile = 100 } }, sample) {
    const times = spansOf(sample, pattern).map((span) => span.duration_ms).sort((a, b) => a - b);
    return times.length === 0 || times[Math.max(0, Math.ceil((percentile / 100) * times.length) - 1)] <= max;
  },
  'trace-error-spans'(_, { value }, sample) {
    const { pattern, max_percentage: share, max_count = share === undefined ? 0 : Infinity } =
      typeof value === 'number' ? { max_count: value } : (value ?? {});
    const spans = spansOf(sample, pattern);
    const failed = spans.filter(hasFailed).length;
    return failed <= max_count && !((failed / spans.length) * 100 > share);
  },
  'trajectory:tool-used'(_, { value, not }, sample) {
    if (typeof value === 'object' && !Array.isArray(value)) return within(callsOf(sample, value).length, { min: 1, ...value });
    return [value].flat()[not ? 'some' : 'every']((step) => callsOf(sample, step).length > 0);
  },
  'trajectory:tool-sequence'(_, { value }, sample) {
    const [calls, steps] = [callsOf(sample), value.steps ?? value];
    const reached = calls.reduce((at, { name }) => at + (at < steps.length && fits(name, patternOf(steps[at]))), 0);
    return reached === steps.length && (value.mode !== 'exact' || calls.length === reached);
  },
  'trajectory:tool-args-match'(_, { value }, sample) {
    const given = callsOf(sample, value).map((call) => call.arguments);
    const isMatch = value.mode === 'exact' ? isDeepStrictEqual : holdsPart;
    if (given.some((one) => isMatch(one, value.args ?? value.arguments))) return true;
    if (given.includes(null)) throw new Error('the spans leave out the arguments of a call');
    return false;
  },
  'trajectory:step-count'(_, { value }, sample) {
    const pattern = patternOf(value);
    const isStep = ({ name, attributes }) =>
      [name, attributes['tool.name'], attributes['gen_ai.tool.name']].some((one) => one && fits(one, pattern));
    return within((value.type ? callsOf(sample, value) : spansOf(sample).filter(isStep)).length, value);
  },
});
`;

const XML = String.raw`
const NAME = /[\p{L}_][\p{L}\p{N}_.:-]*/u.source;
const ATTRIBUTE = new RegExp('\\s+(' + NAME + ')\\s*=\\s*("[^"<]*"|\'[^\'<]*\')', 'gu');
const TOKEN = new RegExp(
  '<!--(?:(?!--)[^])*-->|<\\?[^]*?\\?>|<!DOCTYPE [^>[]*>|(?<data><!\\[CDATA\\[[^]*?\\]\\]>)|</(?<end>' + NAME + ')\\s*>|' +
    '<(?<start>' + NAME + ')(?<attributes>(?:' + ATTRIBUTE.source + ')*)\\s*(?<empty>/)?>|(?<said>[^<]+)',
  'guy',
);
const BARE_AMPERSAND = /&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)/;

/** The dotted paths of the elements, if the text is one well-formed XML document. */
function elementsOf(text) {
  const [open, paths] = [[], new Set()];
  let read = 0;
  for (const { 0: token, groups } of text.matchAll(TOKEN)) {
    const { data, end, start, attributes = '', empty, said = '' } = groups;
    if (BARE_AMPERSAND.test(said + attributes) || said.includes(']]>') || (read > 0 && /^<\?xml\s/i.test(token))) return;
    if (open.length === 0 && (data || said.trim() || (start && paths.size > 0))) return;
    read += token.length;
    if (end && open.pop()?.name !== end) return;
    if (!start) continue;
    const names = [...attributes.matchAll(ATTRIBUTE)].map((found) => found[1]);
    const parent = open.at(-1);
    const declared = [...(parent?.declared ?? ['xmlns:xml', 'xmlns:xmlns']), ...names.filter((name) => name.startsWith('xmlns:'))];
    const isUnbound = (name) => name.includes(':') && !declared.includes('xmlns:' + name.split(':')[0]);
    if (new Set(names).size < names.length || [start, ...names].some(isUnbound)) return;
    const path = parent ? parent.path + '.' + start : start;
    paths.add(path);
    if (!empty) open.push({ name: start, path, declared });
  }
  return read === text.length && open.length === 0 && paths.size > 0 ? paths : undefined;
}

TESTS['is-xml'] = (text, { value = [] }) => {
  const paths = elementsOf(text);
  return paths !== undefined && value.every((path) => paths.has(path));
};
`;

const SQL = String.raw`
const QUOTED = /'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|\x60[^\x60]*\x60|(?<tag>\$\w*\$).*?\k<tag>/.source;
const COMMENT = /(?<comment>(?:--|#)[^\r\n]*|\/\*.*?\*\/)/.source;
const MYSQL_MODIFIERS = 'distinctrow high_priority straight_join sql_big_result sql_buffer_result sql_cache sql_calc_found_rows sql_no_cache sql_small_result';

/** The parser takes "SELECT a b FROM" for an alias, and promptfoo for a missing comma. */
function lacksComma(text, database) {
  const brackets = ['TransactSQL', 'Sqlite'].includes(database) ? ['\\[[^\\]]*\\]'] : [];
  const bare = text.replace(new RegExp([QUOTED, COMMENT, ...brackets].join('|'), 'gs'), (...found) => (found.at(-1).comment ? ' ' : ' ? '));
  const modifiers = ['all', 'distinct', ...(['MySQL', 'MariaDB'].includes(database) ? MYSQL_MODIFIERS.split(' ') : [])];
  return [...lower(bare).matchAll(/\bselect\s+((?:[a-z_]\w*\s+)+?)from\b/g)].some(([, list]) => {
    const words = list.trim().split(/\s+/);
    return words.slice(words.findIndex((word) => !modifiers.includes(word))).length === 2;
  });
}

TESTS['is-sql'] = async (text, { value: { databaseType: database = 'MySQL', allowedTables, allowedColumns } = {} }) => {
  const loaded = await import('node-sql-parser').catch(() => {
    throw new Error('is-sql needs a package: npm install node-sql-parser');
  });
  const parser = new (loaded.default ?? loaded).Parser();
  const isUnclosed = text.split('\x60').length % 2 === 0;
  if (!text.trim() || isUnclosed || lacksComma(text, database) || (database === 'MySQL' && /\bgenerate_series\s*\(/i.test(text))) return false;
  try {
    parser.astify(text, { database });
    if (allowedTables) parser.whiteListCheck(text, allowedTables, { database, type: 'table' });
    // A column may be written without its table.
    const columns = allowedColumns?.flatMap((one) => [one, one.replace(/::.*::/, '::null::')]);
    if (columns) parser.whiteListCheck(text, columns, { database, type: 'column' });
    return true;
  } catch (error) {
    return { holds: false, score: 0, seen: error.message.slice(0, 200) };
  }
};
`;

const PROGRAMS = String.raw`
const CALLERS = {
  py: [
    process.env.PROMPTFOO_PYTHON ?? 'python3',
    '-c',
    [
      'import asyncio, inspect, json, os, runpy, sys',
      'file, name, output, context = json.load(sys.stdin.buffer)',
      'answer, sys.stdout = sys.stdout, sys.stderr',
      'sys.path.insert(0, os.path.dirname(file))',
      'function = runpy.run_path(file)[name]',
      'try:',
      '    result = function(output, context)',
      '    said = {"result": asyncio.run(result) if inspect.iscoroutine(result) else result}',
      'except ImportError:',
      '    raise',
      'except Exception as error:',
      '    said = {"raised": repr(error)}',
      'json.dump(said, answer, default=vars, allow_nan=False)',
    ].join('\n'),
  ],
  rb: [
    process.env.PROMPTFOO_RUBY ?? 'ruby',
    '-e',
    [
      'require "json"',
      'file, name, output, context = JSON.parse($stdin.read.force_encoding("UTF-8"))',
      'answer, $stdout = $stdout, $stderr',
      'load file',
      'function = method(name)',
      'said = begin; { result: function.call(output, context) }; rescue StandardError => error; { raised: error.message }; end',
      'answer.print JSON.generate(said)',
    ].join('\n'),
  ],
};

/** A function in Python or Ruby, which is started anew for each call. */
function inProgram(file, name) {
  return async (output, context) => {
    const [{ execFile }, { fileURLToPath }] = await Promise.all([import('node:child_process'), import('node:url')]);
    const [program, ...words] = CALLERS[file.slice(-2)];
    const said = await new Promise((resolve, reject) => {
      const child = execFile(program, words, { maxBuffer: 2 ** 24 }, (error, stdout, stderr) =>
        error ? reject(new Unavailable(program + ' could not call ' + file + ': ' + (stderr.slice(-500) || error.code))) : resolve(parsed(stdout)),
      );
      child.stdin.on('error', () => {});
      child.stdin.end(JSON.stringify([fileURLToPath(new URL(file, import.meta.url)), name, output, context]));
    });
    if (!said) throw new Unavailable(file + ' wrote to standard output past its own language');
    if ('raised' in said) throw new Error(said.raised);
    return said.result;
  };
}

/** What such a function may return, as JavaScript's would. */
function fromProgram(result, threshold) {
  if (typeof result === 'string') {
    const read = /^(true|false)$/i.test(result) || result.startsWith('{') ? parsed(result) ?? parsed(lower(result)) : Number.parseFloat(result);
    return read === undefined || Number.isNaN(read) ? null : fromProgram(read, threshold);
  }
  if (typeof result !== 'object' || result === null) return result;
  return { ...result, pass: result.score < threshold ? false : (result.pass ?? result.pass_) };
}
`;

/** Further parts of the generated grader, each with the types that need it. `program` is code in another language. */
export const PARTS: [types: RegExp, source: string][] = [
  [/^(trace|trajectory|skill)/, PATTERNS],
  [/^tra(ce|jectory)/, TRACES],
  [/^skill-used$/, SKILLS],
  [/^(bleu|gleu|rouge)/, OVERLAP],
  [/^rouge/, ROUGE],
  [/^is-xml$/, XML],
  [/^is-sql$/, SQL],
  [/^(moderation|classifier|sentence-similarity)$/, SERVICES],
  [/^program$/, PROGRAMS],
];
