import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { recordsOf, refusal, valuesOf } from '../support/files';
import { describeWithData, publicData } from '../support/public-data';

const CLEAN = [
  { id: '007', input: 'Hello, you', must_include: 'a; b' },
  { id: 'c2', input: 'Bye' },
];

test.each([
  ['a clean file', 'id,input,must_include\n007,"Hello, you",a; b\nc2,Bye,\n'],
  ['a byte-order mark and CRLF', '\uFEFFid,input,must_include\r\n007,"Hello, you",a; b\r\nc2,Bye,'],
  ['CR alone', 'id,input,must_include\r007,"Hello, you",a; b\rc2,Bye,\r'],
  ['semicolons', 'id;input;must_include\n007;Hello, you;"a; b"\nc2;Bye;\n'],
  ['tabs', 'id\tinput\tmust_include\n007\tHello, you\ta; b\nc2\tBye\t\n'],
  ['a sep= line', 'sep=^\nid^input^must_include\n007^Hello, you^a; b\nc2^Bye^\n'],
  ['a header as people type it', 'ID,Input ,Must Include\n007,"Hello, you",a; b\nc2,Bye\n'],
  ['padding', 'id, input, must_include\n007, "Hello, you", a; b\nc2, Bye, \n'],
  ['empty rows and columns', '\n,id,,input,must_include,\n,007,,"Hello, you",a; b,\n,,,,,\n\n,c2,,Bye,,\n'],
  ['a title', 'Cases; March, 2026\n\nid,input,must_include\n007,"Hello, you",a; b\nc2,Bye,\n'],
  ['row numbers', ',id,input,must_include\n0,007,"Hello, you",a; b\n1,c2,Bye,\n'],
  ['two tables pasted together', 'id,input,must_include\n007,"Hello, you",a; b\nid,input,must_include\nc2,Bye,\n'],
])('reads %s', async (_name, text) => {
  expect(await valuesOf('a.csv', text)).toEqual(CLEAN);
});

test('keeps stray quotes as they are written', async () => {
  const values = await valuesOf('a.csv', 'id,input,note\nc1,{"city":"Oslo"},ok\nc2,5" nail,"Hi" she said\n');
  expect(values).toEqual([
    { id: 'c1', input: '{"city":"Oslo"}', note: 'ok' },
    { id: 'c2', input: '5" nail', note: '"Hi" she said' },
  ]);
});

test.each([
  ['swallows the next row', 'id,input\nc1,"open\nc2,"closed"\n'],
  ['runs to the end', 'id,input\nc1,"open\nc2,more\n'],
])('refuses an open quote that %s', async (_name, text) => {
  expect(await refusal(recordsOf('a.csv', text))).toEqual([
    expect.stringMatching(/^a.csv:2: the quotes in column 2 .*double quotes/),
  ]);
});

test('names every row with a cell too many, also after a cell with line breaks', async () => {
  const problems = await refusal(recordsOf('a.csv', 'id,input\r\nc1,"a\r\nb"\r\n\r\nc2,Hello, you\r\nc3,x,y\r\n'));
  expect(problems).toEqual([
    expect.stringMatching(/^a.csv:5: column 3 holds " you"/),
    expect.stringMatching(/^a.csv:6: /),
  ]);
});

test('refuses two columns for one field, and data above the header', async () => {
  expect(await refusal(recordsOf('a.csv', 'id,Input,input\n1,a,b\n'))).toEqual([
    expect.stringMatching(/:1: columns 2 .* and 3 /),
  ]);
  expect(await refusal(recordsOf('a.csv', '1,a,b\nid,input,x\n2,c,d\n'))).toEqual([
    expect.stringMatching(/:1: .*above the header/),
  ]);
});

test('nests dotted columns, and keeps any heading as plain data', async () => {
  const [value] = await valuesOf('a.csv', 'id,Input.docRef,input.__proto__.x,Page Count,pageSize,v1.2\n1,a,b,c,d,e\n');
  expect(JSON.stringify(value)).toBe(
    '{"id":"1","input":{"docRef":"a","__proto__":{"x":"b"}},"page_count":"c","pageSize":"d","v1.2":"e"}',
  );
  expect({}.x).toBeUndefined();
});

test('reads the encoding that is named, and says how to mend any other', async () => {
  const western = Buffer.from([...Buffer.from('id,input\n1,'), 0x80, 0xe9]);
  const wide = Buffer.from('\uFEFFid,input\n1,€é', 'utf16le');
  expect(await valuesOf('a.csv', western, { encoding: 'windows-1252' })).toEqual([{ id: '1', input: '€é' }]);
  expect(await valuesOf('a.csv', wide, { encoding: 'utf-16le' })).toEqual([{ id: '1', input: '€é' }]);
  for (const bytes of [western, wide, Buffer.from('id,input\n1,a', 'utf16le')]) {
    expect(await refusal(recordsOf('a.csv', bytes))).toEqual([expect.stringMatching(/not UTF-8 text.*`encoding`/)]);
  }
  expect(await refusal(recordsOf('a.csv', 'id', { encoding: 'ansi' }))).toEqual([
    expect.stringContaining('no encoding "ansi"'),
  ]);
});

test('reads characters and lines that straddle the pieces of a large file', async () => {
  const rows = Array.from({ length: 9000 }, (_, index) => `${index},"注文は明日\r\n届きます${index}"\r\n`);
  const records = await recordsOf('a.csv', `id,input\r\n${rows.join('')}`);
  expect(
    records.filter(
      ({ value, line }) => value.input === `注文は明日\r\n届きます${value.id}` && line === 2 + 2 * value.id,
    ),
  ).toHaveLength(9000);
});

test('gives back any text that was quoted properly', async () => {
  const text = fc.string({ unit: fc.constantFrom(...'a,;|\t" \n\ré') }).map((cell) => `${cell}x`);
  const property = fc.asyncProperty(
    fc.array(text, { minLength: 1, maxLength: 6 }),
    fc.constantFrom(...',;\t'),
    async (cells, by) => {
      const rows = cells.map((cell, index) => `${index}${by}"${cell.replaceAll('"', '""')}"\n`);
      expect((await valuesOf('a.csv', `id${by}input\n${rows.join('')}`)).map(({ input }) => input)).toEqual(cells);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

describeWithData('csv-spectrum', 'csv-spectrum', () => {
  test('every file gives its JSON, less the empty cells', async () => {
    const names = readdirSync(publicData('csv-spectrum/csvs'));
    expect(names.length).toBeGreaterThan(10);
    for (const name of names) {
      const rows = JSON.parse(readFileSync(publicData(`csv-spectrum/json/${name.replace('.csv', '.json')}`), 'utf8'));
      const expected = rows.map((row) => Object.fromEntries(Object.entries(row).filter(([, cell]) => cell !== '')));
      expect(await valuesOf(name, readFileSync(publicData(`csv-spectrum/csvs/${name}`)))).toEqual(expected);
    }
  });
});
