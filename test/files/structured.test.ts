import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { stringifyJson } from '../../src/common/json';
import { LIMITS } from '../../src/files/limits';
import { readRecords } from '../../src/files/read';
import { recordsOf, refusal, valuesOf } from '../support/files';
import { folderWith } from '../support/folders';

test.each([
  ['a.jsonl', '\uFEFF{"id":"a","input":"x"}\r\n\r\n{"ID":"b","Must Include":"y"}', [1, 3]],
  ['a.jsonl', '// note\n{"id":"a","input":"x",},\n{\n  "id": "b",\n  "must_include": "y"\n}\n', [2, 3]],
  ['a.jsonl', '[\n{"id":"a","input":"x"},\n{"id":"b","must_include":"y"}\n]', [2, 3]],
  ['a.json', '\uFEFF[\n{"id":"a",\n"input":"x"},\n{"id":"b","must_include":"y"},\n]', [2, 4]],
  ['a.json', '{"version": 2, "cases": [\n{"id":"a","input":"x"},\n{"id":"b","must_include":"y"}]}', [2, 3]],
  ['a.json', '{"id":"a","input":"x"}\n{"id":"b","must_include":"y"}\n', [1, 2]],
  ['a.yaml', '\uFEFF# note\r\n- id: a\r\n  input: x\r\n- { id: b, Must Include: y }', [2, 4]],
  ['a.YML', 'id: a\ninput: x\n---\nid: b\nmust_include: y\n---\n', [1, 4]],
  ['a.yaml', 'shared: &s { input: x }\ncases:\n  - { id: a, <<: *s }\n  - { id: b, must_include: y }', [3, 4]],
])('reads %s: %j', async (name, text, lines) => {
  const records = await recordsOf(name, text);
  expect(records.map(({ value }) => value)).toEqual([
    { id: 'a', input: 'x' },
    { id: 'b', must_include: 'y' },
  ]);
  expect(records.map(({ line }) => line)).toEqual(lines);
});

test.each(['a.jsonl', 'a.json', 'a.yaml'])('%s keeps every digit', async (name) => {
  const text = '{"id":"007","input":[12.50,12345678901234567890,1e3,-1840.5]}';
  expect(stringifyJson(await valuesOf(name, text))).toBe(`[${text}]`);
});

test.each(['a.jsonl', 'a.json', 'a.yaml'])('%s keeps __proto__ as a plain key', async (name) => {
  const text = '{"id":"a","__proto__":{"critical":true},"input":1.50}';
  const [value] = await valuesOf(name, text);
  expect([stringifyJson(value), value.critical]).toEqual([text, undefined]);
});

test('YAML leaves as text what only looks like a number, a date or a no', async () => {
  const [{ input }] = await valuesOf('a.yaml', '- id: 1\n  input: [00731, 0x1F, +49, .inf, NO, 2024-01-02, 12:30]');
  expect(input).toEqual(['00731', '0x1F', '+49', '.inf', 'NO', '2024-01-02', '12:30']);
});

test('reports every broken line at once, up to a cap', async () => {
  expect(await refusal(recordsOf('a.jsonl', '{"id":"a"}\n{\'id\': 1}\n"text"\n{"id":"b"'))).toEqual([
    expect.stringMatching(/^a.jsonl:2:2: not valid JSON .*double quotes/),
    expect.stringMatching(/^a.jsonl:3: expected an object/),
    expect.stringMatching(/^a.jsonl:4:\d+: .*closing }/),
  ]);
  const many = await refusal(recordsOf('a.jsonl', 'x\n'.repeat(120)));
  expect([many.length, many.at(-1)]).toEqual([51, 'and 70 more problems']);
});

const nested = (depth) => `{"id":"a","input":${'['.repeat(depth)}1.0${']'.repeat(depth)}}`;
const laughs = Array.from({ length: 12 }, (_, n) => `k${n + 1}: &k${n + 1} [${Array(9).fill(`*k${n}`)}]`).join('\n');

test.each(
  [
    ['a.yaml', '- id: a\n  id: b', /^a.yaml:2:3: the key "id" is given twice/],
    ['a.json', '[{"id":"a",\n"id":"b"}]', /^a.json:2:1: the key "id" is given twice/],
    ['a.jsonl', '{"critical":"yes","critical":"no"}', /^a.jsonl:1:19: the key "critical" is given twice/],
    ['a.jsonl', '{"id":1.50,"input":[{"a":"\\\\","\\u0061":1}]}', /^a.jsonl:1:\d+: the key "a" is given twice/],
    ['a.json', '{"id":"a"}\n{"id":"b","id":"b"}', /^a.json:2:11: the key "id" is given twice/],
    ['a.jsonl', '{"id":"a","ID":"b"}', /^a.jsonl:1: .*two spellings/],
    ['a.yaml', '- id: a\n\tinput: b', /^a.yaml:2:.*tab/],
    ['a.yaml', '- id: a\n  input: Note: this', /^a.yaml:2:.*quotes/],
    ['a.yaml', '- id: a\n  input: {{ total }}', /^a.yaml:2:.*quotes/],
    ['a.yaml', '- id: a\n  input: !important call', /^a.yaml:2:.*quotes/],
    ['a.yaml', '- id: a\n  input: Where is order #123?', /^a.yaml:2:.*starts a comment/],
    ['a.yaml', 'dev: [{id: a}]\ntest: [{id: b}]', /several lists/],
    ['a.yaml', `k0: &k0 lol\n${laughs}`, /aliases/],
    ['a.yaml', '- &a { id: a, input: *a }', /nested more than 100/],
    ['a.yaml', nested(5000), /nested more than 100/],
    ['a.json', nested(50_000), /nested more than 100/],
    ['a.jsonl', nested(50_000), /nested more than 100/],
    ['a.jsonl', nested(100), /nested more than 100/],
    ['a.csv', '```csv\nid,input\n1,a\n```', /^a.csv:1: .*Markdown fence/],
    ['a.yaml', '- id:\u00a0a\n  input: b', /no-break space/],
    ['a.yaml', '- id\u00a0: a', /^a.yaml:1:.*no-break space/],
    ['a.yaml', '- id: \u00a0a', /^a.yaml:1:.*no-break space/],
    ['a.yaml', '- { id:\u00a0a }', /^a.yaml:1:.*no-break space/],
    ['a.yaml', '- id: a\n  \u00a0\u00a0input: b', /^a.yaml:2:.*no-break space/],
    ['a.yaml', '- id: a\n  metadata:\n    slice:\u00a0b', /^a.yaml:3:.*no-break space/],
    ['a.ods', 'x', /cannot read this kind of file.*\.xlsx/],
  ].map(([name, text, message]) => ({ name, text, message })),
)('refuses $name with $message', async ({ name, text, message }) => {
  expect(await refusal(recordsOf(name, text))).toEqual([expect.stringMatching(message)]);
});

test('a no-break space inside YAML text is kept', async () => {
  const [{ value }] = await recordsOf('a.yaml', '- input: Prix:\u00a05\u00a0€');
  expect(value).toEqual({ input: 'Prix:\u00a05\u00a0€' });
});

test('refuses a record past the size limit, and goes on to the next', async () => {
  const problems = await refusal(recordsOf('a.jsonl', `{"id":"${'x'.repeat(LIMITS.recordBytes)}"}\n5\n`));
  expect(problems).toEqual([expect.stringMatching(/:1: .*larger than 16 MB/), expect.stringMatching(/:2: expected/)]);
});

test('refuses a file that is too large, missing or a folder', async () => {
  const cwd = folderWith({ 'big.yaml': '', 'dir.csv/a': '' });
  truncateSync(join(cwd, 'big.yaml'), LIMITS.yamlBytes + 1);
  const read = (name) => refusal(readRecords(name, { cwd }).next());
  expect(await read('big.yaml')).toEqual([expect.stringMatching(/17 MB.*16 MB/)]);
  expect(await read('gone.csv')).toEqual(['gone.csv: there is no such file']);
  expect(await read('dir.csv')).toEqual(['dir.csv: this is a folder, not a file']);
});
