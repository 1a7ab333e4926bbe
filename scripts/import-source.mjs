import { rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { buildSync } from 'esbuild';

/** Gives what these TypeScript files export. They are bundled beside the build, whose files they look for. */
export function importSource(...files) {
  const outfile = resolve(`dist/.source.${process.pid}.cjs`);
  const contents = files.map((file) => `export * from './${file}';`).join('');
  buildSync({ stdin: { contents, resolveDir: '.' }, outfile, bundle: true, platform: 'node', packages: 'external' });
  try {
    return createRequire(import.meta.url)(outfile);
  } finally {
    rmSync(outfile);
  }
}
