import threads from 'node:worker_threads';
import { install } from '@sinonjs/fake-timers';
import { openThreadedSdk } from '../../src/systems/providers/threaded-sdk';
import { Cutoff } from '../../src/systems/waiting';
import { until } from '../support/docket';
import { serve, setEnv } from '../support/systems';

const { Worker } = threads;
const started = jest.spyOn(threads, 'Worker').mockImplementation((...given) => new Worker(...given));
const lastThread = () => started.mock.results.at(-1).value;
const hasEnded = ({ threadId }) => threadId === -1;

const open = ({ url }, more = {}) => openThreadedSdk({ type: 'openai', url, key: 'key', ownAccount: true, ...more });
const ask = (sdk) => sdk.post({ path: '/chat/completions', body: '{"model":"m","messages":[]}' }, new Cutoff());

/** Gives the thread that made the call. */
async function askOnce(provider, more = {}) {
  const sdk = await open(provider, more);
  expect((await ask(sdk)).status).toBe(200);
  await sdk.close();
  return lastThread();
}

let clock;
afterEach(() => clock?.uninstall());

test('one thread serves one model after another, until the environment changes', async () => {
  const provider = await serve(() => 'Yes');
  const first = await askOnce(provider);
  expect(await askOnce(provider, { key: 'other' })).toBe(first);
  setEnv({ OPENAI_ORG_ID: 'new' });
  await askOnce(provider);
  expect(provider.requests.map(({ headers }) => [headers.authorization, headers['openai-organization']])).toEqual([
    ['Bearer key', undefined],
    ['Bearer other', undefined],
    ['Bearer key', 'new'],
  ]);
  await until(() => hasEnded(first));
});

test('it ends after ten idle seconds, and not once it is in use again', async () => {
  const provider = await serve(() => 'Yes');
  const first = await open(provider);
  const thread = lastThread();
  const terminate = jest.spyOn(thread, 'terminate');
  clock = install({ toFake: ['setTimeout', 'clearTimeout'] });
  await first.close();
  const second = await open(provider);
  clock.tick(10_000);
  expect(terminate).not.toHaveBeenCalled();
  await second.close();
  clock.tick(10_000);
  expect(terminate).toHaveBeenCalled();
});

test('it is not kept after a sign-in, or with a call under way', async () => {
  expect(hasEnded(await askOnce(await serve(() => 'Yes'), { signIn: 'the sign-in' }))).toBe(true);
  const silent = await serve(() => new Promise(() => undefined));
  const sdk = await open(silent);
  const outcome = ask(sdk).catch(({ message }) => message);
  await until(() => silent.requests.length > 0);
  await sdk.close();
  expect(await outcome).toMatch(/it was closed/);
});
