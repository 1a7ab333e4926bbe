import { zipSync } from 'fflate';
import { recordsOf, refusal, valuesOf, workbook } from '../support/files';

const stored = (digits, attributes) => ({ xml: `<v>${digits}</v>`, attributes });
const table = (id) => [
  ['id', 'input'],
  [id, 'Hi'],
];

test('finds the sheet and the header, and gives row numbers as lines', async () => {
  const file = workbook(
    { name: 'Notes', rows: [['Read me'], ['Fill in the next sheet']] },
    { name: 'Old', state: 'hidden', rows: table('old') },
    { name: 'Q&amp;A', rows: [['Cases'], [], [null, 'ID', 'Input'], [], [null, '007', ' Hi ']] },
  );
  expect(await recordsOf('a.xlsx', file)).toEqual([
    { file: 'a.xlsx', line: 5, table: true, value: { id: '007', input: ' Hi ' } },
  ]);
});

test.each([
  [stored('12345678901234567890'), '12345678901234567890'],
  [stored('0.10000000000000001'), '0.1'],
  [stored('1840.5'), '1840.5'],
  [stored('1E-7'), '0.0000001'],
  [stored('1', 't="b"'), 'true'],
  [stored('45293', 's="1"'), '2024-01-02'],
  [stored('45293.5', 's="1"'), '2024-01-02T12:00:00'],
  [{ xml: '<f>1+1</f><v>2</v>' }, '2'],
])('reads the cell %j as the text %s', async (cell, input) => {
  expect(
    await valuesOf(
      'a.xlsx',
      workbook({
        rows: [
          ['id', 'input'],
          ['a', cell],
        ],
      }),
    ),
  ).toEqual([{ id: 'a', input }]);
});

test('a cell that is merged over rows holds for each', async () => {
  const rows = [['id', 'critical'], ['a', 'yes'], ['b'], ['c']];
  const values = await valuesOf(
    'a.xlsx',
    workbook({ rows, after: '<mergeCells><mergeCell ref="B2:B3"/></mergeCells>' }),
  );
  expect(values.map(({ critical }) => critical)).toEqual(['yes', 'yes', undefined]);
});

test('refuses error cells and formulas without a value, which would pass for empty', async () => {
  const rows = [
    ['id', 'must_include'],
    ['a', stored('#N/A', 't="e"')],
    ['b', { xml: '<f>A1</f><v></v>' }],
  ];
  expect(await refusal(recordsOf('a.xlsx', workbook({ rows })))).toEqual([
    expect.stringMatching(/^a.xlsx:2: cell B2/),
    expect.stringMatching(/^a.xlsx:3: cell B3/),
  ]);
});

test('asks which sheet is meant', async () => {
  const file = workbook({ name: 'Dev', rows: table('a') }, { name: 'Held out', rows: table('b') });
  expect(await refusal(recordsOf('a.xlsx', file))).toEqual([
    expect.stringContaining('"Dev", "Held out". Name one with `sheet`'),
  ]);
  expect(await refusal(recordsOf('a.xlsx', file, { sheet: 'Test' }))).toEqual([
    expect.stringContaining('no sheet "Test"'),
  ]);
  for (const sheet of ['held out', 2])
    expect(await valuesOf('a.xlsx', file, { sheet })).toEqual([{ id: 'b', input: 'Hi' }]);
});

test('refuses what is no workbook, unpacks too far or spans too many cells', async () => {
  expect(await refusal(recordsOf('a.xlsx', 'id,input\n'))).toEqual([expect.stringContaining('not a readable .xlsx')]);

  const bomb = Buffer.from(zipSync({ 'xl/sharedStrings.xml': new Uint8Array(500_000) }, { level: 0 }));
  const unpackedSizeAt = bomb.lastIndexOf('PK\x01\x02') + 24;
  bomb.writeUInt32LE(2_000_000_000, unpackedSizeAt);
  expect(await refusal(recordsOf('a.xlsx', bomb))).toEqual([expect.stringContaining('unpacks to more than 400 MB')]);

  const lastRow = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>';
  expect(await refusal(recordsOf('a.xlsx', workbook({ rows: table('a'), lastRow })))).toEqual([
    expect.stringContaining('spans more than'),
  ]);
});
