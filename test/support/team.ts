import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import getPort from 'get-port';
import { findTemporalProgram } from '../../src/temporal/local/program';
import { SHARED_TEMPORAL, until } from './docket';
import { folderWith } from './folders';
import { startPostgres } from './postgres';

/** A team's Postgres, and the Temporal server that the tests share. */
export async function startTeam() {
  const postgres = await startPostgres();
  const env = async () => ({ DOCKET_DATABASE_URL: await postgres.database(), ...SHARED_TEMPORAL });
  return { postgres, env, stop: postgres.stop };
}

/** Likewise with a Temporal server of its own, which may be restarted, and has a cluster's partitions and a namespace. */
export async function startOwnTeam(...flags) {
  const port = await getPort({ host: '127.0.0.1' });
  const program = await findTemporalProgram(() => undefined);
  let data = folderWith();
  let temporal;

  async function startTemporal() {
    const place = ['--ip', '127.0.0.1', '--port', String(port), '--db-filename', join(data, 'temporal.db')];
    const args = ['server', 'start-dev', '--headless', '--namespace', 'evals', '--log-level', 'never', ...place];
    temporal = spawn(program, [...args, ...flags], { stdio: ['ignore', 'pipe', 'ignore'] });
    await once(temporal.stdout, 'data');
  }
  async function killTemporal() {
    if (temporal.kill('SIGKILL')) await once(temporal, 'exit');
  }

  const [postgres] = await Promise.all([startPostgres(), startTemporal()]);
  return {
    postgres,
    /** The environment of a new, empty store on these servers. */
    env: async () => ({
      DOCKET_DATABASE_URL: await postgres.database(),
      TEMPORAL_ADDRESS: `127.0.0.1:${port}`,
      TEMPORAL_NAMESPACE: 'evals',
    }),
    async restartTemporal({ forget = false } = {}) {
      await killTemporal();
      if (forget) data = folderWith();
      await startTemporal();
    },
    stop: () => Promise.all([killTemporal(), postgres.stop()]),
  };
}

/** Starts `docket worker` in a project, and gives it once it is ready. */
export async function startWorker(folder, ...args) {
  const worker = folder.keep('worker', '--json', '--health-port', '0', ...args);
  await until(() => worker.seen.stdout.includes('\n') || worker.child.exitCode !== null);
  if (worker.child.exitCode !== null) throw new Error(`The worker ended: ${worker.seen.stderr}`);
  const health = (path) => fetch(`http://127.0.0.1:${JSON.parse(worker.seen.stdout).health_port}${path}`);
  async function stop(signal = 'SIGTERM') {
    worker.child.kill(signal);
    return worker.done;
  }
  return { ...worker, health, stop };
}
