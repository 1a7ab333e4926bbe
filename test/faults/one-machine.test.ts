import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { projectIn } from '../support/docket';
import { folderWith } from '../support/folders';
import { beginTrial, eachSeed } from './campaign';
import { mountSmallDisk, usualDisk } from './small-disk';

function killTemporal(home) {
  for (const note of readdirSync(home, { recursive: true }).filter((name) => name.endsWith('keeper.json'))) {
    const { server_pid } = JSON.parse(readFileSync(join(home, note), 'utf8'));
    process.kill(server_pid, 'SIGKILL');
  }
}

const FAULTS = {
  'kill the command': ({ child }) => child.kill('SIGKILL'),
  'kill Temporal': (_, disk) => killTemporal(disk.seenAt),
  'fill the disk': (_, disk) => disk.fill(),
  "delete Temporal's data": (_, disk) =>
    rmSync(join(disk.seenAt, 'temporal'), { recursive: true, force: true, maxRetries: 5 }),
  'press Ctrl-C': ({ child }) => child.kill('SIGINT'),
};

eachSeed('one machine', test.concurrent)(
  'seed %i, %s: after its faults, the run is as an unbroken one',
  async (seed, workload) => {
    const trial = await beginTrial(seed, workload, [...Object.keys(FAULTS), 'kill the command', 'fill the disk']);
    const dir = folderWith(trial.files);
    const home = join(dir, '.docket');
    // Each command on the small disk needs a process of its own.
    const isFilled = trial.faults.some(({ kind }) => kind === 'fill the disk');
    const disk = isFilled ? await mountSmallDisk(home) : usualDisk(home);
    const folder = projectIn(dir, {}, disk.enter);
    try {
      for (const { kind, moment } of trial.faults) {
        const command = folder.start('run', '--id', 'r', '--json');
        await moment(() => command.child.exitCode !== null);
        FAULTS[kind](command, disk);
        trial.expectHonest(await command.done);
        disk.free();
      }
      await trial.expectRecovery(folder);
    } finally {
      await Promise.all([folder.docket('stop'), trial.close()]);
      disk.unmount();
    }
  },
  600_000,
);
