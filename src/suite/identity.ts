import { basename, dirname, extname } from 'node:path';
import type { SuiteOrigin } from '../model/plan';
import { DEFAULT_NAMES } from './places';
import { folderToAsk, gitOutput } from './revision';

/** A suite file that gives no `name`. */
export interface UnnamedSuite {
  /** Absolute. */
  path: string;
  origin: SuiteOrigin | undefined;
  /** The names that it can go by, each longer than the one before. */
  names: [string, ...string[]];
}

/** Two suites in one folder must not share their releases and waivers. */
export function defaultName(path: string): string {
  const folder = basename(dirname(path));
  return DEFAULT_NAMES.includes(basename(path)) ? folder : `${folder}/${basename(path, extname(path))}`;
}

export async function describeUnnamed(path: string): Promise<UnnamedSuite> {
  const dir = dirname(path);
  const mayBeInGit = folderToAsk(dir) !== undefined;
  const [prefix, remote] = await Promise.all(
    [
      ['rev-parse', '--show-prefix'],
      ['remote', 'get-url', 'origin'],
    ].map((args) => (mayBeInGit ? gitOutput(dir, args).catch(() => undefined) : undefined)),
  );
  const repository = remote ? basename(remote.replace(/[?#].*/, '').replaceAll(':', '/'), '.git') : null;
  const origin = prefix === undefined ? undefined : { repository, path: prefix + basename(path) };
  // Within a repository the folders above it are left out, as they differ between clones.
  const folders = (repository ? `${repository}/${prefix}` : dir).split(/[\\/]/).filter(Boolean).slice(0, -1);
  const name = defaultName(path);
  const longer = folders.map((_, count) => [...folders.slice(-count - 1), name].join('/'));
  return { path, origin, names: [name, ...longer, ...(repository ? [`${repository}:${origin?.path}`] : [])] };
}
