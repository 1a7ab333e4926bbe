import { nextRunNumber } from './numbers';
import type { Db } from './store';

async function isTaken(tx: Db, number: number): Promise<boolean> {
  for (const table of ['records', 'deliveries'] as const) {
    if (await tx.selectFrom(table).select('run').where('run', '=', number).limit(1).executeTakeFirst()) return true;
  }
  return (await tx.selectFrom('runs').select('number').where('number', '=', number).executeTakeFirst()) !== undefined;
}

/**
 * The target's number for each of the source's, in the same order, since a run reads the records of lower numbers.
 * `known` has those that an earlier copy gave.
 */
export async function numbersInTarget(tx: Db, source: Set<number>, known: Map<number, number>) {
  const ordered = [...source].sort((a, b) => a - b);
  const firstNew = ordered.findLastIndex((number) => known.has(number)) + 1;
  const first = await nextRunNumber(tx);
  const numbers = new Map(ordered.slice(firstNew).map((number, index) => [number, first + index]));
  // An unknown run before a known one was copied and has been pruned in the target. It goes back into the gap.
  let place = first;
  for (const number of ordered.slice(0, firstNew).reverse()) {
    const given = known.get(number);
    if (given === undefined) {
      do place--;
      while (await isTaken(tx, place));
    } else if (given > 0) place = given;
    numbers.set(number, given ?? place);
  }
  return numbers;
}
