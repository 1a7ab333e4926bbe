import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { PAGES } from '../docs/pages';
import { ROOT } from '../support/docket';
import { writeFiles } from '../support/folders';
import { consumer, link, SUITE } from './consumer';

/** It must end by itself: nothing that Docket opened may keep a user's process alive. */
const node = (cwd, ...args) =>
  promisify(execFile)(process.execPath, args, { cwd, env: process.env, timeout: 100_000 }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });

const SCRIPT = `
  const docket = new Docket();
  const report = await docket.run();
  const wrong = await docket.report('nowhere').catch((error) => error instanceof InputError);
  await docket.close();
  console.log(JSON.stringify([report.decision, report.paired.regressed, wrong]));`;

let dir;
beforeAll(async () => {
  await node(ROOT, 'scripts/build.mjs', '--types');
  dir = consumer({
    ...SUITE,
    'common.cjs': `const { Docket, InputError } = require('docket-evals'); (async () => { ${SCRIPT} })();`,
    'module.mjs': `import { Docket, InputError } from 'docket-evals'; ${SCRIPT}`,
  });
}, 120_000);

test.each(['common.cjs', 'module.mjs'])('a suite runs from %s, which prints nothing else', async (script) => {
  expect(await node(dir, script)).toMatchObject({ stdout: '["awaiting_review",1,true]\n', stderr: '' });
});

test("a suite runs in a program that has already set up Temporal's runtime for its own workers", async () => {
  const own = `require(${JSON.stringify(require.resolve('@temporalio/worker'))}).Runtime.install({});`;
  const script = `${own} const { Docket, InputError } = require('docket-evals'); (async () => { ${SCRIPT} })();`;
  const { stdout } = await node(writeFiles(dir, { 'worker.cjs': script }), 'worker.cjs');
  expect(stdout).toBe('["awaiting_review",1,true]\n');
});

test('a program has no more files open for each run that it has made', async () => {
  const script = `
    import { readdirSync } from 'node:fs';
    import { Docket } from 'docket-evals';
    const docket = new Docket();
    for (const _ of [1, 2, 3]) {
      await docket.run();
      console.log(readdirSync('/proc/self/fd').length);
    }
    await docket.close();`;
  const { stdout } = await node(writeFiles(dir, { 'again.mjs': script }), 'again.mjs');
  const [first, , third] = stdout.split('\n').map(Number);
  // A file or two may be about to close.
  expect(third - first).toBeLessThan(4);
});

test('the library needs no package that only `import` can load, as jest could not', async () => {
  const bundle = readFileSync(join(ROOT, 'dist/index.js'), 'utf8');
  const names = [...new Set([...bundle.matchAll(/\brequire\("([^"]+)"\)/g)].map(([, name]) => name))];
  expect(names).toContain('fastify');
  // Only a server with OpenID Connect loads this one. It is not inlined, so that users can patch it.
  const needed = names.filter((name) => name !== 'openid-client');
  await node(dir, '--no-experimental-require-module', '-e', `${JSON.stringify(needed)}.forEach(require)`);
});

test("the declarations and the manual's examples type-check in a strict project, and refuse a slip", async () => {
  link(dir, '@types/node');
  const slips = `
    import { defineSuite, Docket, type GraderFunction, type Report, type SystemFunction } from 'docket-evals';
    const docket = new Docket();
    // @ts-expect-error
    await docket.review('r', { as: 'Ana', cases: ['b'], answer: 'acept' });
    // @ts-expect-error
    export const decision: Report['decision'] = 'passed';
    // @ts-expect-error
    export const system: SystemFunction = () => ({ answer: 1 });
    // @ts-expect-error
    export const grader: GraderFunction = () => 'yes';
    // @ts-expect-error
    export const ok: string = (await docket.audit.verify('dir')).ok;
    defineSuite({
      cases: [{ id: 'a', input: { question: 'q' } }],
      systems: {
        // @ts-expect-error
        a: (input) => input.answer,
        // @ts-expect-error
        b: { type: 'openai', model: 'm', promt: 'p' },
        c: { type: 'openai', matrix: { model: ['small', 'large'] } },
      },
      // @ts-expect-error
      baseline: 'z',
      graders: {
        // @ts-expect-error
        a: () => 'yes',
        // @ts-expect-error
        b: { type: 'equal' },
        // @ts-expect-error
        c: { type: 'regex', pattern: 1 },
      },
      // @ts-expect-error
      gate: { review: ['regresions'] },
    });`;
  const sources = [
    slips,
    ...PAGES.filter(({ file }) => file.startsWith('docs/')).flatMap((page) => page.blocks('ts')),
  ].map((source, at) => [`typed/${at}.mts`, source]);
  const compilerOptions = { strict: true, noEmit: true, module: 'nodenext', target: 'es2022', types: ['node'] };
  writeFiles(dir, {
    ...Object.fromEntries(sources),
    'typed/app.d.ts': `export function search(question: string): string[];
      export function askModel(prompt: string, passages: unknown[], question: string): Promise<string>;`,
    'tsconfig.json': { compilerOptions, include: ['typed'] },
  });
  expect(sources.length).toBeGreaterThan(2);
  expect((await node(dir, join(ROOT, 'node_modules/typescript/bin/tsc'), '-p', '.')).stdout).toBe('');
});
