import { type Figure, unknown } from './types';
import { sumOf } from './units';

/** The values of a unit's samples in one role. */
export type Values = readonly number[];

export function sortedValues(units: readonly Values[]): Float64Array {
  const all = new Float64Array(sumOf(units, (values) => values.length));
  let next = 0;
  for (const values of units) for (const value of values) all[next++] = value;
  return all.sort();
}

/** Counted from 1. Multiplying first keeps 7% of 100 at 7. */
export function nearestRank(percent: number, n: number): number {
  return Math.max(1, Math.ceil((percent * n) / 100));
}

/** Whether there are so few values that this percentile is simply the largest: below 20, for p95. */
export function isMaximum(percent: number, n: number): boolean {
  return nearestRank(percent, n) === n;
}

/** The nearest-rank percentile of all the units' values: always a value that was seen. */
export function percentile(units: readonly Values[], percent: number): Figure {
  const sorted = sortedValues(units);
  const value = sorted[nearestRank(percent, sorted.length) - 1];
  return value === undefined ? unknown('no values') : { value };
}
