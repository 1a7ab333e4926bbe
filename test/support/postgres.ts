import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, realpathSync, rename, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import getPort from 'get-port';
import { Client } from 'pg';
import which from 'which';

const DEBIAN = '/usr/lib/postgresql';
const NOBODY = 65534;

export function postgresProgram(name) {
  const initdb = which.sync('initdb', { nothrow: true });
  const folder = initdb
    ? dirname(realpathSync(initdb))
    : existsSync(DEBIAN) && join(DEBIAN, readdirSync(DEBIAN).sort().at(-1), 'bin');
  if (!folder) throw new Error('Postgres is not installed. Run scripts/install-test-programs.sh.');
  return join(folder, name);
}

/** `initdb` takes ten times as long as a copy, so the first server of a test run leaves its fresh files for the others. */
function initialise(data, user) {
  const template = join(process.env.SHARED_TEST_FOLDER, 'postgres');
  const copy = (from, to) => execFileSync('cp', ['-a', `${from}/.`, to]);
  if (existsSync(template)) return copy(template, data);
  const settings = ['-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync'];
  execFileSync(postgresProgram('initdb'), ['-D', data, ...settings], user);
  const draft = mkdtempSync(template);
  copy(data, draft);
  // Another of jest's workers may have been quicker.
  rename(draft, template, () => undefined);
}

/** A real Postgres server of its own, on loopback. Each `database()` is new and empty. With `tls`, it signs its own certificate. */
export async function startPostgres({ tls = false } = {}) {
  const data = mkdtempSync(join(tmpdir(), 'docket-postgres-'));
  // Postgres refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY, cwd: data } : {};
  if (user.uid) chownSync(data, NOBODY, NOBODY);
  initialise(data, user);
  if (tls) {
    const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout server.key -out server.crt';
    const name = ['-subj', '/CN=localhost', '-addext', 'subjectAltName=DNS:localhost,IP:127.0.0.1'];
    execFileSync('openssl', [...request.split(' '), ...name], { ...user, cwd: data, stdio: 'ignore' });
  }
  const port = await getPort({ host: '127.0.0.1' });
  const urlOf = (name) => `postgres://postgres@127.0.0.1:${port}/${name}`;
  let server;
  let databases = 0;

  async function query(text) {
    const client = new Client(urlOf('postgres'));
    await client.connect();
    await client.query(text).finally(() => client.end());
  }
  async function start() {
    const settings = ['-p', String(port), '-h', '127.0.0.1', '-k', '', ...(tls ? ['-l'] : [])];
    server = spawn(postgresProgram('postgres'), ['-D', data, ...settings], { ...user, stdio: 'ignore' });
    while (
      !(await query('select 1').then(
        () => true,
        () => false,
      ))
    ) {
      if (server.exitCode !== null) throw new Error('Postgres did not start.');
      await sleep(50);
    }
  }
  /** As a crash would: it recovers from its log on the next start. */
  async function halt() {
    if (server.kill('SIGQUIT')) await once(server, 'exit');
  }

  await start();
  return {
    certificate: join(data, 'server.crt'),
    async database() {
      const name = `test_${++databases}`;
      await query(`create database ${name}`);
      return urlOf(name);
    },
    async restart() {
      await halt();
      await start();
    },
    async stop() {
      await halt();
      rmSync(data, { recursive: true, force: true });
    },
  };
}

/** Runs `body` for each database. It gets a function that gives the environment of a new, empty store. */
export function describeOnBothStores(name, body) {
  describe(`${name}, on SQLite`, () => body(async () => ({})));
  describe(`${name}, on Postgres`, () => {
    let postgres;
    beforeAll(async () => {
      postgres = await startPostgres();
    });
    afterAll(() => postgres.stop());
    body(async () => ({ DOCKET_DATABASE_URL: await postgres.database() }));
  });
}
