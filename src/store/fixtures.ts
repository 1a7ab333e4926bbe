import { type Json, parseJson } from '../common/json';
import { encode } from './encoding';
import type { Db } from './store';

/** A page of a calibration's replies is kept among the fixtures. */
export const repliesKey = (hash: string) => `calibration/${hash}`;

/** Prepared fixtures by content, shared by all roles and runs. */
export function fixtureCache(db: Db) {
  return {
    async get(key: string): Promise<Json | undefined> {
      const row = await db.selectFrom('fixtures').select('body').where('key', '=', key).executeTakeFirst();
      return row && parseJson(row.body);
    },
    async put(key: string, value: Json): Promise<void> {
      await db.transaction().execute((tx) =>
        tx
          .insertInto('fixtures')
          .values({ key, body: encode(value).body })
          .onConflict((conflict) => conflict.doNothing())
          .execute(),
      );
    },
  };
}
