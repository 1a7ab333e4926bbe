import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { strToU8, unzipSync, zipSync } from 'fflate';
import { flawsOf } from '../../support/axe';
import { until } from '../../support/docket';
import { click, enter, seeDecision, seeHeading, seeText, submit, typeInto } from '../../support/pages';
import { signIn } from '../../support/sign-in';
import { startWorker } from '../../support/team';
import { world } from './site';

// The tests follow one suite's history, in order.

const { statusOf, untilStatus } = world;
const isDecided = ({ state }) => state === 'decided';
const isHeldUp = ({ progress }) => progress?.sampled === 6;
const tokenOf = async (name, role) => (await world.person(name, role)).token;

/** Holds back the answers to the last case until `open` is called. */
function holdLastCase() {
  const gate = {};
  const held = new Promise((resolve) => Object.assign(gate, { open: resolve }));
  world.provider.script = ({ text }) => (text === 'q3' ? held.then(() => text) : text);
  return gate;
}

test('a double click starts one run, which is running until its decision', async () => {
  const gate = holdLastCase();
  const page = await world.open('/?suite=echo');
  let starts = 0;
  page.on('request', (request) => request.method() === 'POST' && request.url().endsWith('/api/runs') && starts++);
  await click(page, 'Start a run');
  await page.getByLabel('Name').fill('r1');
  await page
    .getByRole('dialog')
    .getByRole('button', { name: 'Start' })
    .evaluate((button) => [button.click(), button.click()]);
  await untilStatus('r1', isHeldUp);
  await seeText(page, /^6 of 8 answered$/);
  expect(starts).toBe(1);

  gate.open();
  const states = new Set();
  await until(async () => states.add((await statusOf('r1')).state).has('decided'));
  expect(states).not.toContain('stopped');
  await seeDecision(page, 'Passed');
});

test('the current baseline is marked, an admin rolls back by keyboard, and the overtaken run says who must act', async () => {
  await world.server.call('POST /api/runs/r1/release');
  await world.run('.', 'r2');
  const page = await world.open('/runs/r2');
  await seeText(page, 'The current baseline is r1.');
  await enter(page, 'Release');
  await submit(page, 'Release');
  await page.getByText('Current baseline', { exact: true }).waitFor();

  await page.goto('/runs/r1');
  await seeText(page, 'Released earlier');
  await enter(page, 'Roll back to this run');
  await seeText(page, 'in place of r2');
  await submit(page, 'Roll back');
  await page.getByText('Current baseline', { exact: true }).waitFor();

  const viewer = await world.open('/runs/r2', { token: await tokenOf('vic', 'viewer') });
  await seeText(viewer, 'Since its last decision, r1 was released. It stays so until an admin presses “Decide again”');
  expect(await viewer.locator('.run-head').textContent()).toMatch(/Released earlier.*The current baseline is r1/);
  expect(await flawsOf(viewer)).toEqual([]);
});

test('an auditor signs in, sees who began and released a run, verifies the download, and can change nothing', async () => {
  const page = await world.open('/runs/r2', { token: null });
  await signIn(page, 'audrey');
  await seeText(page, 'Released earlier');
  await enter(page, 'r1', 'link');
  await seeHeading(page, 'This change may ship');
  expect(await page.getByRole('button', { name: /Release|Roll back|Decide|Cancel/ }).count()).toBe(0);
  await enter(page, 'Audit', 'link');
  await seeText(page, 'ana began the work');
  expect(await page.getByText('ana released run r1').count()).toBe(2);
  expect(await flawsOf(page)).toEqual([]);
  const [download] = await Promise.all([page.waitForEvent('download'), enter(page, 'Download the evidence', 'link')]);
  const { dir, docket } = world.project;
  await download.saveAs(join(dir, 'r1-audit.zip'));
  const seal = (await world.server.call('GET /api/runs/r1')).json.seal.hash;
  expect((await docket('audit', 'verify', 'r1-audit.zip', '--seal', seal, '--json')).json).toMatchObject({
    may_ship: true,
  });

  const { paths } = (await world.server.call('GET /api/openapi.json')).json;
  const writes = Object.keys(paths).filter((path) => paths[path].post && path.startsWith('/api/'));
  expect(writes.length).toBeGreaterThan(15);
  const post = (path) =>
    fetch(path, { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{}' }).then((reply) =>
      reply.json(),
    );
  for (const path of writes) {
    const { error } = await page.evaluate(post, path.replace(/\{\w+\}/, 'r2'));
    expect([path, error]).toMatchObject([path, { status: 403, message: expect.stringContaining('auditor') }]);
  }
  expect((await statusOf('r2')).current_release).toBe('r1');
  const reviewer = { authorization: `Bearer ${await tokenOf('rey', 'reviewer')}` };
  expect((await world.server.call('GET /api/runs/r1/audit', {}, reviewer)).status).toBe(403);
});

test('a zip archive that was changed, added to or cut short does not verify', async () => {
  const { dir } = world.project;
  const archive = readFileSync(join(dir, 'r1-audit.zip'));
  const files = unzipSync(archive);
  const changed = strToU8(Buffer.from(files['samples.jsonl']).toString().replace('q0', 'q9'));
  for (const [bytes, problem] of [
    [zipSync({ ...files, 'samples.jsonl': changed }), { problem: 'changed', file: 'samples.jsonl' }],
    [zipSync({ ...files, 'more/notes.txt': changed }), { problem: 'added', file: 'more/notes.txt' }],
    [
      archive.subarray(0, archive.length / 2),
      { problem: 'unreadable', message: expect.stringContaining('no whole zip') },
    ],
  ]) {
    writeFileSync(join(dir, 'other.zip'), bytes);
    const { json: verified } = await world.project.docket('audit', 'verify', join(dir, 'other.zip'), '--json');
    expect(verified).toMatchObject({ ok: false, problems: [problem] });
  }
});

test('a run that was started in the browser and killed, or whose worker has died, says so and goes on', async () => {
  world.provider.script = ({ text }) => (text === 'q0' ? text : { status: 500 });
  await world.run('.', 'errors');

  const gate = holdLastCase();
  const page = await world.open('/?suite=echo');
  await enter(page, 'Start a run');
  await typeInto(page.getByLabel('Name'), 'killed');
  await submit(page, 'Start');
  await untilStatus('killed', isHeldUp);
  process.kill(world.server.processOf('killed'), 'SIGKILL');
  await world.worker.stop('SIGKILL');
  gate.open();
  await world.server.call('POST /api/runs', { suite: 'echo', id: 'part', tier: 'few' });
  await untilStatus('killed', ({ waits_for }) => waits_for === 'resume');
  await untilStatus('part', ({ waits_for }) => waits_for === 'worker');

  const { stdout } = await world.project.docket('runs');
  expect(stdout).toMatch(/^part .* until a worker takes it\nkilled .* stopped at 6\/8, until `docket resume`$/m);

  await seeHeading(await world.open('/runs/part'), 'No worker has taken up this run');
  await seeHeading(page, 'Nothing is working on this run');
  await seeDecision(page, 'Stopped');
  expect(await flawsOf(page)).toEqual([]);
  await startWorker(world.project);
  await enter(page, 'Resume');
  await untilStatus('killed', isDecided);
  await seeDecision(page, 'Passed');
  await untilStatus('part', isDecided);
}, 180_000);

test('the trend joins only whole runs whose decisions stand', async () => {
  const trend = async () =>
    (await world.server.call('GET /api/trend?suite=echo')).json.items.map(({ run, apart }) => [run, apart]);
  expect(Object.fromEntries(await trend())).toEqual({
    r1: null,
    r2: 'stale',
    errors: 'errors',
    killed: null,
    part: 'part',
  });
  const page = await world.open('/?suite=echo');
  await seeText(page, 'Not drawn: errors (too many errors).');
  await seeText(page, '6 errors left out');
  const points = await page.locator('.trend .point').evaluateAll((all) => all.map((one) => one.title.split(',')[0]));
  expect(points).toEqual(['r1', 'r2', 'killed']);
  expect((await page.locator('.trend polyline').getAttribute('points')).split(' ')).toHaveLength(2);
  expect(await flawsOf(page)).toEqual([]);

  await world.server.call('POST /api/runs/errors/cancel');
  expect(await trend()).toContainEqual(['errors', 'cancelled']);
});
