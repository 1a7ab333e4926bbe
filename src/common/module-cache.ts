import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isModuleNamespaceObject } from 'node:util/types';
import { runInThisContext } from 'node:vm';

/** Inside jest the usual `require` is jest's, and what it loads cannot `import()` even `node:fs`. */
const nodeModule = () => (runInThisContext('process') as NodeJS.Process).getBuiltinModule('node:module');
export const nodeRequire = () => nodeModule().createRequire(__filename);

/** Node keeps an ES module for good, under its URL. So the user's files get a new URL in each generation. */
const HOOKS = `
let generation, loader;
export const initialize = (data) => void ({ generation, loader } = data);
export async function resolve(specifier, context, next) {
  const found = await next(specifier, context);
  const parent = context.parentURL ?? '';
  const tag = parent.startsWith(loader) ? '?docket=' + generation[0] : /\\?docket=\\d+$/.exec(parent)?.[0];
  const isLocal = found.url.startsWith('file:') && !/\\/node_modules\\/|[?#]/.test(found.url);
  return tag && isLocal ? { ...found, url: found.url + tag } : found;
}`;

const generation = new Int32Array(new SharedArrayBuffer(4));
const required = new Map<string, number>();
const isLocal = (file: string) => !/[\\/]node_modules[\\/]|\.node$/.test(file);

/** When a file came into Node's cache, or a time before that. */
export const requiredAt = (file: string) => required.get(file) ?? performance.timeOrigin;

/** Notes which CommonJS and JSON files `load` brings into Node's cache. */
export async function noteRequired<Loaded>(load: () => Promise<Loaded>): Promise<Loaded> {
  const { cache } = nodeRequire();
  const [before, at] = [new Set(Object.keys(cache)), Date.now()];
  return load().finally(() => {
    for (const file of Object.keys(cache)) if (!before.has(file) && isLocal(file)) required.set(file, at);
  });
}

/**
 * Makes Node read the user's files from disk when they are next imported: those that were noted, and these.
 * Gives the ES modules that CommonJS has required, for which Node has no way to do so.
 */
export function forgetUserFiles(pinned: string[]): string[] {
  const { cache, resolve } = nodeRequire();
  if (Atomics.add(generation, 0, 1) === 0) {
    const loader = pathToFileURL(dirname(resolve('jiti'))).href;
    nodeModule().register(`data:text/javascript,${encodeURIComponent(HOOKS)}`, { data: { generation, loader } });
  }
  const files = new Set([...required.keys(), ...pinned]);
  const kept: string[] = [];
  for (const file of files) {
    const loaded = cache[file];
    for (const { filename } of loaded?.children ?? []) if (isLocal(filename)) files.add(filename);
    if (isModuleNamespaceObject(loaded?.exports)) kept.push(file);
    else delete cache[file];
  }
  return kept;
}
