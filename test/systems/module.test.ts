import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseJson } from '../../src/common/json';
import { ModuleHost } from '../../src/process/modules';
import { recordTrace } from '../../src/telemetry/recorder';
import { beneath } from '../../src/telemetry/spans';
import { folderWith, writeFiles } from '../support/folders';
import { caseOf, closedAfter, open, setEnv, times } from '../support/systems';

const openCode = (code, settings) =>
  open({ type: 'module', file: 'system.ts' }, { files: { 'system.ts': code }, ...settings });
const returning = async (expression) =>
  (await openCode(`export default () => (${expression});`, { retries: 2 })).ask('hi');

test('it gets copies of the input and context, and nothing of what is expected', async () => {
  const { system } = await openCode(`export default (input: any, { signal, traceparent, ...context }: any) => {
    const seen = JSON.parse(JSON.stringify({ input, context }));
    input.price = context.metadata.slice = 'changed';
    return { output: seen };
  };`);
  const make = () =>
    caseOf(parseJson('{"price":12.50,"zip":"00731"}'), {
      metadata: { slice: 'a' },
      reference: 'r',
      must_include: ['m'],
    });
  const testCase = make();
  const { reply } = await system.sample({
    case: testCase,
    repeat: 2,
    fixtures: {},
    signal: new AbortController().signal,
  });
  expect(reply.output).toEqual({
    input: { price: 12.5, zip: '00731' },
    context: { case_id: 'c1', repeat: 2, metadata: { slice: 'a' }, fixtures: {}, history: [], tools: {} },
  });
  expect(testCase).toEqual(make());
});

test('compiled code is kept where only its user can read it, or nowhere', async () => {
  const [cache, temporary] = [folderWith({ file: '' }), folderWith()];
  for (const DOCKET_CACHE of [cache, join(cache, 'file')]) {
    setEnv({ DOCKET_CACHE, TMPDIR: temporary });
    const { ask } = await openCode('export default (input: string) => input;');
    expect((await ask('hi')).reply).toEqual({ output: 'hi' });
  }
  expect(readdirSync(join(cache, 'compiled'))).toHaveLength(1);
  expect(statSync(join(cache, 'compiled')).mode & 0o777).toBe(0o700);
  expect(readdirSync(temporary)).not.toContain('jiti');
});

test.each([false, 0, '', null, []])('%j is an output, bare or wrapped', async (output) => {
  const { ask } = await openCode('export default (input, { repeat }) => (repeat ? { output: input } : input);');
  expect([(await ask(output)).reply, (await ask(output, { repeat: 1 })).reply]).toEqual([{ output }, { output }]);
});

test('usage is read under the names that SDKs give it, with cached input counted once', async () => {
  const { usage, cost_usd } = await returning(
    `{ output: 1, usage: { input_tokens: 200, cache_read_input_tokens: 800, output_tokens: 1 } }`,
  );
  expect([usage, cost_usd]).toEqual([
    { input_tokens: 1000, cache_read_tokens: 800, output_tokens: 1, total_tokens: 1001 },
    null,
  ]);
});

test('dates become text, and a key named __proto__ stays a key', async () => {
  const { reply } = await returning(`{ output: [new Date(0), JSON.parse('{"__proto__":1}')] }`);
  expect(JSON.stringify(reply.output)).toBe('["1970-01-01T00:00:00.000Z",{"__proto__":1}]');
});

test.each([
  ['undefined', 'returned nothing'],
  ['{ total: 3 }', 'return { output: answer }'],
  ['{ output: 1, citations: "a.md" }', '`citations` must be a list of text'],
  ['{ output: 1, logs: [{}] }', '`logs` must be a list of text'],
  ['{ output: 1, tool_calls: [{}] }', '`tool_calls` must be'],
  ['{ output: 1, cost_usd: -1 }', '`cost_usd` must be'],
  ['{ output: { total: 0 / 0 } }', 'NaN at output.total'],
  ['{ output: 1n }', 'BigInt at output'],
  ['{ output: new Map() }', 'Map at output'],
  ['((a) => (a.output = a))({})', 'a cycle'],
  ['Array(200).fill().reduce((inner) => [inner], 0)', '100 levels'],
  ['"x".repeat(17 * 2 ** 20)', '16 MiB'],
  ['Promise.reject(new Error("boom"))', 'boom'],
  ['Promise.reject(null)', 'null'],
])('%s is a system error, and is not retried', async (expression, message) => {
  expect(await returning(expression)).toMatchObject({
    error: { kind: 'system', message: expect.stringContaining(message) },
    attempts: [{}],
  });
});

test('a throw that carries a status which may pass is retried', async () => {
  const { ask } = await openCode(
    `let calls = 0;
    export default () => {
      if (calls++ === 0) throw Object.assign(new Error('busy'), { status: 429, headers: new Headers({ 'retry-after': '0' }) });
      return calls;
    };`,
    { retries: 1 },
  );
  expect(await ask('hi')).toMatchObject({ reply: { output: 2 }, attempts: [{ status: 429, backoff_ms: 0 }, {}] });
});

test.each([
  ['ignores its signal', 'new Promise(() => {})'],
  [
    'rejects on its signal',
    'new Promise((_, reject) => signal.addEventListener("abort", () => reject(new Error("no"))))',
  ],
  ['never yields', '{ for (const end = Date.now() + 100; Date.now() < end; ); return "late"; }'],
])('a module that %s times out', async (_, body) => {
  const { ask } = await openCode(`export default (_, { signal }) => ${body};`, { timeout_s: 0.05 });
  expect((await ask('hi')).error.kind).toBe('timeout');
});

test('a time-out aborts the signal, and the process goes on with its state', async () => {
  const { ask } = await openCode(
    `let reason;
    export default (input, { signal }) =>
      input === 'wait' ? new Promise(() => signal.addEventListener('abort', () => (reason = signal.reason.message))) : reason;`,
    { timeout_s: 1 },
  );
  expect(await ask('wait')).toMatchObject({ error: { kind: 'timeout' }, attempts: [{}] });
  expect((await ask('why')).reply.output).toBe('No answer within 1 s.');
});

test("neither loading nor another call's computing counts towards a call's time", async () => {
  const { ask } = await openCode(
    `const block = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
    block(1100);
    export default (input) => (input === 'exit' ? process.exit() : block(400));`,
    { timeout_s: 1 },
  );
  const [, ...others] = await times(5, (index) => ask(index === 0 ? 'exit' : 'hi'));
  expect(others).toMatchObject(others.map(() => ({ status: 'answered', attempts: [{}] })));
  for (const { latency_ms } of others) expect(Math.floor(latency_ms / 400)).toBe(1);
});

test('a loop that an answered call left behind costs the next call nothing', async () => {
  const { ask } = await openCode(
    `export default (input) => {
      if (input === 'leave') setImmediate(() => setImmediate(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)));
      return input;
    };`,
    { timeout_s: 1 },
  );
  await ask('leave');
  expect(await ask('next')).toMatchObject({ reply: { output: 'next' }, attempts: [{}] });
});

test('a process that has to be replaced does not load code that was edited since', async () => {
  const dir = folderWith({ 'a.cjs': 'module.exports = () => process.exit();' });
  const host = closedAfter(new ModuleHost([join(dir, 'a.cjs')]));
  const { ask } = await open({ type: 'module', file: 'a.cjs' }, { dir, host });
  writeFiles(dir, { 'a.cjs': 'module.exports = () => "other code";' });
  const messages = (await times(2, () => ask('hi'))).map(({ error }) => error.message);
  expect(messages).toEqual([expect.stringContaining('process.exit'), expect.stringContaining('a.cjs was edited')]);
});

test.each([
  ['app.js', "import { basename } from 'node:path'; export default () => basename('/WORD');"],
  ['app.js', "const { basename } = require('node:path'); module.exports = () => basename('/WORD');"],
])('%s is loaded as it is now: %s', async (file, source) => {
  const dir = folderWith();
  for (const word of ['first', 'second']) {
    writeFiles(dir, { [file]: source.replace('WORD', word) });
    expect((await (await open({ type: 'module', file }, { dir })).ask('hi')).reply.output).toBe(word);
  }
});

test('four repeats are four calls', async () => {
  const { ask } = await openCode('let count = 0; export default () => count++;');
  expect((await times(4, (repeat) => ask('hi', { repeat }))).map(({ reply }) => reply.output)).toEqual([0, 1, 2, 3]);
});

test("a conversation gives each turn's input with the history", async () => {
  const { ask } = await openCode('export default (input, { history }) => input + history.map((turn) => turn.output);');
  expect((await ask(['a', 'b'], { turns: [{}, {}] })).turns).toEqual([{ output: 'a' }, { output: 'ba' }]);
});

test("the module's traceparent names its attempt's span, which is the active one", async () => {
  const { ask } = await openCode(`import { trace } from ${JSON.stringify(require.resolve('@opentelemetry/api'))};
    export default async (_, { traceparent }) => {
      await new Promise((resolve) => setTimeout(resolve));
      trace.getTracer('own').startSpan('look up').end();
      return traceparent;
    };`);
  const link = { trace_id: 'a'.repeat(32), span_id: 'b'.repeat(16) };
  const { result, spans, trace_id } = await recordTrace('sample', { attributes: {}, link }, (root) =>
    beneath(root, () => ask('hi')),
  );
  const [own, attempt] = spans;
  expect(result.reply.output).toBe(`00-${trace_id}-${attempt.id}-01`);
  expect(own).toMatchObject({ name: 'look up', parent: attempt.id });
});

test('a module that makes no span can still hand its trace on', async () => {
  const { ask } =
    await openCode(`import { context, propagation } from ${JSON.stringify(require.resolve('@opentelemetry/api'))};
    export default (_, { traceparent }) => {
      const headers = {};
      propagation.inject(context.active(), headers);
      return { output: [traceparent, headers.traceparent] };
    };`);
  const link = { trace_id: 'a'.repeat(32), span_id: 'b'.repeat(16) };
  const { result, spans, trace_id } = await recordTrace('sample', { attributes: {}, link }, (root) =>
    beneath(root, () => ask('hi')),
  );
  expect(result.reply.output).toEqual(Array(2).fill(`00-${trace_id}-${spans[0].id}-01`));
});

test.each(['export default 3;', 'export default (', 'throw new Error("at load");'])('%j is bad input', async (code) => {
  await expect(openCode(code)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(/^system.ts: It does not load/),
  });
});
