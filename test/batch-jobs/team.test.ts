import { Client, Connection } from '@temporalio/client';
import { startBatchProvider } from '../support/batch-provider';
import { echoCases, project, until, untilAnswered } from '../support/docket';
import { startOwnTeam, startWorker } from '../support/team';

const CASES = 24;
const price = { input: 1000, output: 2000 };
let team;
let provider;
const workers = [];

beforeAll(async () => {
  [team, provider] = await Promise.all([
    // A history is long after a few steps.
    startOwnTeam('--dynamic-config-value', 'limit.historyCount.suggestContinueAsNew=20'),
    startBatchProvider(({ text }) => ({ text, usage: { input: 0, output: 300 } })),
  ]);
});

afterAll(async () => {
  await Promise.all(workers.map((worker) => worker.stop()));
  await Promise.all([team.stop(), provider.close()]);
});

async function historiesOf({ TEMPORAL_ADDRESS: address, TEMPORAL_NAMESPACE: namespace }) {
  const connection = await Connection.connect({ address });
  const { count } = await new Client({ connection, namespace }).workflow.count("ExecutionStatus = 'ContinuedAsNew'");
  await connection.close();
  return count;
}

test('a pool keeps to the budget and pays once, across a change of worker and new histories', async () => {
  const env = await team.env();
  const systems = { new: { type: 'anthropic', model: 'm', base_url: provider.url, price, batch: true } };
  const suite = { name: 'echo', cases: 'cases.jsonl', concurrency: 8, systems, graders: { same: { type: 'equals' } } };
  const folder = project({ 'docket.yaml': suite, 'cases.jsonl': echoCases(CASES) }, env);
  workers.push(await startWorker(folder, '--queue', 'pool'));

  // A line costs $0.30.
  await folder.docket('run', '--id', 'r', '--queue', 'pool', '--budget', '1');
  expect(provider.jobs.map(({ size }) => size)).toEqual([4]);

  provider.holds = true;
  const done = folder.docket('resume', 'r', '--queue', 'pool', '--budget', '100', '--json');
  await until(() => provider.jobs.length > 1);
  const before = await historiesOf(env);
  await workers[0].stop();
  workers.push(await startWorker(folder, '--queue', 'pool'));
  await untilAnswered(async () => (await historiesOf(env)) > before + 1);
  provider.holds = false;
  expect((await done).json).toMatchObject({ decision: 'pass', cost_usd: { product: expect.closeTo(CASES * 0.3) } });
  expect(provider.jobs.map(({ size }) => size)).toEqual([4, CASES - 4]);
}, 180_000);
