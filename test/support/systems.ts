import { openSystem } from '../../src/systems/open';
import { systemSchema } from '../../src/systems/schema';
import { folderWith } from './folders';
import { startProvider } from './provider';

const opened = [];
const variables = new Map();

afterEach(async () => {
  await Promise.all(opened.splice(0).map((one) => one.close()));
  for (const [name, value] of variables) {
    if (value === undefined) delete process.env[name];
    else process.env[name] = value;
  }
  variables.clear();
});

export function closedAfter(resource) {
  opened.push(resource);
  return resource;
}

/** Sets environment variables for one test. */
export function setEnv(values) {
  for (const [name, value] of Object.entries(values)) {
    if (!variables.has(name)) variables.set(name, process.env[name]);
    process.env[name] = value;
  }
}

export const SETTINGS = { dir: '.', timeout_s: 30, retries: 0, share: 1 };

/** A 429 or a 5xx that asks for next to no wait. */
export const busy = (status = 429) => ({ status, headers: { 'retry-after-ms': '1' } });

export const caseOf = (input, rest = {}) => ({ id: 'c1', input, metadata: {}, critical: false, ...rest });

export const serve = async (script) => closedAfter(await startProvider(script));

/** Opens a system as a suite would describe it. `ask(input, { …case fields, repeat, fixtures, signal })` samples it. */
export async function open(config, { files, ...settings } = {}) {
  const dir = files ? folderWith(files) : '.';
  const system = closedAfter(await openSystem(systemSchema.parse(config), { ...SETTINGS, dir, ...settings }));
  const ask = (input, { repeat = 0, fixtures = {}, signal = new AbortController().signal, ...rest } = {}) =>
    system.sample({ case: caseOf(input, rest), repeat, fixtures, signal });
  return { system, ask };
}

export const APIS = {
  chat: { type: 'openai' },
  responses: { type: 'openai', api: 'responses' },
  anthropic: { type: 'anthropic' },
};

/** A model behind a scripted provider. */
export async function openScripted(script, config = {}, settings = {}) {
  const provider = await serve(script);
  return { provider, ...(await open({ type: 'openai', model: 'm', base_url: provider.url, ...config }, settings)) };
}

/** Holds one model open through a file's tests, so that they share the SDKs' thread and load it once. */
export function shareSdkThread() {
  let held;
  beforeAll(async () => {
    held = await openSystem({ type: 'openai', model: 'm', base_url: 'http://127.0.0.1:9/v1' }, SETTINGS);
  });
  afterAll(() => held.close());
}

export const times = (count, make) => Promise.all(Array.from({ length: count }, (_, index) => make(index)));
