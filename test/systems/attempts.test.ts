import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { retryAfterMs } from '../../src/systems/http-faults';
import { recordTrace } from '../../src/telemetry/recorder';
import { beneath } from '../../src/telemetry/spans';
import { APIS, busy, closedAfter, open, openScripted, serve, setEnv, shareSdkThread, times } from '../support/systems';

shareSdkThread();

const KEYED = { api_key_env: 'MY_KEY' };
beforeEach(() => setEnv({ MY_KEY: 'canary-7f3a' }));

test('429 with Retry-After twice, then 200: the call waits and is answered', async () => {
  const script = ({ index }) => (index < 2 ? { status: 429, headers: { 'retry-after': '0.3' } } : 'ok');
  const { ask, provider } = await openScripted(script, {}, { retries: 3 });
  const { reply, attempts, latency_ms } = await ask('hi');
  expect(reply.output).toBe('ok');
  expect(attempts.map(({ status, error }) => [status, error?.kind])).toEqual([
    [429, 'rate_limit'],
    [429, 'rate_limit'],
    [200, undefined],
  ]);
  const [first, second, third] = provider.requests.map(({ at }) => at);
  expect(Math.min(second - first, third - second)).toBeGreaterThanOrEqual(295);
  expect(latency_ms).toBe(attempts[2].duration_ms);
});

test('when attempts run out the error names the status, also for a body that is not JSON', async () => {
  const { ask } = await openScripted(() => ({ ...busy(), body: '<h1>Slow down</h1>' }), {}, { retries: 2 });
  const { error, attempts } = await ask('hi');
  expect(error).toEqual({ kind: 'rate_limit', message: 'HTTP 429: <h1>Slow down</h1>' });
  expect(attempts.map(({ raw }) => raw)).toEqual(Array(3).fill('<h1>Slow down</h1>'));
});

test.each([
  [400, 1],
  [413, 1],
  [422, 1],
  [408, 2],
  [409, 2],
  [500, 2],
  [503, 2],
  [529, 2],
])('status %i gets %i attempts', async (status, count) => {
  const { ask } = await openScripted(() => busy(status), {}, { retries: 1 });
  const { attempts, error } = await ask('hi');
  expect([attempts.length, error.halts]).toEqual([count, undefined]);
});

test('Retry-After is read in each of its forms', () => {
  const read = (headers) => retryAfterMs((name) => headers[name]);
  const soon = new Date(Date.now() + 3_600_000).toUTCString();
  const [day, date, month, year, time] = soon.replace(',', '').split(' ');
  expect(read({ 'retry-after-ms': '250.5', 'retry-after': '9' })).toBe(250.5);
  expect([read({ 'retry-after': '2' }), read({ 'retry-after': '0' })]).toEqual([2000, 0]);
  for (const form of [soon, `${day} ${month} ${date} ${time} ${year}`]) {
    expect(Math.round(read({ 'retry-after': form }) / 60_000)).toBe(60);
  }
  for (const form of ['', '-5', 'soon', new Date(0).toUTCString()])
    expect(read({ 'retry-after': form })).toBeUndefined();
});

test('a wait of a day is capped, and a halt elsewhere ends it', async () => {
  const script = ({ text }) =>
    text === 'wait' ? { status: 429, headers: { 'retry-after': '86400' } } : { status: 401, delay_ms: 300 };
  const { ask } = await openScripted(script, {}, { retries: 1 });
  const [waited] = await Promise.all([ask('wait'), ask('other')]);
  expect(waited).toMatchObject({ error: { halts: true }, attempts: [{ backoff_ms: 60_000 }] });
});

describe.each(Object.entries(APIS))('%s', (_, kind) => {
  test.each(['headers', 'body'])('a reply that stalls at its %s times out', async (stall) => {
    const { ask } = await openScripted(() => ({ text: 'x', stall }), kind, { timeout_s: 0.15 });
    expect(await ask('hi')).toMatchObject({ status: 'errored', error: { kind: 'timeout' } });
  });

  test('a wrong key halts 64 samples after two calls, and is not repeated', async () => {
    const script = () => ({ status: 401, error: { message: 'Incorrect API key: canary-7f3a' } });
    const { ask, provider } = await openScripted(script, { ...kind, ...KEYED }, { retries: 3 });
    const responses = await times(64, () => ask('hi'));
    expect(responses.every(({ error }) => error.kind === 'auth' && error.halts)).toBe(true);
    expect([provider.calls, responses.flatMap(({ attempts }) => attempts).length]).toEqual([2, 2]);
    expect(responses[0].error.message).toContain('[MY_KEY]');
    expect(JSON.stringify(responses)).not.toContain('canary');
  });
});

test.each([
  [429, { type: 'insufficient_quota' }],
  [429, { code: 'project_spend_limit_exceeded' }],
  [429, { details: { error_code: 'enforced_spend_limit_reached' } }],
  [400, { message: 'You have reached your specified API usage limits.' }],
  [402, {}],
  [404, { code: 'model_not_found' }],
])('status %i with %j halts without a retry', async (status, error) => {
  const { ask, provider } = await openScripted(() => ({ status, error }), {}, { retries: 3 });
  expect((await ask('one')).error.halts).toBe(true);
  expect(await ask('two')).toMatchObject({ error: { halts: true }, attempts: [] });
  expect(provider.calls).toBe(1);
});

test('a 403 for one case does not halt a key that has worked', async () => {
  const { ask } = await openScripted(({ text }) => (text === 'bad' ? { status: 403 } : 'ok'), KEYED);
  await ask('good');
  expect((await ask('bad')).error.halts).toBeUndefined();
});

test('a slow first answer does not hold the other calls back', async () => {
  const { promise: allIn, resolve } = withResolvers();
  const script = ({ index }) => {
    if (index === 7) resolve('ok');
    return allIn;
  };
  const { ask, provider } = await openScripted(script, KEYED);
  await times(8, () => ask('hi'));
  expect(provider.peak).toBe(8);
});

function withResolvers() {
  let resolve;
  const promise = new Promise((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}

test('a late reply is dropped in favour of the retry', async () => {
  const script = ({ index }) => (index === 0 ? { text: 'late', delay_ms: 1200 } : 'retried');
  const { ask } = await openScripted(script, {}, { timeout_s: 1, retries: 1 });
  expect(await ask('hi')).toMatchObject({
    reply: { output: 'retried' },
    attempts: [{ error: { kind: 'timeout' } }, { status: 200 }],
  });
});

test('an abort rejects calls in flight, in back-off and in line', async () => {
  const stop = new AbortController();
  const script = ({ index }) => {
    if (index === 0) return { status: 503, headers: { 'retry-after': '50' } };
    stop.abort(new Error('stopped'));
    return { stall: 'headers' };
  };
  const { ask, provider } = await openScripted(script, { requests_per_minute: 120 }, { retries: 3 });
  const reasons = await times(20, () => ask('hi', { signal: stop.signal }).catch(({ message }) => message));
  expect([reasons, provider.calls]).toEqual([Array(20).fill('stopped'), 2]);
});

test('requests_per_minute, times the share, spaces calls evenly', async () => {
  const { ask } = await openScripted(undefined, { requests_per_minute: 2400 }, { share: 0.5 });
  const starts = (await times(10, () => ask('hi'))).map(({ attempts }) => Date.parse(attempts[0].started_at));
  expect(starts[9] - starts[0]).toBeGreaterThanOrEqual(9 * 50 - 25);
  for (let index = 1; index < 10; index++) expect(starts[index] - starts[index - 1]).toBeGreaterThan(25);
});

test('under an unknown limit, 64 samples at a time settle at it and none runs out of retries', async () => {
  const accepted = new Map();
  const script = ({ at }) => {
    const second = Math.floor(at / 1000);
    accepted.set(second, (accepted.get(second) ?? 0) + 1);
    return accepted.get(second) <= 20 ? 'ok' : { status: 429, headers: { 'retry-after': '1' } };
  };
  const { ask } = await openScripted(script, {}, { retries: 3 });
  const statuses = await times(64, async () => [(await ask('hi')).status, (await ask('hi')).status]);
  expect(statuses.flat()).toEqual(Array(128).fill('answered'));
});

test('each attempt is a client span without content, and its traceparent reaches the provider', async () => {
  const script = ({ index }) =>
    index === 0 ? { ...busy(503), error: { message: 'private words' } } : 'private answer';
  const { ask, provider } = await openScripted(script, {}, { retries: 1 });
  const link = { trace_id: 'a'.repeat(32), span_id: 'b'.repeat(16) };
  const { spans, trace_id } = await recordTrace('sample', { attributes: {}, link }, (root) =>
    beneath(root, () => ask('private question')),
  );
  const [failed, answered, root] = spans;
  expect(failed).toMatchObject({ name: 'chat m', kind: 2, parent: root.id, attributes: { 'error.type': 'provider' } });
  expect(answered.attributes).toMatchObject({
    'gen_ai.operation.name': 'chat',
    'gen_ai.provider.name': 'openai',
    'gen_ai.response.finish_reasons': ['stop'],
    'gen_ai.usage.input_tokens': 10,
  });
  expect(provider.requests[1].headers.traceparent).toBe(`00-${trace_id}-${answered.id}-01`);
  expect(JSON.stringify(spans)).not.toContain('private');
});

test('calls go through HTTP_PROXY, unless NO_PROXY names the host', async () => {
  const provider = await serve();
  const tunnels = [];
  const proxy = createServer().on('connect', ({ url }, client) => {
    tunnels.push(url);
    const server = connect(new URL(provider.url).port, '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
    for (const socket of [client, server]) socket.on('error', () => undefined);
    client.pipe(server).pipe(client);
  });
  await once(closedAfter(proxy).listen(0, '127.0.0.1'), 'listening');
  for (const no_proxy of ['127.0.0.1', '']) {
    setEnv({ http_proxy: `http://127.0.0.1:${proxy.address().port}`, no_proxy });
    const { ask } = await open({ type: 'openai', model: 'm', base_url: provider.url });
    expect([(await ask('hi')).status, tunnels.length]).toEqual(['answered', no_proxy ? 0 : 1]);
  }
});
