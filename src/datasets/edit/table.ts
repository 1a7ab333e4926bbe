import { parse } from 'csv-parse/sync';
import { FieldSorter } from '../../cases/layout';
import { dialectOf } from '../../files/csv';
import { looseName } from '../../files/names';
import { findHeader, HEADER_WINDOW, isFilled, type Row } from '../../files/table';
import { type Editor, type Splice, splitPaths } from './types';

interface PlacedRow extends Row {
  start: number;
  /** Where each cell ends. */
  ends: number[];
}

function placedRows(text: string, dialect: Awaited<ReturnType<typeof dialectOf>>): PlacedRow[] {
  const bytes = Buffer.from(text);
  let [byte, offset] = [0, 0];
  const offsetOf = (upTo: number) => {
    offset += bytes.toString('utf8', byte, upTo).length;
    byte = upTo;
    return offset;
  };
  const rows: PlacedRow[] = [];
  let row: PlacedRow = { cells: [], line: 0, start: 0, ends: [] };
  parse(bytes, {
    ...dialect,
    from: 1,
    cast: (cell, { bytes: end }) => {
      row.ends.push(offsetOf(end));
      return cell;
    },
    on_record: (cells, { bytes: end }) => {
      rows.push({ ...row, cells });
      row = { cells: [], line: 0, start: offsetOf(end), ends: [] };
      return null;
    },
  });
  return rows.slice(Number(dialect.from) - 1).filter(({ cells }) => cells.some(isFilled));
}

export const editTable: Editor = async (text, { source, splits }) => {
  const { path, fields = {}, outputs = [], named = [] } = source;
  const { columns } = new FieldSorter({ fields, outputs, named });
  const dialect = await dialectOf({ ...source, file: path, columns });
  const delimiter = String(dialect.delimiter);
  const all = placedRows(text, dialect);
  const { header } = findHeader(all.slice(0, HEADER_WINDOW + 1), columns);
  if (!header) return undefined;

  const columnOf = (names: string[]) =>
    header.cells.findIndex((cell) => names.map(looseName).includes(looseName(cell)));
  const splitNames = splitPaths(source).map((keys) => keys.join('.'));
  const idColumn = columnOf([fields.id ?? 'id']);
  const isNew = columnOf(splitNames) < 0;
  const column = isNew ? header.cells.length : columnOf(splitNames);
  const gap = dialect.trim && column > 0 ? ' ' : '';
  return all.slice(all.indexOf(header as PlacedRow)).flatMap(({ cells, start, ends }): Splice[] => {
    const isHeader = header.cells.every((heading, at) => heading === (cells[at] ?? ''));
    const cell = isHeader ? isNew && splitNames[0] : splits.get(cells[idColumn]?.trim() ?? '');
    if (!cell && !isNew) return [];
    const put = cell ? gap + cell : '';
    if (column >= cells.length)
      return [{ from: ends.at(-1) ?? start, text: delimiter.repeat(column + 1 - cells.length) + put }];
    return [{ from: column === 0 ? start : (ends[column - 1] ?? 0) + delimiter.length, to: ends[column], text: put }];
  });
};
