import { parseJson } from '../common/json';
import { encode, inChunks } from './encoding';
import type { Db } from './store';

// The text of a try's files, by the hash of each file, kept among the fixtures. `null` is a file that is no text.
const keyOf = (hash: string) => `file/${hash}`;

/** Those of these hashes that have nothing stored. */
export async function lackingFileTexts(db: Db, hashes: string[]): Promise<Set<string>> {
  const lacking = new Map(hashes.map((hash) => [keyOf(hash), hash]));
  for (const keys of inChunks([...lacking.keys()])) {
    for (const { key } of await db.selectFrom('fixtures').select('key').where('key', 'in', keys).execute()) {
      lacking.delete(key);
    }
  }
  return new Set(lacking.values());
}

export async function saveFileTexts(db: Db, texts: [hash: string, text: string | null][]): Promise<void> {
  if (texts.length === 0) return;
  const rows = texts.map(([hash, text]) => ({ key: keyOf(hash), body: encode(text).body }));
  await db.transaction().execute((tx) =>
    tx
      .insertInto('fixtures')
      .values(rows)
      .onConflict((conflict) => conflict.doNothing())
      .execute(),
  );
}

export async function readFileText(db: Db, hash: string): Promise<string | null> {
  const row = await db.selectFrom('fixtures').select('body').where('key', '=', keyOf(hash)).executeTakeFirst();
  return row ? parseJson<string | null>(row.body) : null;
}

/** Deletes the text of every file but those with these hashes. */
export async function keepOnlyFileTexts(tx: Db, hashes: string[]): Promise<void> {
  const kept = new Set(hashes.map(keyOf));
  const stored = await tx.selectFrom('fixtures').select('key').where('key', 'like', keyOf('%')).execute();
  for (const keys of inChunks(stored.map(({ key }) => key).filter((key) => !kept.has(key)))) {
    await tx.deleteFrom('fixtures').where('key', 'in', keys).execute();
  }
}
