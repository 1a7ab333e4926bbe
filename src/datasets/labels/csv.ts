import { asText, type JsonObject, mapLeaves } from '../../common/json';
import type { FileRecord } from '../../files/types';

// A spreadsheet runs a cell that starts like a formula, so it gets an apostrophe, which reading takes off again.
const FORMULA = /^'*[=+\-@\t\r＝＋－＠]/;

/** Lines as a CSV that a spreadsheet opens as text. A column that no line has is left out. */
export async function toCsv(lines: JsonObject[]): Promise<string> {
  const { stringify } = await import('csv-stringify/sync');
  const columns = [...new Set(lines.flatMap(Object.keys))];
  const rows = lines.map((line) =>
    columns.map((column) => {
      const value = line[column];
      const text = value === undefined ? '' : asText(value);
      return FORMULA.test(text) ? `'${text}` : text;
    }),
  );
  return stringify([columns, ...rows], { bom: true, quoted_match: /[;\t\r]/ });
}

/** A table's row with the text that the system gave: with plain line breaks, and without `toCsv`'s apostrophes. */
export function asDrawn(record: FileRecord): FileRecord {
  if (!record.table) return record;
  const restore = (cell: unknown) => {
    const text = String(cell).replaceAll('\r\n', '\n');
    return record.value.drawn_from && text.startsWith("'") && FORMULA.test(text) ? text.slice(1) : text;
  };
  return { ...record, value: mapLeaves(record.value, restore) as JsonObject };
}
