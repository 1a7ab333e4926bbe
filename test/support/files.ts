import { strToU8, zipSync } from 'fflate';
import { describeProblem, InputError } from '../../src/common/errors';
import { readRecords } from '../../src/files/read';
import { folderWith } from './folders';

export async function recordsOf(name, content, options = {}) {
  const cwd = folderWith({ [name]: content });
  const records = [];
  for await (const record of readRecords(name, { columns: ['id', 'input', 'must_include'], cwd, ...options }))
    records.push(record);
  return records;
}

export const valuesOf = async (name, content, options) =>
  (await recordsOf(name, content, options)).map(({ value }) => value);

/** The messages with which some work is refused. */
export async function refusal(work) {
  const error = await work.then(
    () => 'it was accepted',
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(InputError);
  return error.problems.map(describeProblem);
}

function cellXml(cell, address) {
  if (cell === null) return '';
  if (typeof cell === 'string')
    return `<c r="${address}" t="inlineStr"><is><t xml:space="preserve">${cell}</t></is></c>`;
  return `<c r="${address}" ${cell.attributes ?? ''}>${cell.xml}</c>`;
}

function sheetXml({ rows, after = '', lastRow = '' }) {
  const rowXml = (cells, row) =>
    `<row r="${row + 1}">${cells.map((cell, column) => cellXml(cell, `${'ABCDEFGHIJ'[column]}${row + 1}`)).join('')}</row>`;
  return `<worksheet><sheetData>${rows.map(rowXml).join('')}${lastRow}</sheetData>${after}</worksheet>`;
}

/** An xlsx file. A cell is text, null or { xml, attributes }; style 1 is a date. */
export function workbook(...sheets) {
  const type = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
  const each = (write) => sheets.map((sheet, index) => write(sheet, index + 1)).join('');
  const parts = {
    'xl/workbook.xml': `<workbook xmlns:r="${type}"><sheets>${each(({ name, state = 'visible' }, n) => `<sheet name="${name ?? `Sheet${n}`}" state="${state}" sheetId="${n}" r:id="r${n}"/>`)}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${each((_, n) => `<Relationship Id="r${n}" Type="${type}/worksheet" Target="worksheets/s${n}.xml"/>`)}</Relationships>`,
    'xl/styles.xml': '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>',
    ...Object.fromEntries(sheets.map((sheet, index) => [`xl/worksheets/s${index + 1}.xml`, sheetXml(sheet)])),
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])));
}
