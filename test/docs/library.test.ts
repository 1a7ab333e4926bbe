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
  const test = reader.snippet('js');
  reader.write({
    // An installed package lies in node_modules, which jest leaves as it is. This one is a link to the clone.
    'own/package.json': { jest: { transformIgnorePatterns: ['/node_modules/', '/dist/'] } },
    'own/one.test.js': test,
    'own/two.test.js': test,
    'own/parts.ts': reader.snippet('ts'),
    'own/prepare.ts': "export { prepare as default } from './parts';",
    'own/fixtures/bill.txt': 'A bill',
    'own/docket.ts': `import { defineSuite } from 'docket-evals';
      import { grader, system } from './parts';
      export default defineSuite({
        cases: [{ id: 'a', input: 'fixture://bill.txt', critical: true }],
        fixtures: { dir: 'fixtures', prepare: 'prepare.ts' },
        systems: { system },
        graders: { grader },
      });`,
  });
  const { stderr } = await reader.type(`cd own && node '${join(ROOT, 'node_modules/jest/bin/jest.js')}' --runInBand`);
  expect(stderr).toMatch(/Tests: +4 passed, 4 total/);
  expect(stderr).not.toMatch(/did not exit|torn down/);
  expect(provider.requests.filter(({ path }) => path === '/answer')).toHaveLength(2);
});

follow('docs/suites-in-code.md', async (reader) => {
  reader.write({ 'docket.ts': reader.snippet('ts') });
  expect((await reader.upTo('docket run')).stdout).toContain('6 both pass');
});
