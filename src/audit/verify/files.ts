import { join } from 'node:path';
import { isJsonObject } from '../../common/json';
import { hashFile } from '../../suite/pins';
import { fileOf, LISTS, MANIFEST_FILE, type Manifest, nameOf, SIGNATURE_FILE } from '../export/format';
import { parsed, readLines } from './lines';
import type { Problems } from './problems';
import type { Place } from './types';

/** More unmatched lines than this, and the file is another file. */
const MOST_UNMATCHED = 50_000;

interface Entry {
  hash: string;
  place: () => Place;
}

async function* indexed(dir: string, file: string): AsyncGenerator<Entry> {
  for await (const { text } of readLines(dir, fileOf('index'))) {
    const entry = parsed(text);
    if (!isJsonObject(entry) || entry.file !== file) continue;
    const place = () => ({ file, line: Number(entry.line), ...nameOf({ ...entry, case_id: entry.case }) });
    yield { hash: String(entry.hash), place };
  }
}

async function* present(dir: string, file: string): AsyncGenerator<Entry> {
  for await (const { line, text, hash } of readLines(dir, file)) {
    yield { hash, place: () => ({ file, line, ...nameOf(parsed(text)) }) };
  }
}

/** Reads both side by side, and holds only what the other side has not shown yet. */
async function unmatched(exported: AsyncGenerator<Entry>, found: AsyncGenerator<Entry>) {
  const [gone, come] = [new Map<string, Place>(), new Map<string, Place>()];
  let moved: Place | undefined;
  for (let more = true; more && gone.size + come.size <= MOST_UNMATCHED; ) {
    const [was, is]: (Entry | undefined)[] = [(await exported.next()).value, (await found.next()).value];
    more = Boolean(was || is);
    if (was?.hash === is?.hash) continue;
    moved ??= is?.place();
    if (was && !come.delete(was.hash)) gone.set(was.hash, was.place());
    if (is && !gone.delete(is.hash)) come.set(is.hash, is.place());
  }
  await Promise.all([exported.return(undefined), found.return(undefined)]);
  return { gone: [...gone.values()], come: [...come.values()], moved };
}

async function nameDifferences(dir: string, file: string, problems: Problems): Promise<void> {
  const { gone, come, moved } = await unmatched(indexed(dir, file), present(dir, file));
  if (gone.length + come.length > MOST_UNMATCHED) {
    return problems.add('changed', gone[0] ?? come[0] ?? { file }, 'From here on, too many lines differ to list them.');
  }
  if (gone.length + come.length === 0) {
    const message = moved ? 'This record was moved: the lines are in another order.' : 'The last line end was changed.';
    return problems.add('changed', moved ?? { file }, message);
  }
  // A changed record still has its name or, if the change hit the name, its line.
  const [dropped, added] = [new Set(gone), new Set(come)];
  for (const keyOf of [({ line: _, ...name }: Place) => JSON.stringify(name), ({ line }: Place) => line]) {
    const byKey = new Map([...added].map((place) => [keyOf(place), place]));
    for (const was of dropped) {
      const is = byKey.get(keyOf(was));
      if (!is || !added.delete(is)) continue;
      dropped.delete(was);
      problems.add('changed', { ...was, line: is.line }, 'This record was changed.');
    }
  }
  for (const place of dropped) problems.add('dropped', place, 'This record was dropped.');
  for (const place of added) problems.add('added', place, 'This record was added.');
}

/** Gives `false` if a file that belongs to the export is not there. */
export function checkNames(folder: Map<string, boolean>, { signer }: Manifest, problems: Problems): boolean {
  const expected = [...LISTS.map(fileOf), MANIFEST_FILE, ...(signer === null ? [] : [SIGNATURE_FILE])];
  const missing = expected.filter((file) => !folder.get(file));
  for (const file of missing) {
    problems.add('dropped', { file }, folder.has(file) ? 'This is not a plain file.' : 'This file was dropped.');
  }
  for (const file of folder.keys()) {
    if (!expected.includes(file)) problems.add('added', { file }, 'This file was added: it is no part of the export.');
  }
  return missing.length === 0;
}

/** Gives `true` if every list is, byte for byte, what the manifest says. */
export async function checkBytes(dir: string, { files }: Manifest, problems: Problems): Promise<boolean> {
  const changed: string[] = [];
  for (const file of LISTS.map(fileOf)) if ((await hashFile(join(dir, file))) !== files[file]) changed.push(file);
  for (const file of changed) {
    if (changed.includes(fileOf('index'))) problems.add('changed', { file }, 'This file was changed.');
    else await nameDifferences(dir, file, problems);
  }
  return changed.length === 0;
}
