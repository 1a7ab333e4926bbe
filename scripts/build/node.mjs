// The bundles that Node runs. Each inlines the devDependencies that it imports, and the dependencies named here.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, relative } from 'node:path';
import { build } from 'esbuild';
import { write, writeLicences } from './output.mjs';

const require = createRequire(import.meta.url);
const manifest = require('../../package.json');

/** Packages and scopes that most runs load. As 1,400 files they take over a second, and in a bundle a third of that. */
const INLINED_IN_COMMAND = [
  '@opentelemetry',
  '@temporalio',
  'cli-progress',
  'cli-table3',
  'cli-truncate',
  'd3-random',
  'decimal.js',
  'fastest-levenshtein',
  'kysely',
  'liquidjs',
  'lossless-json',
  'lru-cache',
  'mime-types',
  'ms',
  'openai',
  'picocolors',
  'pure-rand',
  'undici',
  'which',
  'wrap-ansi',
  'yaml',
  'zod',
];

/** An ES module, which a user's jest cannot `require`. */
const INLINED_IN_LIBRARY = ['openid-client'];

/** Temporal's worker loads these only to bundle workflows, which this script does beforehand. */
const NEVER_LOADED = ['webpack', 'swc-loader', 'source-map-loader', '@swc/*'];

/** Only for our own imports: an inlined package may need another version of the same dependency. */
const installedInPlace = (inlined) => ({
  name: 'installed-in-place',
  setup(build) {
    build.onResolve({ filter: /^[^.]/ }, ({ path, importer }) => {
      const [name, scope] = /^(?:(@[^/]+)\/)?[^/]*/.exec(path);
      const isOurs = !relative('.', importer).includes('node_modules');
      return isOurs && name in manifest.dependencies && !inlined.includes(scope ?? name)
        ? { external: true }
        : undefined;
    });
  },
});

/** Temporal's worker finds its native part, and one file that it names, where they are installed. */
const temporalInPlace = {
  name: 'temporal-in-place',
  setup(build) {
    build.onResolve({ filter: /^\.\/common$/ }, ({ importer }) =>
      /core-bridge.index\.js$/.test(importer) ? { path: '@temporalio/core-bridge/common', external: true } : undefined,
    );
    build.onResolve({ filter: /^\.\/workflow-log-interceptor$/ }, ({ kind }) =>
      kind === 'require-resolve'
        ? { path: '@temporalio/worker/lib/workflow-log-interceptor', external: true }
        : undefined,
    );
  },
};

async function bundle(name, entry, { inlined = [], ...options } = {}) {
  const { outputFiles, metafile } = await build({
    entryPoints: [entry],
    outfile: join('dist', name),
    write: false,
    metafile: true,
    bundle: true,
    platform: 'node',
    target: 'node20',
    format: 'cjs',
    mainFields: ['module', 'main'],
    // `require` is quicker than `import()`, and works inside jest.
    supported: { 'dynamic-import': false },
    external: [manifest.name, ...NEVER_LOADED],
    plugins: [installedInPlace(inlined), temporalInPlace],
    logLevel: 'warning',
    ...options,
  });
  // ASCII is read several times faster. esbuild escapes everything else but regular expressions.
  const code = outputFiles[0].text.replace(
    /[\u0080-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  write(name, code);
  writeLicences(name, metafile);
  return code;
}

/** A bundle as one function, and the small program that runs it: see `src/temporal/compiled.ts`. */
async function bundleWithLauncher([name, entry], [launcher, launcherEntry], launcherOptions) {
  const code = await bundle(name, entry, {
    inlined: INLINED_IN_COMMAND,
    banner: { js: '(function (require, __filename, __dirname, exports) {' },
    footer: { js: '})' },
    minifyWhitespace: true,
    lineLimit: 500,
    legalComments: 'none',
    logOverride: { 'require-resolve-not-external': 'silent' },
  });
  const BUNDLE_HASH = JSON.stringify(createHash('sha256').update(code).digest('hex'));
  await bundle(launcher, launcherEntry, { define: { BUNDLE_HASH }, ...launcherOptions });
}

export function bundleCode() {
  // The inlined `source-map` looks for it beside the bundle.
  const fromWorker = createRequire(require.resolve('@temporalio/worker'));
  write('mappings.wasm', readFileSync(fromWorker.resolve('source-map/lib/mappings.wasm')));
  return Promise.all([
    bundleWithLauncher(['command.js', 'src/cli/main.ts'], ['cli.js', 'src/cli/launch.ts'], {
      banner: { js: '#!/usr/bin/env node' },
    }),
    bundleWithLauncher(
      ['workflow-runner.js', 'node_modules/@temporalio/worker/lib/workflow/workflow-worker-thread.js'],
      ['workflow-worker-thread.js', 'src/temporal/workflow-thread.ts'],
    ),
    bundle('index.js', 'src/index.ts', { inlined: INLINED_IN_LIBRARY }),
    bundle('supervisor.js', 'src/temporal/local/supervisor.ts'),
    bundle('module-host.js', 'src/process/host/main.ts'),
    bundle('transport-thread.js', 'src/systems/transport-thread.ts', { inlined: ['undici'] }),
  ]);
}
