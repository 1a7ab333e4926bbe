import { readFile, realpath } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { statOf } from './file';

const STATEMENT = /(?:^|[;:])[ \t]*(?:from[ \t]+([\p{ID_Continue}.]+)[ \t]*)?import\b[ \t]*(\([^)]*\)|[^;\n]*)/gmu;
const BY_NAME = /\b(?:import_module|__import__)\(\s*["']([\p{ID_Continue}.]+)["']/gu;

/** Every dotted name that the code may import. One in a docstring counts too, which only pins a file more. */
function importedNames(source: string): string[] {
  const code = source.replace(/\\\r?\n/g, ' ').replace(/#.*/g, '');
  const stated = [...code.matchAll(STATEMENT)].flatMap(([, from, list = '']) => {
    const names = list.split(',').flatMap((item) => /[\p{ID_Continue}.*]+/u.exec(item)?.[0] ?? []);
    // What is taken from a package may be a module of its own.
    return from === undefined ? names : names.map((name) => `${from}${from.endsWith('.') ? '' : '.'}${name}`);
  });
  return [...stated, ...[...code.matchAll(BY_NAME)].map(([, name = '']) => name)];
}

/** The files that importing `a.b.c` runs, below the first root that has any: each package's, and the module's. */
function filesOfModule(name: string, roots: string[]): string[] {
  const parts = name.split('.');
  const below = (root: string) =>
    parts
      .map((_, at) => join(root, ...parts.slice(0, at + 1)))
      .flatMap((path) => [join(path, '__init__.py'), `${path}.py`])
      .filter((file) => statOf(file)?.isFile());
  return roots.map(below).find((files) => files.length > 0) ?? [];
}

/** Where a project keeps its own packages. */
const projectRoots = (dir: string) => [dir, join(dir, 'src')];

/** The local files that `python -m NAME` starts with. */
export const filesOfMainModule = (name: string, dir: string) => filesOfModule(`${name}.__main__`, projectRoots(dir));

/** A Python script, and all that it imports from beside itself or from the project in `dir`. It runs none. */
export async function withPythonImports(entry: string, dir: string): Promise<string[]> {
  const roots = [dirname(entry), ...projectRoots(await realpath(dir))];
  const files = new Set([entry]);
  for (const file of files) {
    for (const name of importedNames(await readFile(file, 'utf8'))) {
      const dots = name.search(/[^.]|$/);
      const found =
        dots === 0
          ? filesOfModule(name, roots)
          : ['__init__', name.slice(dots)].flatMap((part) => filesOfModule(part, [resolve(file, '../'.repeat(dots))]));
      for (const imported of found) files.add(imported);
    }
  }
  return [...files];
}
