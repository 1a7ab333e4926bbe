import { once } from 'node:events';
import { createServer } from 'node:http';
import { APIS, closedAfter, open, openScripted } from '../support/systems';

test('a call that times out lets go of its connection', async () => {
  const server = closedAfter(createServer().listen(0, '127.0.0.1'));
  await once(server, 'listening');
  const closed = once(server, 'request').then(([request]) => once(request.socket, 'close'));
  const base_url = `http://127.0.0.1:${server.address().port}`;
  const { ask } = await open({ type: 'openai', model: 'm', base_url }, { timeout_s: 0.5 });
  expect((await ask('hi')).error.kind).toBe('timeout');
  await closed;
});

test("a closed system calls no more, and another's call goes on", async () => {
  const [first, second] = [await openScripted(() => 'one'), await openScripted(() => ({ text: 'two', delay_ms: 100 }))];
  const asked = second.ask('hi');
  await first.system.close();
  expect((await asked).reply.output).toBe('two');
  expect([(await first.ask('hi')).status, first.provider.requests]).toEqual(['errored', []]);
});

test('a system that is opened after the last was closed is answered', async () => {
  await (await openScripted(() => 'one')).system.close();
  expect((await (await openScripted(() => 'two')).ask('hi')).reply.output).toBe('two');
});

test.each(Object.entries(APIS))(
  '%s calls at once keep their own bodies, and have no idempotency key',
  async (_, api) => {
    const { ask, provider } = await openScripted(({ text }) => text, api);
    const inputs = ['one', 'two', 'three'];
    const answers = await Promise.all(inputs.map((input) => ask(input)));
    expect(answers.map(({ reply }) => reply.output)).toEqual(inputs);
    expect(Object.keys(provider.requests[0].headers).join()).not.toMatch(/idempoten/);
  },
);
