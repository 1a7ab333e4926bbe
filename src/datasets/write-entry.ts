import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { changelogDir, ENTRY_EXTENSION, type Entry, type EntryHead, numberOf } from '../cases/changelog';
import type { Edit } from '../cases/changes';
import { sha256 } from '../common/hash';
import { jsonLines } from '../common/json';
import { scrub } from '../common/secrets';
import { createMask } from '../privacy/mask';
import type { LoadedSuite } from '../suite/types';

/** Adds an entry after `entries`, to the changelog and to that list. The team commits it, so its text is masked. */
export async function writeEntry(
  { path: suitePath, config }: Pick<LoadedSuite, 'path' | 'config'>,
  entries: Entry[],
  { reason, author, at, version }: Omit<EntryHead, 'follows'>,
  explained: Edit[],
): Promise<Entry> {
  const followed = new Set(entries.flatMap(({ follows }) => follows));
  const follows = entries.map(({ name }) => name).filter((name) => !followed.has(name));
  const mask = createMask(config.patterns, new Set([author]));
  const head: EntryHead = { reason: mask(scrub(reason)), author: mask(scrub(author)), at, version, follows };
  const edits = explained.map(({ id, changes, after }) => ({ id, changes, now: after }));
  const text = jsonLines([head, ...edits]);
  const number = String(numberOf(entries.at(-1)?.name ?? '') + 1).padStart(4, '0');
  const entry = { name: `${number}-${at.slice(0, 10)}-${sha256(text).slice(0, 6)}`, ...head, edits };
  await mkdir(changelogDir(suitePath), { recursive: true });
  await writeFileAtomic(join(changelogDir(suitePath), entry.name + ENTRY_EXTENSION), text);
  entries.push(entry);
  return entry;
}
