import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import which from 'which';
import { cacheFolder } from '../../common/cache-folder';
import { messageOf, ServiceError } from '../../common/errors';

const FETCH_TIMEOUT_MS = 600_000;
const PROGRAM = process.platform === 'win32' ? 'temporal.exe' : 'temporal';

/** Each way gives the program's path, or nothing when it is not open on this machine. */
type Fetch = (folder: string) => Promise<string | undefined>;

const fromCondaForge: Fetch = async (folder) => {
  const conda = ['micromamba', 'mamba', 'conda'].map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (!conda) return undefined;
  const prefix = join(folder, 'conda');
  const create = ['create', '--yes', '--quiet', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge'];
  await promisify(execFile)(conda, [...create, 'temporalio-cli'], { timeout: FETCH_TIMEOUT_MS });
  return ['bin', 'Library/bin'].map((bin) => join(prefix, bin, PROGRAM)).find(existsSync);
};

// The SDK has no call that only downloads, so this starts its server once.
const fromTemporal: Fetch = async (folder) => {
  const { installRuntime } = await import('../install');
  const { TestWorkflowEnvironment } = await import('@temporalio/testing');
  installRuntime();
  const executable = { type: 'cached-download', downloadDir: folder } as const;
  await (
    await TestWorkflowEnvironment.createLocal({ server: { executable, log: { format: 'json', level: 'never' } } })
  ).teardown();
  const name = readdirSync(folder).find((file) => file.startsWith('temporal'));
  return name && join(folder, name);
};

async function fetchProgram(cached: string): Promise<string> {
  const folder = `${cached}-fetch-${process.pid}`;
  const failures: string[] = [];
  mkdirSync(folder, { recursive: true });
  try {
    for (const fetch of [fromCondaForge, fromTemporal]) {
      const fetched = await fetch(folder).catch((error) => void failures.push(messageOf(error).trim()));
      if (!fetched) continue;
      // In one step, so that a command that runs beside this one never finds half a program.
      renameSync(fetched, cached);
      return cached;
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
  throw new ServiceError(
    `Temporal's program could not be fetched. Put \`temporal\` on PATH, or set DOCKET_TEMPORAL_BIN.\n${failures.join('\n')}`,
  );
}

const cachedProgram = () => join(cacheFolder(), PROGRAM);

/** The `temporal` program, if it is at hand: `DOCKET_TEMPORAL_BIN`, or else `PATH` or Docket's cache. */
export function installedProgram(): string | undefined {
  const named = process.env.DOCKET_TEMPORAL_BIN;
  const found = which.sync(named || 'temporal', { nothrow: true });
  return found ?? (!named && existsSync(cachedProgram()) ? cachedProgram() : undefined);
}

/** The installed program, or else one from conda-forge or Temporal's own download. */
export async function findTemporalProgram(say: (message: string) => void): Promise<string> {
  const found = installedProgram();
  if (found) return found;
  const named = process.env.DOCKET_TEMPORAL_BIN;
  if (named) throw new ServiceError(`DOCKET_TEMPORAL_BIN is ${named}, which is not a program that can be run.`);
  say(`Fetching Temporal's server into ${cacheFolder()}. This happens once.`);
  return fetchProgram(cachedProgram());
}
