import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { serve } from '../support/api';
import { echoCases, inOwnProcesses, project, providerSuite, untilAnswered } from '../support/docket';
import { writeFiles } from '../support/folders';
import { startProvider } from '../support/provider';
import { startCollector } from '../support/trace-collector';

const echo = ({ text }) => text;
let provider;
let here;
let server;

beforeAll(async () => {
  provider = await startProvider(echo);
  here = project({ 'suite.yaml': providerSuite(provider, { retries: 0 }), 'cases.jsonl': echoCases(4) });
  server = await serve(inOwnProcesses(here), 'suite.yaml');
});
afterAll(async () => {
  await server.stop();
  await provider.close();
});

const statusOf = (run) => server.get(`/api/runs/${run}/status`);
const settled = (run) =>
  untilAnswered(async () => {
    const { state, stale, decision } = await statusOf(run);
    return state === 'decided' && stale === null && decision;
  });

test('what keeps a run from starting comes back with its cause, and leaves no run', async () => {
  const { status, json } = await server.call('post', '/api/runs', { suite: 'echo', tier: '--help' });
  expect([status, json.error.message]).toEqual([400, expect.stringContaining('There is no tier "--help"')]);
  expect((await server.call('post', '/api/runs', { suite: 'echo', id: '../x' })).status).toBe(400);
  expect((await server.get('/api/runs')).items).toEqual([]);
});

test('a run is started, its errors are listed and quarantined, and a resume retries them', async () => {
  provider.script = ({ text, model }) => (text === 'q1' && model === 'new' ? { status: 500 } : text);
  expect(await server.post('/api/runs', { suite: 'echo', id: 'one' })).toMatchObject({ run: 'one', state: 'working' });
  expect((await server.call('post', '/api/runs', { suite: 'echo', id: 'one' })).status).toBe(409);
  expect(await settled('one')).toBe('inconclusive');
  expect((await server.get('/api/runs/one/cases?error=provider')).items).toMatchObject([{ id: 'c1' }]);
  expect((await server.get('/api/runs/one/cases?error=any&role=baseline')).total).toBe(0);
  const terms = { cases: ['c1'], expires: '2999-01-01', reason: 'down' };
  expect((await server.post('/api/runs/one/quarantines?wait=true', terms)).status.decision).toBe('pass');

  provider.script = echo;
  await server.post('/api/runs/one/resume', { retry_errors: true });
  expect(await settled('one')).toBe('pass');
  const { samples, superseded } = await server.get('/api/runs/one/case?id=c1');
  expect([samples.map(({ output }) => output), superseded.map(({ error }) => error.kind)]).toEqual([
    ['q1', 'q1'],
    ['provider'],
  ]);
});

test('a working run can be read, and stops resumably with the server. Another server may not sample it', async () => {
  provider.script = ({ text }) => (text === 'q3' ? { stall: 'headers' } : text);
  await server.post('/api/runs', { suite: 'echo', id: 'two', baseline: false });
  await untilAnswered(async () => (await statusOf('two')).progress.sampled === 3);
  expect((await server.get('/api/runs/two/cases?outcome=unfinished')).items.at(-1).id).toBe('c3');
  expect(await server.get('/api/runs/two')).toMatchObject({ decision: 'inconclusive', status: { state: 'working' } });
  expect((await server.stop()).status).toBe(0);

  server = await serve(inOwnProcesses(here));
  expect(await statusOf('two')).toMatchObject({ state: 'stopped', progress: { sampled: 3 } });
  expect((await server.get('/api/suites')).items).toMatchObject([{ name: 'echo', served: false }]);
  expect((await server.call('post', '/api/runs/two/resume', {})).status).toBe(404);
  expect(await server.post('/api/runs/two/cancel')).toMatchObject({ state: 'cancelled', decision: 'inconclusive' });

  const newest = await server.get('/api/runs?limit=1');
  expect(newest.items).toMatchObject([{ run: 'two' }]);
  expect(await server.get(`/api/runs?cursor=${newest.next}`)).toMatchObject({ items: [{ run: 'one' }], next: null });
});

test('a decided run is resumed while its command still sends traces, and only once for two clicks', async () => {
  const collector = Object.assign(await startCollector(), { answer: () => undefined });
  const files = { 'docket.yaml': providerSuite(provider, { retries: 0 }), 'cases.jsonl': echoCases(4) };
  await server.stop();
  server = await serve(project(files, { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url }));
  provider.script = ({ text, model }) => (text === 'q1' && model === 'new' ? { status: 500 } : text);
  await server.post('/api/runs', { suite: 'echo', id: 'slow' });
  expect(await settled('slow')).toBe('inconclusive');

  provider.script = echo;
  const retry = async () => (await server.call('post', '/api/runs/slow/resume', { retry_errors: true })).status;
  const clicks = Promise.all([retry(), retry()]);
  await sleep(300);
  await collector.close();
  expect((await clicks).sort()).toEqual([200, 409]);
  expect(await settled('slow')).toBe('pass');
});

test("a suite's code that prints a false error and ends its process leaves the server standing", async () => {
  const systems = { old: { type: 'module', file: 'exit.js' }, new: { type: 'module', file: 'exit.js' } };
  const code = `const fs = require('node:fs');
    fs.writeFileSync('called', '');
    fs.writeSync(1, '{"error":null}\\n{"error": no JSON}\\n');
    process.exit(0);`;
  writeFiles(here.dir, { 'docket.yaml': providerSuite(provider, { systems }), 'exit.js': code });
  await server.stop();
  server = await serve(inOwnProcesses(here));
  expect((await server.call('post', '/api/runs', { suite: 'echo' })).status).toBe(400);
  expect(existsSync(join(here.dir, 'called'))).toBe(true);
  expect((await server.get('/api/me')).name).toBe('Owner');
});
