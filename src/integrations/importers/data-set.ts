import { InputError } from '../../common/errors';
import { asText, isJsonObject, type Json, type JsonObject, parseJson } from '../../common/json';
import { quoted } from '../../files/problems';
import { readRecords } from '../../files/read';
import { shownPath } from '../../files/text';
import type { FileRecord } from '../../files/types';
import { matchCheck } from './checks/match';
import { type Check, type Conversion, type ImportedCase, type Place, whyUnconvertible } from './conversion';

/** A table's cell holds lists and objects as JSON. */
export function fromCell(cell: Json | undefined, opening = /^\s*[[{]/): Json | undefined {
  try {
    return typeof cell === 'string' && opening.test(cell) ? parseJson(cell) : cell;
  } catch {
    return cell;
  }
}

/** The rows of a file, also where they come in an API's pages. Some row must have the first of `columns`. */
export async function readRows(path: string, columns: string[], { cwd }: Conversion): Promise<FileRecord[]> {
  const [needed = 'input'] = columns;
  const rows: FileRecord[] = [];
  for await (const record of readRecords(path, { cwd, columns })) {
    const { value, table } = record;
    const page = value[needed] === undefined && [value.data, value.events].find(Array.isArray);
    const cells = () => Object.entries(value).map(([key, cell]) => [key, fromCell(cell)]);
    if (page) for (const item of page.filter(isJsonObject)) rows.push({ ...record, value: item });
    else rows.push(table ? { ...record, value: Object.fromEntries(cells()) } : record);
  }
  const [first] = rows;
  if (!first) throw new InputError({ file: shownPath(path, cwd), message: 'this file holds no rows' });
  if (rows.some(({ value }) => value[needed] !== undefined)) return rows;
  const fields = Object.keys(first.value).slice(0, 20).map(quoted).join(', ');
  const message = `no row has ${quoted(needed)}. The first has ${fields}`;
  throw new InputError({ file: first.file, line: first.line, message });
}

export function metadataOf(value: Json | undefined, more: Record<string, Json | undefined> = {}): JsonObject {
  const given = fromCell(value) ?? {};
  const known = Object.entries(more).filter(([, item]) => item !== undefined && item !== null);
  return { ...(Object.fromEntries(known) as JsonObject), ...(isJsonObject(given) ? given : { value: given }) };
}

export const idOf = (id: Json | undefined, index: number) => asText(id ?? '').trim() || String(index + 1);

export type Sample = Omit<ImportedCase, 'checks' | 'input'> & { input: Json | undefined };

/** A row's one check. `make` throws why it cannot be converted. */
interface RowCheck {
  type: string;
  make(): Check;
}

/** Adds a row as a case. */
export function addSample(to: Conversion, sample: Sample, at: Place, check?: RowCheck): void {
  const { input, id } = sample;
  const place = { file: at.file, line: at.line, test: id };
  if (input === undefined || input === null) {
    to.list('case', 'no input', 'there is nothing to send to a system, so it is left out', place);
    return;
  }
  const checks: Check[] = [];
  if (check) {
    try {
      checks.push(check.make());
      to.converted++;
    } catch (error) {
      to.lose(check.type, whyUnconvertible(error), place);
    }
  }
  to.addCase({ ...sample, input, reference: sample.reference ?? undefined, checks }, place);
}

/** Adds a row of a data set, which holds no check of its own, with the one that the user chose. */
export function addMatchedSample(to: Conversion, sample: Sample, place: Place): void {
  const { match } = to.options;
  if (!match)
    to.notes.add('A data set holds no checks. To grade by code or by a judge, import it with --match (see --help).');
  if (!match || match === 'human') addSample(to, sample, place);
  else addSample(to, sample, place, { type: match, make: () => matchCheck(match, sample.reference, to) });
}

export function addChosenModel(to: Conversion): void {
  const system = to.chosenModel();
  to.addSystem(system.model, () => system);
}
