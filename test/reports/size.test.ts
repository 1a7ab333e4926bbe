import { statSync } from 'node:fs';
import { join } from 'node:path';
import { project, projectIn } from '../support/docket';
import { recordedSuite } from '../support/reports';

test('a comment fits 65,536 characters and keeps its blocking cases, whatever the run holds', async () => {
  const long = (index) => `${index} ${'<&|*注'.repeat(60)}`;
  const ids = Array.from({ length: 400 }, (_, index) => long(index));
  const { docket } = project({
    'docket.yaml': recordedSuite({
      name: long('suite'),
      graders: Object.fromEntries(ids.slice(0, 8).map((name) => [name, { type: 'equals' }])),
      gate: {
        block_if: [{ metric: 'regressions', per: 'slice', above: 0 }],
        warn_if: [{ metric: 'pass_rate', per: 'slice', below: 1 }],
      },
    }),
    'cases.jsonl': ids.map((id, index) => ({ id, input: 'q', reference: 'right', slice: id, critical: index === 399 })),
    'old.jsonl': ids.map((id) => ({ id, output: 'right' })),
    'new.jsonl': ids.map((id) => ({ id, output: id })),
  });
  const { status, stdout } = await docket('run', '--format', 'markdown');
  expect(status).toBe(1);
  expect(Buffer.byteLength(stdout)).toBeLessThan(63_000);
  expect(stdout).toMatch(/^## ⛔ BLOCKED/);
  expect(stdout).toMatch(/### Blocking cases \(400\)\n\n.+\n.+\n\| 399 /);
  expect(stdout).toMatch(/\nAnd 3\d\d more\.\n/);
  expect(stdout).toContain('Left out for room');
  expect(stdout.match(/<details>/g).length).toBe(stdout.match(/<\/details>/g).length);
});

test('a report larger than the heap is written', async () => {
  const HEAP_MB = 64;
  const { docket, dir } = project({
    'docket.yaml': recordedSuite({
      systems: { old: { type: 'module', file: 'old.js' }, new: { type: 'module', file: 'new.js' } },
    }),
    'cases.jsonl': Array.from({ length: 300 }, (_, index) => ({ id: `c${index}`, input: index, reference: 'right' })),
    'old.js': "export default () => 'right';",
    'new.js': "export default (input) => input + ' word'.repeat(20_000);",
  });
  await docket('run', '--id', 'r');
  const small = projectIn(dir, { NODE_OPTIONS: `--max-old-space-size=${HEAP_MB}` });
  for (const file of ['r.json', 'r.csv', 'r.html', 'r.xml'])
    expect((await small.docket('report', 'r', '--out', file)).status).toBe(0);
  expect(statSync(join(dir, 'r.json')).size).toBeGreaterThan(HEAP_MB * 2 ** 20);
});
