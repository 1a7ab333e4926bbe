import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { projectIn } from '../support/docket';
import { workbook } from '../support/files';
import { folderWith } from '../support/folders';

const MB = 2 ** 20;
const CASE = { id: 'a', input: 'q', must_include: 'q' };
const SYSTEM = { type: 'openai', model: 'm', base_url: 'http://127.0.0.1:9/v1' };

const nested = (depth) => `${'['.repeat(depth)}${']'.repeat(depth)}`;
const suite = (more) => ({ 'docket.yaml': { cases: 'a.jsonl', systems: { next: SYSTEM }, ...more } });
const cases = (name, content) => ({ ...suite({ cases: name }), [name]: content });
const aliasBomb = Array.from({ length: 9 }, (_, n) => `  k${n + 1}: &a${n + 1} [${Array(10).fill(`*a${n}`)}]\n`).join(
  '',
);

/** Runs the command with 256 MB of heap and a minute. A file given as a number is that long, and mostly a hole. */
function capped(files, ...args) {
  const all = Object.entries({ ...suite(), 'a.jsonl': [CASE], ...files });
  const dir = folderWith(
    Object.fromEntries(all.map(([name, content]) => [name, Number.isInteger(content) ? ' '.repeat(MB) : content])),
  );
  for (const [name, size] of all) if (Number.isInteger(size)) truncateSync(join(dir, name), size);
  return projectIn(dir, { NODE_OPTIONS: '--max-old-space-size=256' }, ['timeout', '60']).docket(...args);
}

function expectRefusal({ status, stderr }, ...words) {
  expect([status, stderr]).toEqual([2, expect.not.stringMatching(/^\s+at .*:\d+/m)]);
  for (const word of words) expect(stderr).toContain(word);
  expect(stderr.length).toBeLessThan(10_000);
}

test.concurrent.each([
  ['a suite file', () => ({ 'docket.yaml': 4 * MB + 1 }), '4 MB'],
  ["a suite's nesting", () => ({ 'docket.yaml': `name: ${nested(50_000)}` }), '100'],
  [
    'a schema file',
    () => ({ ...suite({ graders: { g: { type: 'json_schema', schema: 's.json' } } }), 's.json': 4 * MB + 1 }),
    '4 MB',
  ],
  [
    'case files together',
    () => ({ ...suite({ cases: ['b.csv', 'c.csv'] }), 'b.csv': 512 * MB, 'c.csv': 512 * MB + 1 }),
    '1,024 MB',
  ],
  ['a JSON file', () => cases('a.json', 256 * MB + 1), '256 MB'],
  ['a YAML file', () => cases('a.yaml', 16 * MB + 1), '16 MB'],
  ['a workbook', () => cases('a.xlsx', 100 * MB + 1), '100 MB'],
  [
    'recorded results',
    () => ({ ...suite({ systems: { next: { type: 'recorded', file: 'r.jsonl' } } }), 'r.jsonl': 16_384 * MB + 1 }),
    '16,384 MB',
  ],
  ['a case as JSON', () => cases('a.jsonl', [{ ...CASE, input: 'x'.repeat(16 * MB) }]), '16 MB'],
  ['a case as CSV', () => cases('a.csv', `id,input\na,${'x'.repeat(16 * MB + 9)}\n`), '16 MB'],
  ['nesting by one level', () => cases('a.jsonl', `{"id":"a","input":${nested(100)}}\n`), 'more than 100 deep'],
  ['nesting in JSON', () => cases('a.json', `[{"id":1.0,"input":${nested(100_000)}}]`), 'more than 100 deep'],
  ['nesting in JSON Lines', () => cases('a.jsonl', `{"id":1.0,"input":${nested(100_000)}}\n`), 'more than 100 deep'],
  ['nesting in YAML', () => cases('a.yaml', `- id: a\n  input: ${nested(50_000)}`), 'more than 100 deep'],
  ['aliases', () => cases('a.yaml', `- id: &a a\n  input: [${Array(20_001).fill('*a')}]`), '20000'],
  [
    'expanded aliases',
    () => cases('a.yaml', `- id: a\n  input: &a0 ${'x'.repeat(1000)}\n${aliasBomb}`),
    'cannot be expanded',
  ],
  ['expanded size', () => cases('a.yaml', `- id: &a ${'x'.repeat(MB)}\n  input: [${Array(256).fill('*a')}]`), '256 MB'],
  [
    "a sheet's cells",
    () =>
      cases(
        'a.xlsx',
        workbook({ rows: [['id', 'input']], lastRow: '<row r="1000001"><c r="AX1000001"><v>1</v></c></row>' }),
      ),
    '50,000,000',
  ],
  ['rows above a header', () => cases('a.csv', `${'title\n'.repeat(31)}id,input\na,q\n`), '30'],
  ['problems listed', () => cases('a.jsonl', Array(60).fill(CASE)), '9 more'],
])('%s past its limit is refused', async (_, files, limit) => expectRefusal(await capped(files(), 'check'), limit));

test('each number past its limit is refused, with the limit', async () => {
  const numbers = { repeats: 10_001, concurrency: 10_001, timeout_s: 86_401, retries: 101 };
  const systems = { next: { ...SYSTEM, max_tool_rounds: 101 } };
  const result = await capped(suite({ ...numbers, systems, gate: { review_within: '11y' } }), 'run');
  expectRefusal(result, ...Object.keys(numbers), 'max_tool_rounds', '10000', '86400', 'ten years');
});

test('more cases than may wait for review are refused', async () => {
  const result = await capped(
    { 'logs.jsonl': [{ input: 'new' }] },
    'cases',
    'intake',
    'logs.jsonl',
    '--count',
    '10001',
  );
  expectRefusal(result, '10,000');
});
