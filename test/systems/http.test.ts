import fc from 'fast-check';
import { ExactNumber } from '../../src/common/json';
import { bodyTemplate } from '../../src/systems/http/request';
import { open, serve, setEnv, times } from '../support/systems';

async function openService(script, config = {}, settings = {}) {
  const service = await serve(script);
  return {
    service,
    ...(await open({ type: 'http', ...config, url: service.origin + (config.url ?? '/ask') }, settings)),
  };
}

const TRICKY = `A "quote", a \\ and\na line. Why does {# fail, and what is {{ total }} or \${HOME}?`;

test('by default it posts the input and reads a result', async () => {
  const result = { output: false, action: 'answer + handoff', citations: ['a.md'], trace_id: 't1', cost_usd: 0.5 };
  const { ask, service } = await openService(() => ({ body: result }));
  expect(await ask(TRICKY, { reference: 'hidden' })).toMatchObject({
    reply: { output: false, action: ['answer', 'handoff'], citations: ['a.md'] },
    system_trace_id: 't1',
    cost_usd: 0.5,
    raw: result,
  });
  expect(service.requests[0].body).toEqual({ input: TRICKY });
});

test.each([
  { q: '{{question}}', all: '{{ input }}', line: 'Total {{ amount }}' },
  '{"q": "{{question}}", "all": {{ input }}, "line": "Total {{ amount }}"}',
  '{"q": {{ question | json }}, "all": {{- input -}}, "line": "{% if amount %}Total {{ amount }}{% endif %}"}',
])('the body %j carries exact text, types and digits', async (body) => {
  const { ask, service } = await openService(() => 'ok', { body });
  await ask({ question: TRICKY, amount: new ExactNumber('12.50') });
  const [request] = service.requests;
  expect(request.body).toEqual({ q: TRICKY, all: { question: TRICKY, amount: 12.5 }, line: 'Total 12.50' });
  expect(request.raw).toContain('"amount":12.50');
});

test('any text survives a body written as JSON text', () => {
  const fill = bodyTemplate({ body: '{"quoted": "\\"{{ input }}\\"", "bare": {{ input }}}' });
  const survives = (input) => expect(JSON.parse(fill({ input }))).toEqual({ quoted: `"${input}"`, bare: input });
  fc.assert(fc.property(fc.string({ unit: 'binary' }), survives), { seed: 1 });
});

test('values in the URL are encoded, and cannot climb its path', async () => {
  const { ask, service } = await openService(() => 'ok', { url: '/ask/{{ input }}/x?q={{ input }}', method: 'GET' });
  await ask('a/b?c=d&é#');
  const encoded = 'a%2Fb%3Fc%3Dd%26%C3%A9%23';
  expect(service.requests[0]).toMatchObject({ method: 'GET', path: `/ask/${encoded}/x?q=${encoded}`, raw: '' });
  expect([(await ask('..')).status, service.calls]).toEqual(['errored', 1]);
});

test('a value cannot add a header', async () => {
  const { ask, service } = await openService(() => 'ok', { headers: { 'X-User': '{{ input }}' } });
  expect((await ask('a\r\nX-Admin: 1')).error.message).toContain('line break');
  expect(service.calls).toBe(0);
});

test.each(['{{ env.SERVICE_KEY }}', `\${SERVICE_KEY}`])(
  'a key from %s is sent, and kept out of errors',
  async (key) => {
    const config = { url: `/ask?key=${key}`, headers: { Authorization: `Bearer ${key}` } };
    await expect(openService(undefined, config)).rejects.toThrow('SERVICE_KEY is not set');
    setEnv({ SERVICE_KEY: 'canary+7f3a' });
    const echo = ({ headers, path }) => ({ status: 401, body: `${headers.authorization} at ${path}` });
    const { ask, service } = await openService(echo, config);
    const responses = await times(10, () => ask('hi'));
    expect(service.requests[0]).toMatchObject({
      path: '/ask?key=canary%2B7f3a',
      headers: { authorization: 'Bearer canary+7f3a' },
    });
    expect([service.calls, responses[9].error.halts]).toEqual([2, true]);
    expect(JSON.stringify(responses)).not.toContain('canary');
  },
);

test('`output` picks a value, also a falsy one, and finding nothing is an error', async () => {
  const { ask } = await openService(({ text }) => ({ body: { data: text } }), { output: 'data.0.n' });
  expect((await ask([{ n: 0 }])).reply).toEqual({ output: 0 });
  expect(await ask([])).toMatchObject({ error: { kind: 'system' }, attempts: [{ raw: '{"data":[]}' }] });
});

test('plain text is an output; a web page, an object without output and deep nesting are errors', async () => {
  const replies = [
    { body: '007', headers: { 'content-type': 'text/plain' } },
    { garbage: true },
    { body: { answer: 1 } },
    { body: `${'['.repeat(50_000)}1.0${']'.repeat(50_000)}` },
  ];
  const { ask } = await openService(({ index }) => replies[index]);
  expect((await ask('a')).reply.output).toBe('007');
  expect((await ask('b')).error.kind).toBe('provider');
  expect((await ask('c')).error.message).toMatch(/it has answer.*Set `output`/);
  expect((await ask('d')).error.message).toContain('100 levels');
});

test('a conversation posts each turn with its history', async () => {
  const { ask, service } = await openService(({ text }) => `re ${text}`);
  await ask(['one', 'two'], { turns: [{}, {}] });
  expect(service.requests[1].body).toEqual({ input: 'two', history: [{ input: 'one', output: 're one' }] });
});

test('a form is encoded as a form', async () => {
  const headers = { 'Content-Type': 'application/x-www-form-urlencoded' };
  const { ask, service } = await openService(() => 'ok', { headers, body: { q: '{{ input }}' } });
  await ask('a&b=c');
  expect(service.requests[0].raw).toBe('q=a%26b%3Dc');
});

test('a login in the address is sent, whatever it holds, and is scrubbed where a service echoes it', async () => {
  setEnv({ PASS: '100%secure' });
  const service = await serve(({ headers }) => ({ status: 400, body: { error: headers.authorization } }));
  const { ask } = await open({ type: 'http', url: service.origin.replace('//', () => `//bot:\${PASS}@`) });
  const answer = await ask('hi');
  const login = Buffer.from('bot:100%secure').toString('base64');
  expect(service.requests[0].headers.authorization).toBe(`Basic ${login}`);
  expect(JSON.stringify(answer)).not.toContain(login);
});

test('a redirect that names no place is not followed', async () => {
  const { service, ask } = await openService(() => ({ status: 307, body: '' }));
  expect([(await ask('hi')).status, service.calls]).toEqual(['errored', 1]);
});
