import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync, rmSync, writeSync } from 'node:fs';
import { join } from 'node:path';

/** Like `mountSmallDisk`, for a trial that fills none. */
export function usualDisk(path) {
  mkdirSync(path);
  return { seenAt: path, enter: [], free: () => undefined, unmount: () => undefined };
}

/** A real file system of 64 MB at `path`. It lives in a mount namespace, so it needs no privileges. */
export async function mountSmallDisk(path) {
  mkdirSync(path);
  const script = 'mount -t tmpfs -o size=64m,mode=700 tmpfs "$0" && echo mounted && read -r _';
  const holder = spawn('unshare', ['--map-root-user', '--mount', 'sh', '-c', script, path], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const [said] = await Promise.race([once(holder.stdout, 'data'), once(holder, 'exit')]);
  expect(String(said)).toBe('mounted\n');
  const seenAt = `/proc/${holder.pid}/root${path}`;
  const filler = join(seenAt, 'filler');
  return {
    seenAt,
    /** What a command must be started through to see the disk. */
    enter: [
      'nsenter',
      `--target=${holder.pid}`,
      '--user',
      '--mount',
      '--preserve-credentials',
      `--wdns=${join(path, '..')}`,
    ],
    fill() {
      const file = openSync(filler, 'a');
      const block = Buffer.alloc(1 << 20);
      expect(() => {
        for (;;) writeSync(file, block);
      }).toThrow('ENOSPC');
      closeSync(file);
    },
    free: () => rmSync(filler, { force: true }),
    unmount: () => holder.stdin.end(),
  };
}
