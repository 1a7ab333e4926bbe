import { join } from 'node:path';
import { ROOT } from '../support/docket';
import { follow } from './reader';
import { echoSuite } from './suites';

follow('docs/library.md', async (reader, provider) => {
  const inEvals = Object.entries(echoSuite(provider)).map(([name, content]) => [`evals/${name}`, content]);
  reader.write({ ...Object.fromEntries(inEvals), 'gate.mjs': reader.snippet('ts') });
  await reader.type('node gate.mjs');
  expect(JSON.parse(reader.read('evals/evidence/manifest.json')).decision).toBe('pass');

  // The jest test, twice in one process, on a suite of the page's own system, grader and `prepare`.
  provider.script = ({ raw }) => ({ body: `About ${raw}` });
  reader.words['http://localhost:8000'] = provider.origin;
  const [test, own] = [reader.snippet('js'), (name) => `export { ${name} as default } from './parts';`];
  reader.write({
    'own/package.json': {},
    'own/one.test.js': test,
    'own/two.test.js': test,
    'own/parts.ts': reader.snippet('ts'),
    ...Object.fromEntries(['system', 'grader', 'prepare'].map((name) => [`own/${name}.ts`, own(name)])),
    'own/fixtures/bill.txt': 'A bill',
    'own/cases.jsonl': [{ id: 'a', input: 'fixture://bill.txt', critical: true }],
    'own/docket.yaml': {
      cases: 'cases.jsonl',
      fixtures: { dir: 'fixtures', prepare: 'prepare.ts' },
      systems: { mine: { type: 'module', file: 'system.ts' } },
      graders: { short: { type: 'module', file: 'grader.ts' } },
    },
  });
  const { stderr } = await reader.type(`cd own && node '${join(ROOT, 'node_modules/jest/bin/jest.js')}' --runInBand`);
  expect(stderr).toMatch(/Tests: +2 passed, 2 total/);
  expect(stderr).not.toMatch(/did not exit|torn down/);
  expect(provider.requests.filter(({ path }) => path === '/answer')).toHaveLength(2);
});
