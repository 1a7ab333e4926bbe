// A program of its own. It runs a state folder's Temporal server for as long as any command holds a connection to
// it, and some idle minutes more. A command that is killed lets go without having to say so.
import type { ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, readdirSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { lock } from 'proper-lockfile';
import writeFileAtomic from 'write-file-atomic';
import { codeOf, messageOf } from '../../common/errors';
import { isServerFolder, readNote, type SupervisorNote, serverFiles } from './folder';
import { endOrphan, endServer, startServer } from './server';

const IDLE_MS = Number(process.env.DOCKET_IDLE_MINUTES || 5) * 60_000;

const [home, program] = process.argv.slice(2) as [string, string];
const files = serverFiles(home);
const token = randomBytes(16).toString('hex');
let server: ChildProcess | undefined;

async function shutDown(status: number, lastWords?: () => void): Promise<never> {
  if (server) await endServer(server.removeAllListeners('exit'));
  if (readNote(home)?.token === token) rmSync(files.note);
  lastWords?.();
  process.exit(status);
}

function writeNote(note: SupervisorNote): void {
  writeFileAtomic.sync(files.note, JSON.stringify(note), { mode: 0o600, fsync: false });
}

function clearLeftovers(): void {
  const orphan = readNote(home)?.server_pid;
  if (orphan) endOrphan(home, orphan);
  // What came along when the state folder was copied or moved.
  const others = readdirSync(files.parent)
    .filter(isServerFolder)
    .map((name) => join(files.parent, name));
  for (const other of others.filter((path) => path !== files.folder)) rmSync(other, { recursive: true, force: true });
}

async function keep(): Promise<void> {
  const retries = { retries: 5, minTimeout: 100, factor: 1 };
  await lock(files.folder, {
    lockfilePath: join(files.folder, 'lock'),
    stale: 5000,
    retries,
    onCompromised: () => undefined,
  });
  clearLeftovers();

  let holders = 0;
  let lastHeld = Date.now();
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address() as AddressInfo;
  const starting = startServer(home, program, (spawned) => {
    server = spawned;
    writeNote({ port, token, server_pid: spawned.pid });
  });

  listener.on('connection', (socket) => {
    socket.on('error', () => socket.destroy()).write('docket\n');
    socket.once('data', async (request) => {
      if (String(request) === `stop ${token}\n`) return shutDown(0, () => socket.write('stopped\n'));
      if (String(request) !== `hold ${token}\n`) return socket.destroy();
      holders++;
      socket.on('close', () => ([holders, lastHeld] = [holders - 1, Date.now()]));
      const started = await starting.catch(() => undefined);
      return started && socket.write(`${started.port}\n`);
    });
  });

  const started = await starting;
  if (!started) return shutDown(1);
  started.process.on('exit', () => shutDown(0));
  setInterval(() => {
    const idle = holders === 0 && Date.now() - lastHeld > IDLE_MS;
    // Without its note nobody can find this server: the folder was removed or moved.
    if (idle || readNote(home)?.token !== token) void shutDown(0);
  }, 500);
}

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => shutDown(0));

keep().catch((error) => {
  if (codeOf(error) === 'ELOCKED') return shutDown(0);
  return shutDown(1, () => appendFileSync(files.log, `${messageOf(error)}\n`));
});
