import { echoCases, inOwnProcesses, project, providerSuite, until } from '../support/docket';
import { startProvider } from '../support/provider';
import { startOwnTeam, startWorker } from '../support/team';

/** `DOCKET_TEAM_SAMPLES=100000` makes it a long one. */
const SAMPLES = Number(process.env.DOCKET_TEAM_SAMPLES ?? 800);
const CASES = SAMPLES / 2;
const PATIENCE_MS = 240_000 + 20 * SAMPLES;

let team;
let provider;

beforeAll(async () => {
  [team, provider] = await Promise.all([startOwnTeam(), startProvider(undefined, { record: false })]);
});

afterAll(() => Promise.all([team.stop(), provider.close()]));

test(
  'a run on three workers outlives a killed one and restarts of Temporal and Postgres, and verifies',
  async () => {
    // A short run is slowed, so that it has not ended when the faults come.
    let delay_ms = SAMPLES < 10_000 ? 300 : 0;
    provider.script = ({ text, model }) => ({ text: model === 'old' && text.endsWith('0') ? 'wrong' : text, delay_ms });
    const suite = providerSuite(provider, { concurrency: SAMPLES < 10_000 ? 8 : 64 });
    const env = await team.env();
    const checkout = () => project({ 'docket.yaml': suite, 'cases.jsonl': echoCases(CASES) }, env);
    const workers = await Promise.all([1, 2, 3].map(() => startWorker(inOwnProcesses(checkout()), '--queue', 'pool')));
    const folder = checkout();
    const job = folder.docket('run', '--id', 'r', '--queue', 'pool', '--json');

    const faults = [() => team.postgres.restart(), () => team.restartTemporal(), () => workers[0].stop('SIGKILL')];
    for (const fault of faults) {
      const { calls } = provider;
      await until(() => provider.calls > calls + (delay_ms ? 10 : SAMPLES / 5), PATIENCE_MS);
      await fault();
    }
    expect(provider.calls).toBeLessThan(SAMPLES);
    delay_ms = 0;

    const { status, json } = await job;
    expect({ status, paired: json.paired }).toMatchObject({
      status: 0,
      paired: { fixed: CASES * 0.1, both_pass: CASES * 0.9, unpaired: 0 },
    });
    expect(json.cost_usd.product).toBeCloseTo(SAMPLES * 0.02);
    await folder.docket('audit', 'export', 'r', '--out', 'evidence');
    expect((await folder.docket('audit', 'verify', 'evidence')).status).toBe(0);
    await Promise.all(workers.slice(1).map((worker) => worker.stop()));
  },
  PATIENCE_MS,
);
