import { InputError } from '../../common/errors';
import { asText } from '../../common/json';
import { quoted } from '../../files/problems';
import type { FileRecord } from '../../files/types';
import { readYesNo } from '../../files/yes-no';
import type { Importer } from '.';
import { addChosenModel, addMatchedSample, fromCell, idOf, metadataOf, readRows } from './data-set';

const COLUMNS = ['input', 'id', 'expected', 'metadata', 'tags', '_xact_id', '_object_delete'];

/** A version has more digits than a double holds. */
function versionOf({ value, file, line }: FileRecord): bigint {
  const text = asText(value._xact_id ?? '').trim();
  if (/^\d+$/.test(text)) return BigInt(text);
  const message = `the id ${quoted(asText(value.id ?? ''))} is repeated, and this row has no whole number in _xact_id to tell which is current`;
  throw new InputError({ file, line, message });
}

export const importBraintrust: Importer = async (path, conversion) => {
  const current = new Map<string, FileRecord>();
  for (const [index, row] of (await readRows(path, COLUMNS, conversion)).entries()) {
    const id = idOf(row.value.id, index);
    const other = current.get(id);
    if (other) conversion.notes.add('Of rows that share an id, the one with the highest _xact_id was taken.');
    if (!other || versionOf(row) > versionOf(other)) current.set(id, row);
  }
  for (const [id, { value, file, line, table }] of current) {
    if (readYesNo(value._object_delete ?? false)) {
      conversion.list('case', 'deleted', 'its latest version is a deletion, so it is left out', {
        file,
        line,
        test: id,
      });
      continue;
    }
    // A CSV export writes text as JSON too.
    const [input, reference] = [value.input, value.expected].map((cell) =>
      table ? fromCell(cell, /^"|^null$/) : cell,
    );
    const metadata = metadataOf(value.metadata, { tags: value.tags });
    addMatchedSample(conversion, { id, input, reference, metadata }, { file, line });
  }
  addChosenModel(conversion);
};
