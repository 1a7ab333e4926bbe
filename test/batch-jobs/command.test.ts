import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { openStore } from '../../src/store/store';
import { startBatchProvider } from '../support/batch-provider';
import { echoCases, project, until } from '../support/docket';

const CASES = 12;
const price = { input: 1000, output: 2000 };
/** Of a direct call, at 10 tokens in and 5 out. */
const CALL_USD = 0.02;

let provider;

beforeEach(async () => {
  provider = await startBatchProvider(({ text, model }) => {
    if (model === 'judge') return JSON.stringify({ rationale: 'Read.', verdict: /wrong/.test(text) ? 'fail' : 'pass' });
    return model === 'new' && text === 'q3' ? 'wrong' : text;
  });
});

afterEach(() => provider.close());

function batchProject() {
  const model = (type, name) => ({ type, model: name, base_url: provider.url, price, batch: true });
  return project({
    'docket.yaml': {
      name: 'echo',
      cases: 'cases.jsonl',
      retries: 0,
      systems: { old: model('anthropic', 'old'), new: model('anthropic', 'new') },
      baseline: 'old',
      candidate: 'new',
      judge: model('openai', 'judge'),
      graders: { right: { type: 'judge', rubric: 'It repeats the input.' } },
    },
    'cases.jsonl': echoCases(CASES),
  });
}

/** Kills a command when the provider has got to this step, and leaves that request unanswered. */
async function killAt(wanted, folder, ...args) {
  let reached = false;
  provider.at = (step, api) => {
    if (`${api} ${step}` !== wanted) return;
    reached = true;
    return 'hang';
  };
  const { child, done, seen } = folder.start(...args);
  await until(() => reached || child.exitCode !== null);
  child.kill('SIGKILL');
  expect({ signal: (await done).signal, stderr: reached || seen.stderr }).toEqual({ signal: 'SIGKILL', stderr: true });
  provider.at = () => undefined;
}

/** In place of the half hour for which a job that was asked for may still appear. */
async function letTimePass({ dir }) {
  const store = await openStore({ home: join(dir, '.docket') });
  const seen_at = new Date(Date.now() - 3_600_000).toISOString();
  await store.db.updateTable('batch_jobs').set({ seen_at }).execute();
  await store.close();
}

const bill = () => provider.billed().splice(0).map(JSON.stringify).sort();

const outcomeOf = ({ status, json: { decision, reasons, paired, cost_usd, cases } }) => ({
  ...{ status, decision, reasons, paired },
  cost: [cost_usd.product, cost_usd.evaluation].map((usd) => usd.toFixed(6)),
  cases: cases.map(({ id, flip, confirmation }) => [id, flip, confirmation]),
});

test('killed before, during and after a job is created, a run pays once and decides as an unbroken one', async () => {
  const unbroken = await batchProject().docket('run', '--json');
  expect(unbroken.json).toMatchObject({ decision: 'awaiting_review', paired: { regressed: 1, both_pass: CASES - 1 } });
  expect(unbroken.json.metrics.latency_p95_s.candidate.value).toBeNull();
  expect(unbroken.json.metrics.cost_per_case_usd.candidate.value).toBeCloseTo(CALL_USD / 2);
  expect(provider.jobs.map(({ size }) => size)).toEqual([CASES, CASES, 2 * CASES]);
  // The flip is confirmed by direct calls.
  const direct = provider.billed().filter(({ batched }) => !batched);
  expect(direct.length).toBeGreaterThan(0);
  expect(direct.filter(({ text }) => !text.includes('q3'))).toEqual([]);
  const paid = bill();

  const folder = batchProject();
  await killAt('anthropic create', folder, 'run', '--id', 'r');
  await letTimePass(folder);
  await killAt('anthropic created', folder, 'resume', 'r');
  await killAt('openai created', folder, 'resume', 'r');
  await killAt('openai download', folder, 'resume', 'r');
  expect(outcomeOf(await folder.docket('resume', 'r', '--json'))).toEqual(outcomeOf(unbroken));
  expect(bill()).toEqual(paid);

  await folder.step('audit', 'export', 'r', '--out', 'export');
  expect(await folder.step('audit', 'verify', 'export')).toMatchObject({ ok: true, problems: [] });
}, 180_000);

test('the command says what it waits for, Ctrl-C leaves the jobs running, and cancel cancels them', async () => {
  provider.holds = true;
  const folder = batchProject();
  const { child, done, seen } = folder.start('run', '--id', 'r');
  // The second job's id comes only after Ctrl-C.
  provider.at = async (step) => {
    if (step === 'created' && provider.jobs.length === 2) await until(() => child.killed).then(() => sleep(500));
  };
  await until(() => seen.stderr.includes('waiting for 24 requests in 2 batch jobs') && provider.jobs.length === 2);
  child.kill('SIGINT');
  expect(await done).toMatchObject({ status: 130, stderr: expect.stringContaining('collect later: docket resume r') });
  expect(provider.jobs.filter(({ cancelled }) => cancelled)).toEqual([]);
  const store = await openStore({ home: join(folder.dir, '.docket') });
  const stored = await store.db.selectFrom('batch_jobs').select('id').execute().finally(store.close);
  expect(stored.map(({ id }) => id).sort()).toEqual(['batch_0', 'batch_1']);

  expect((await folder.docket('cancel', 'r')).status).toBe(0);
  expect(provider.jobs).toMatchObject([{ cancelled: true }, { cancelled: true }]);
});
