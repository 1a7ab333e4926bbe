import { groupBy } from '../common/collections';
import { fieldText } from '../common/where';
import type { Row } from './tally/rows';

export interface Scope {
  per?: { by: string; value: string | null };
  rows: Row[];
}

/** Numbers in order of size and then text by code unit, which no locale changes; the cases without a value last. */
function compareValues(a: string | null, b: string | null): number {
  if (a === null || b === null) return a === null ? 1 : -1;
  const size = (text: string) => (Number.isFinite(Number(text)) ? Number(text) : Infinity);
  return size(a) - size(b) || (a < b ? -1 : 1);
}

export function slicesOf(rows: readonly Row[], by: string): Required<Scope>[] {
  return [...groupBy(rows, ({ tally }) => fieldText(tally.fields, by))]
    .sort(([a], [b]) => compareValues(a, b))
    .map(([value, group]) => ({ per: { by, value }, rows: group }));
}
