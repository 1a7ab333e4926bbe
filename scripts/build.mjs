// Builds dist/: the command, the library, the local server's supervisor, the workflow bundle and the web app.
// A part is built again only when its sources changed, so `npm start` and `npm test` can always call this.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { zipSync } from 'fflate';
import { globSync } from 'tinyglobby';
import { bundleCode } from './build/node.mjs';
import { whenChanged, write, writeLicences } from './build/output.mjs';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
mkdirSync('dist', { recursive: true });

const PYTHON_HOST = 'src/process/python/host';

async function bundleWorkflows() {
  const { bundleWorkflowCode, DefaultLogger } = await import('@temporalio/worker');
  const workflowsPath = join(process.cwd(), 'workflows/index.ts');
  // Every run parses this file twice, and a map with sources and columns would be most of it.
  const webpackConfigHook = (config) => ({ ...config, devtool: 'inline-nosources-cheap-source-map' });
  const { code } = await bundleWorkflowCode({ workflowsPath, webpackConfigHook, logger: new DefaultLogger('WARN') });
  write('workflows.js', code);
}

async function bundleWeb() {
  const { outputFiles, metafile } = await build({
    entryPoints: [
      { in: 'src/web/main.tsx', out: 'app' },
      { in: 'src/web/styles/app.css', out: 'app' },
      { in: 'node_modules/@fontsource-variable/inter/LICENSE', out: 'inter-licence' },
      'src/web/index.html',
      'src/web/icon.svg',
    ],
    entryNames: '[name]',
    assetNames: '[name]',
    loader: { '': 'copy', '.html': 'copy', '.svg': 'copy', '.woff2': 'file' },
    outdir: 'dist/web',
    write: false,
    metafile: true,
    bundle: true,
    minify: true,
    format: 'esm',
    target: ['chrome123', 'firefox120', 'safari17.5'],
    logLevel: 'warning',
  });
  mkdirSync('dist/web', { recursive: true });
  for (const file of outputFiles) write(join('web', basename(file.path)), file.contents);
  writeLicences('web', metafile);
}

/** Python runs a zip file as it is, and leaves no bytecode in the installed package. */
function bundlePythonHost() {
  const files = globSync('**/*.py', { cwd: PYTHON_HOST }).map((name) => [name, readFileSync(join(PYTHON_HOST, name))]);
  write('python-host.pyz', zipSync(Object.fromEntries(files), { level: 0, mtime: '2000-01-01' }));
}

function writeTypes() {
  const flags = ['--declaration', '--emitDeclarationOnly', '--noCheck', '--outDir', 'dist/types'];
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', ...flags], { stdio: 'inherit' });
}

const CODE = ['src', 'activities', 'workers', 'workflows'];
await whenChanged('code', CODE, bundleCode);
await whenChanged('python', [PYTHON_HOST], bundlePythonHost);
await whenChanged('schema', ['src'], () =>
  write('docket.schema.json', execFileSync(process.execPath, ['dist/cli.js', 'schema'])),
);
await whenChanged('web', ['src'], bundleWeb);
await whenChanged('workflows', ['workflows'], bundleWorkflows);
if (process.argv.includes('--types')) await whenChanged('types', CODE, writeTypes);
