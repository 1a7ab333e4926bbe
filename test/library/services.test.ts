import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT } from '../support/docket';
import { folderWith } from '../support/folders';
import { githubEnv, startForge, TOKEN } from '../support/forge';
import { startTeam } from '../support/team';
import { startCollector } from '../support/trace-collector';

const suite = (input) => `import { defineSuite } from 'docket-evals';
  export default defineSuite({
    name: 'shout',
    cases: [{ id: 'a', input: ${input} }],
    systems: { shout: (input) => input.toUpperCase() },
    graders: { loud: ({ output }) => output === 'A' },
  });`;

const SCRIPT = `
  const { Docket } = require(${JSON.stringify(join(ROOT, 'dist/index.js'))});
  const [docket, log, refusal] = [new Docket(), [], (error) => error.message];
  (async () => {
    const wavering = await docket.worker({ queue: 'pool', suites: ['wavering.ts'] }).catch(refusal);
    const { suites, health_port } = await docket.worker({ queue: 'pool', healthPort: 0, onLog: (line) => log.push(line) });
    const ready = (await fetch('http://127.0.0.1:' + health_port + '/readyz')).status;
    const { report, targets } = await docket.ci({ queue: 'pool', comment: false });
    const results = {
      wavering, suites, ready, targets, run: report.run, decision: report.decision,
      notified: await docket.notify(report.run),
      traces: await docket.traces(report.run),
      pruned: await docket.store.prune({ olderThan: 1e-9, dryRun: true }),
      noAge: await docket.store.prune({}).catch(refusal),
      copied: await docket.store.copy().catch(refusal),
      schema: (await docket.schema()).title,
    };
    const nightly = { name: 'nightly', queue: 'pool' };
    await docket.release(report.run);
    results.never = await docket.schedules.create({ ...nightly, cron: '0 0 31 2 *' }).catch(({ name }) => name);
    await docket.schedules.create({ ...nightly, cron: '30 3 1 1 *' });
    results.paused = (await docket.schedules.change('nightly', 'pause')).paused;
    await docket.close();
    console.log(JSON.stringify({ ...results, last: JSON.parse(log.at(-1)).msg }));
  })();`;

test("a program serves docket.ts as a pool's worker, gates it in CI, sends its traces, and ends by itself", async () => {
  const [team, forge, collector] = await Promise.all([startTeam(), startForge(), startCollector()]);
  const cwd = folderWith({ 'docket.ts': suite("'a'"), 'wavering.ts': suite('String(Math.random())') });
  const env = {
    ...process.env,
    ...(await team.env()),
    ...githubEnv(forge),
    DOCKET_GITHUB_TOKEN: TOKEN,
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
  };
  const { stdout, stderr } = await promisify(execFile)(process.execPath, ['-e', SCRIPT], {
    cwd,
    env,
    timeout: 200_000,
  }).finally(() => Promise.all([team.stop(), forge.close(), collector.close()]));
  const { run, traces, pruned, ...said } = JSON.parse(stdout);
  const targets = [{ target: 'status', state: 'told' }];
  expect(stderr).toBe('');
  expect(said).toMatchObject({
    wavering: expect.stringContaining('wavering.ts was not edited, and gives other cases'),
    ...{ suites: ['shout'], ready: 200, last: 'stopped' },
    ...{ decision: 'pass', targets, notified: { run, targets } },
    noAge: expect.stringContaining('prune.olderThan'),
    copied: expect.stringContaining('There is no local store'),
    schema: 'Docket suite',
    ...{ never: 'InputError', paused: true },
  });
  expect(pruned).toMatchObject({ dry_run: true, pruned: [], kept: [{ run }] });
  expect(forge.statuses.at(-1).state).toBe('success');
  expect(readFileSync(join(cwd, 'docket-report/run.txt'), 'utf8')).toBe(`${run}\n`);
  expect(collector.spans.map(({ traceId }) => traceId)).toContain(traces.trace_id);
});
