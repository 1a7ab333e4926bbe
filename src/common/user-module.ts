import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import pLimit from 'p-limit';
import { IS_COMMAND } from './installation';
import { forgetUserFiles, nodeRequire, noteRequired, requiredAt } from './module-cache';

const oneAtATime = pLimit(1);
const lastSources = new Map<string, string>();
/** A program that uses the library may have imported the user's files itself. */
let mayBeCached = !IS_COMMAND;
/** Set while a new run has loaded nothing yet: the absolute paths of its pinned files. */
let toForget: Set<string> | undefined;

/** Begins a run. Its systems, graders and `prepare` share what they import, but nothing with an earlier run. */
export function loadUserCodeAnew(dir: string, pinned: string[]): void {
  if (mayBeCached) toForget = new Set([...(toForget ?? []), ...pinned.map((name) => resolve(dir, name))]);
}

function forget(paths: string[]): void {
  const files = paths.filter(existsSync).map((path) => realpathSync(path));
  const [kept] = forgetUserFiles(files).filter((file) => files.includes(file));
  if (kept && files.some((file) => statSync(file).ctimeMs > requiredAt(kept))) {
    throw new Error(
      `files were edited, and Node cannot \`require\` the ES module ${basename(kept)} anew. Start a new process`,
    );
  }
  toForget = undefined;
}

/** Loads a TypeScript or JavaScript file of the user's and all that it imports, as they are on disk now. Gives its default export. */
export function loadUserFunction(path: string): Promise<(...args: unknown[]) => unknown> {
  return oneAtATime(async () => {
    const source = readFileSync(path, 'utf8');
    if (toForget || (lastSources.get(path) ?? source) !== source) forget([path, ...(toForget ?? [])]);
    lastSources.set(path, source);
    mayBeCached = true;

    const { createJiti } = nodeRequire()('jiti') as typeof import('jiti');
    // jiti reads TypeScript anew each time, but leaves plain JavaScript and JSON to Node.
    const exported = await noteRequired(() => createJiti(path, { moduleCache: false }).import(path));
    const loaded = Object(exported).default ?? exported;
    if (typeof loaded !== 'function') throw new Error('its default export is not a function');
    return loaded;
  });
}
