import type { Db } from './store';

/** Only inside `store.exclusive`. A sequence would leave gaps, and commit out of order. */
export async function nextNumber(tx: Db, table: 'runs' | 'records'): Promise<number> {
  const last = await tx.selectFrom(table).select('number').orderBy('number', 'desc').limit(1).executeTakeFirst();
  return (last?.number ?? 0) + 1;
}

/** A pruned run's records keep its number, so that is not given again. */
export async function nextRunNumber(tx: Db): Promise<number> {
  const named = tx.selectFrom('records').select(({ fn }) => fn.max('run').as('last'));
  return Math.max(await nextNumber(tx, 'runs'), ((await named.executeTakeFirstOrThrow()).last ?? 0) + 1);
}
