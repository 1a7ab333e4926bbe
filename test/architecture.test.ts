import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { ROOT } from './support/docket';

const FILES = ['src', 'activities', 'workers', 'workflows'].flatMap((top) =>
  readdirSync(join(ROOT, top), { recursive: true })
    .map((name) => `${top}/${name}`.replaceAll('\\', '/'))
    .filter((file) => /\.tsx?$/.test(file)),
);

/** The packages and Node modules that these folders load, through any number of files. */
function loadedBy(...folders) {
  const { metafile } = buildSync({
    absWorkingDir: ROOT,
    entryPoints: FILES.filter((file) => folders.some((folder) => file.startsWith(folder))),
    bundle: true,
    packages: 'external',
    platform: 'node',
    outdir: 'unwritten',
    write: false,
    metafile: true,
  });
  const imports = Object.values(metafile.outputs).flatMap((output) => output.imports);
  return [...new Set(imports.map(({ path }) => path))].sort();
}

test('the model, statistics, comparison and gate load nothing that can reach a file, a process or the network', () => {
  const pure =
    /^(@stdlib\/math-.*|pure-rand\/.*|d3-random|decimal\.js|fastest-levenshtein|lossless-json|ms|node:crypto|zod)$/;
  const loaded = loadedBy('src/model/', 'src/stats/', 'src/compare/', 'src/gate/');
  expect(loaded).toContain('zod');
  expect(loaded.filter((name) => !pure.test(name))).toEqual([]);
});

test("workflows load only Temporal's own deterministic modules", () => {
  expect(loadedBy('workflows/')).toEqual(['@temporalio/common', '@temporalio/workflow']);
});
