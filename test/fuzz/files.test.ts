import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { intakeLogs } from '../../src/app/cases/intake-logs';
import { readCases } from '../../src/cases/read';
import { casesOf, setIn } from '../support/case-sets';
import { folderWith, writeFiles } from '../support/folders';
import { jsonWith, ODD_KEYS, refusal, textOf } from '../support/fuzz';
import { seeded } from '../support/seeded';

const cwd = folderWith();

function casesIn(path, content) {
  writeFiles(cwd, { [path]: content });
  return readCases([{ path, cwd }]).then((read) => read.map((one) => one.case));
}

const FIELDS = [
  'id',
  'input',
  'reference',
  'metadata',
  'must_include',
  'action',
  'critical',
  'grader',
  'turns',
  'repeats',
];

test('the header is found under any titles and empty rows', async () => {
  const titles = fc.array(fc.constantFrom([], ['', '', ''], ['Cases, March'], ['Owner:', 'Ana'], ['a\nb']), {
    maxLength: 30,
  });
  const inputs = fc.array(
    textOf('a', ',', ';', '\t', '"', 'id', 'input').map((text) => `q${text.toWellFormed().replaceAll('\0', '')}?`),
    {
      minLength: 1,
      maxLength: 4,
    },
  );
  const property = fc.asyncProperty(titles, inputs, fc.constantFrom(...',;\t'), async (above, asked, delimiter) => {
    const rows = [...above, [' ID', 'Input ', 'Must Include'], ...asked.map((input, at) => [`00${at}`, input, 'a'])];
    const read = await casesIn('a.csv', stringify(rows, { delimiter, quoted_match: /[\r\n]/ }));
    expect(read.map(({ id, input }) => [id, input])).toEqual(asked.map((input, at) => [`00${at}`, input]));
  });
  await fc.assert(property, seeded(100));
});

const cells = textOf('a', '1', 'yes', '"', ',', ';', '[', ']', '{', '}', '\r');
const headings = fc
  .array(fc.constantFrom(...FIELDS, ...ODD_KEYS, '0'), { minLength: 1, maxLength: 2 })
  .map((path) => path.join('.'));
const records = fc.array(
  jsonWith(FIELDS, cells).object.map((more) => ({ id: 'a', input: 'q', ...more })),
  { maxLength: 2 },
);

test.each([
  [
    'a.csv',
    fc
      .tuple(fc.array(headings, { maxLength: 3 }), fc.array(cells, { maxLength: 3 }))
      .map(([names, row]) => `${['id', 'input', ...names]}\n${['a', 'q', ...row]}\n`),
  ],
  ['a.jsonl', records],
  ['a.json', textOf('[', ']', '{', '}', ',', ':', '"id"', '"input"', '"', '1', '//', '/*', '{"id":"a","input":"q"}')],
  [
    'a.yaml',
    textOf('- ', 'id: ', 'input: ', '\n', '  ', 'a', '&a ', '*a', '<<: ', '!!set ', '? ', '[', '{', '---\n', '|'),
  ],
])('any %s gives cases or a refusal, and changes no prototype', async (name, contents) => {
  const before = Object.getOwnPropertyNames(Object.prototype);
  const property = fc.asyncProperty(contents, async (content) => {
    for (const { id } of (await casesIn(name, content).catch(refusal)) ?? []) expect(typeof id).toBe('string');
  });
  await fc.assert(property, seeded(100));
  expect(Object.getOwnPropertyNames(Object.prototype)).toEqual(before);
});

test('logs and spans of any shape are taken in or refused', async () => {
  const { value, object } = jsonWith([
    'role',
    'content',
    'parts',
    'type',
    'text',
    'code',
    'key',
    'value',
    'arrayValue',
    'values',
  ]);
  const messages = fc.array(
    fc.record({ role: fc.constantFrom('user', 'assistant'), parts: fc.array(fc.record({ type: value, text: value })) }),
  );
  const deep = fc.constant(`${'['.repeat(20_000)}${']'.repeat(20_000)}`);
  const attribute = fc.record({
    key: fc.oneof(fc.constantFrom('gen_ai.input.messages', 'gen_ai.output.messages'), value),
    value: fc.oneof(
      object,
      fc.record({
        stringValue: fc.oneof(
          deep,
          messages.map((list) => JSON.stringify(list)),
        ),
      }),
    ),
  });
  const span = fc.record({
    spanId: fc.constant('1'),
    attributes: fc.array(attribute, { maxLength: 2 }),
    status: fc.record({ code: value }),
  });
  const line = fc.oneof(span, fc.record({ input: fc.oneof(messages, value), output: value, trace_id: value }));
  const { workspace, write } = setIn({ 'cases.jsonl': casesOf(1) });
  const property = fc.asyncProperty(fc.array(line, { minLength: 5, maxLength: 10 }), async (lines) => {
    write({ 'logs.jsonl': [{ input: 'a plain question' }, ...lines] });
    expect(await intakeLogs(workspace, { files: ['logs.jsonl'] }).catch(refusal)).toMatchObject({
      lines: lines.length + 1,
    });
  });
  await fc.assert(property, seeded(15));
});
