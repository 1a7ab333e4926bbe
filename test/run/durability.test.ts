import { chmodSync, existsSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readNote } from '../../src/temporal/local/folder';
import { findTemporalProgram } from '../../src/temporal/local/program';
import { echoCases, project, projectIn, providerSuite, SHARED_TEMPORAL, until } from '../support/docket';
import { folderWith, writeFiles } from '../support/folders';
import { describeOnBothStores } from '../support/postgres';
import { startProvider } from '../support/provider';

const CONCURRENCY = 4;
const CASES = 50;
const TOTALS = { fixed: 10, regressed: 0, both_pass: 40, both_fail: 0, unpaired: 0 };

let provider;
/** The provider answers this many calls, and leaves the rest hanging. */
let allowed;

beforeEach(async () => {
  allowed = Number.POSITIVE_INFINITY;
  provider = await startProvider(({ text, model, index }) => {
    if (index >= allowed) return { stall: 'headers' };
    return model === 'old' && /[05]$/.test(text) ? 'wrong' : text;
  });
});

afterEach(() => provider.close());

const files = () => ({
  'docket.yaml': providerSuite(provider, { concurrency: CONCURRENCY }),
  'cases.jsonl': echoCases(CASES),
});

/** Starts a command, and gives it once it is stuck after `calls` answers. */
async function stuckAfter(calls, folder, ...args) {
  allowed = calls;
  const started = folder.start(...args);
  await until(() => provider.calls >= calls + CONCURRENCY);
  allowed = Number.POSITIVE_INFINITY;
  return started;
}

async function kill({ child, done }) {
  child.kill('SIGKILL');
  await done;
}

function expectUnbrokenTotals({ status, json }, stops) {
  expect({ status, paired: json.paired }).toMatchObject({ status: 0, paired: TOTALS });
  expect(json.samples.candidate).toMatchObject({ planned: CASES, passed: CASES });
  expect(json.cost_usd.product).toBeCloseTo(2 * CASES * 0.02);
  expect(provider.calls).toBeLessThanOrEqual(2 * CASES + stops * 2 * CONCURRENCY);
}

describeOnBothStores('kill -9', (newEnvironment) => {
  test('killed twice, a run resumes to the totals of an unbroken one', async () => {
    const folder = project(files(), await newEnvironment());
    await kill(await stuckAfter(30, folder, 'run', '--id', 'r'));
    const unfinished = await folder.docket('report', 'r', '--json', '--exit-status');
    expect(unfinished).toMatchObject({ status: 4, json: { decision: 'inconclusive', seal: null } });

    await kill(await stuckAfter(60, folder, 'resume', 'r'));
    expectUnbrokenTotals(await folder.docket('resume', 'r', '--json'), 2);
  });
});

test('Ctrl-C stops cleanly, and names the command that goes on', async () => {
  const folder = project(files(), SHARED_TEMPORAL);
  const { child, done } = await stuckAfter(30, folder, 'run', '--id', 'r', '--revision', 'v1');
  child.kill('SIGINT');
  const stopped = await done;
  expect(stopped.status).toBe(130);
  expect(stopped.stderr).toContain('docket resume r --revision v1');
  expect((await folder.docket('runs', '--json')).json.runs).toMatchObject([
    { state: 'stopped', progress: { sampled: 30 } },
  ]);

  const otherPins = await folder.docket('resume', 'r', '--revision', 'v2');
  expect(otherPins.status).toBe(2);
  expect(otherPins.stderr).toContain('v1 is now v2');
  const changed = await folder.docket('resume', 'r', '--revision', 'v2', '--allow-changes', '--json');
  expectUnbrokenTotals(changed, 1);
  expect(changed.json.warnings).toContainEqual(expect.objectContaining({ code: 'changed_pins' }));
  expect((await folder.docket('regrade', 'r')).stdout).toContain('other pins');
});

test('a run goes on when its Temporal server is killed under it', async () => {
  const folder = project(files());
  const { done } = await stuckAfter(30, folder, 'run', '--json');
  process.kill(readNote(join(folder.dir, '.docket')).server_pid, 'SIGKILL');
  expectUnbrokenTotals(await done, 1);
});

test('a run goes on when its first Temporal server ends before the command has reached it', async () => {
  const real = await findTemporalProgram(() => undefined);
  const script = `#!/bin/sh\n[ -e "$0.tried" ] && exec "${real}" "$@"\ntouch "$0.tried"; echo ready; sleep 1\n`;
  const program = join(folderWith({ temporal: script }), 'temporal');
  chmodSync(program, 0o755);
  expectUnbrokenTotals(await project(files(), { DOCKET_TEMPORAL_BIN: program }).docket('run', '--json'), 0);
  expect(existsSync(`${program}.tried`)).toBe(true);
});

test("a run survives the loss of Temporal's data and a move of its folder", async () => {
  const folder = project(files());
  await kill(await stuckAfter(30, folder, 'run', '--id', 'r'));
  await folder.docket('stop');
  rmSync(join(folder.dir, '.docket/temporal'), { recursive: true });
  const moved = folderWith();
  for (const name of readdirSync(folder.dir)) renameSync(join(folder.dir, name), join(moved, name));
  expectUnbrokenTotals(await projectIn(moved).docket('resume', 'r', '--json'), 1);
});

test('two runs at once in one folder both finish', async () => {
  const folder = project(files());
  const both = await Promise.all([folder.docket('run', '--json'), folder.docket('run', '--json')]);
  expect(both).toMatchObject([0, 1].map(() => ({ status: 0, json: { paired: TOTALS } })));
  expect(both[0].json.run).not.toBe(both[1].json.run);
  expect(provider.calls).toBe(4 * CASES);
});

test('cancel stops a run in another terminal, for good', async () => {
  const folder = project(files());
  const { done } = await stuckAfter(30, folder, 'run', '--id', 'r', '--json');
  expect((await folder.docket('cancel', 'r')).status).toBe(0);
  expect(await done).toMatchObject({ status: 4, json: { cut_short: { reason: 'cancelled' } } });

  const { calls } = provider;
  await folder.docket('stop');
  rmSync(join(folder.dir, '.docket/temporal'), { recursive: true });
  expect((await folder.docket('resume', 'r')).status).toBe(4);
  expect(provider.calls).toBe(calls);
});

test('run --wait outlives docket stop, and ends on the last review, which needs no suite file', async () => {
  provider.script = ({ text, model }) => (model === 'new' && ['q1', 'q2'].includes(text) ? 'wrong' : text);
  const folder = project(files());
  const waiting = folder.start('run', '--id', 'r', '--wait', '--json');
  await until(() => waiting.seen.stderr.includes('Waiting for 2 answers'));
  writeFiles(folder.dir, { 'docket.yaml': 'gone' });

  await folder.docket('review', 'r', 'c1', '--as', 'Reviewer A', '--accept');
  expect((await folder.docket('stop', '--json')).json.stopped).toBe(true);
  expect(waiting.child.exitCode).toBeNull();
  await folder.docket('review', 'r', 'c2', '--as', 'Reviewer A', '--accept');
  expect(await waiting.done).toMatchObject({ status: 0, json: { decision: 'pass' } });
});
