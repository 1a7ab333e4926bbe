import { InputError } from '../../common/errors';
import type { CountedPage, Page, PageQuery } from './types';

const USUAL_LIMIT = 50;

/** A cursor is a place in a list, or the number of the last item given. */
function cursorOf({ cursor }: PageQuery): number | undefined {
  if (cursor === undefined) return undefined;
  if (/^\d{1,9}$/.test(cursor)) return Number(cursor);
  throw new InputError('The cursor is not the `next` of an earlier page.');
}

export function pageOf<Item>(all: readonly Item[], query: PageQuery, usualLimit = USUAL_LIMIT): CountedPage<Item> {
  const from = cursorOf(query) ?? 0;
  const to = from + (query.limit ?? usualLimit);
  return { items: all.slice(from, to), next: to < all.length ? String(to) : null, total: all.length };
}

/** A page of what is numbered as it is made, newest first. What is made meanwhile shifts nothing. */
export async function newestFirst<Row extends { number: number }, Item>(
  query: PageQuery,
  read: (range: { before?: number; limit: number }) => Promise<Row[]>,
  describe: (row: Row) => Promise<Item>,
): Promise<Page<Item>> {
  const { limit = USUAL_LIMIT } = query;
  const rows = await read({ before: cursorOf(query), limit: limit + 1 });
  const items: Item[] = [];
  for (const row of rows.slice(0, limit)) items.push(await describe(row));
  return { items, next: rows.length > limit ? String(rows[limit - 1]?.number) : null };
}
