import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import getPort from 'get-port';
import { serverFiles } from './folder';

const READY_TIMEOUT_MS = 45_000;

const SETTINGS = [
  // The store holds the evidence, so this file may be lost in a power cut, and need not wait for the disk.
  ['--sqlite-pragma', 'journal_mode=WAL'],
  ['--sqlite-pragma', 'synchronous=OFF'],
  // With one partition, a task never waits to be forwarded to the only worker.
  ['--dynamic-config-value', 'matching.numTaskqueueReadPartitions=1'],
  ['--dynamic-config-value', 'matching.numTaskqueueWritePartitions=1'],
  // Its one shard would hand on tasks only 20 times a second, and a run's steps come one after another.
  ['--dynamic-config-value', 'history.transferProcessorMaxPollRPS=1000'],
].flat();

export interface Server {
  process: ChildProcess;
  port: number;
}

async function startOnce(
  home: string,
  program: string,
  onSpawn: (server: ChildProcess) => void,
): Promise<Server | undefined> {
  const { data, log } = serverFiles(home);
  mkdirSync(data, { recursive: true });
  const port = await getPort({ host: '127.0.0.1' });
  const place = ['--ip', '127.0.0.1', '--port', String(port), '--db-filename', join(data, 'temporal.db')];
  const errors = openSync(log, 'w');
  const server = spawn(program, ['server', 'start-dev', '--headless', '--log-level', 'error', ...place, ...SETTINGS], {
    stdio: ['ignore', 'pipe', errors],
    windowsHide: true,
  });
  closeSync(errors);
  onSpawn(server);
  // It prints its address once it takes calls.
  const ready = await Promise.race([
    once(server.stdout as NodeJS.ReadableStream, 'data').then(() => true),
    once(server, 'exit').then(() => false),
    sleep(READY_TIMEOUT_MS, false),
  ]);
  if (ready) return { process: server, port };
  await endServer(server);
  return undefined;
}

/** A second try covers a port that was taken meanwhile. A third gives up on damaged data: runs go on from the store. */
export async function startServer(home: string, program: string, onSpawn: (server: ChildProcess) => void) {
  const server = (await startOnce(home, program, onSpawn)) ?? (await startOnce(home, program, onSpawn));
  if (server) return server;
  rmSync(serverFiles(home).data, { recursive: true, force: true });
  return startOnce(home, program, onSpawn);
}

/** At once: its file survives that, and an orderly stop waits seconds for workers' open polls. */
export async function endServer(server: ChildProcess): Promise<void> {
  if (server.kill('SIGKILL')) await once(server, 'exit');
}

/** Ends a server whose supervisor was killed, after making sure that the id has not gone to another process. */
export function endOrphan(home: string, pid: number): void {
  const { stdout } = spawnSync('ps', ['-ww', '-o', 'args=', '-p', String(pid)], { encoding: 'utf8' });
  if (stdout?.includes(serverFiles(home).data)) process.kill(pid, 'SIGKILL');
}
