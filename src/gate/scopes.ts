import { groupBy } from '../common/collections';
import { fieldText, matchesWhere } from '../common/where';
import type { Evidence } from './evidence';
import type { Row } from './rows';
import type { RuleConfig } from './schema';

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

export function scopesOf({ plan, rows }: Evidence, { where, per }: RuleConfig): Scope[] {
  const matching = where ? rows.filter(({ tally }) => matchesWhere(tally.fields, where)) : rows;
  const fields = per === 'slice_by' ? plan.suite.slice_by : [per].filter((field) => field !== undefined);
  if (fields.length === 0 || matching.length === 0) return [{ rows: matching }];
  return fields.flatMap((by) => slicesOf(matching, by));
}
