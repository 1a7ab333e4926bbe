import type { Estimate, Level } from './types';
import { DEFAULT_CONFIDENCE, withoutInterval } from './types';
import { sumOf, withoutCrumbs } from './units';

// Development dependencies, which the build inlines. They take 25 ms to set up, so only a run with scores does.
const cdf = (t: number, df: number): number => require('@stdlib/stats-base-dists-t-cdf')(t, df);
const quantile = (chance: number, df: number): number => require('@stdlib/stats-base-dists-t-quantile')(chance, df);

/** A case, or a cluster: the sum of its cases' values. */
export interface SumUnit {
  sum: number;
  cases: number;
}

export const TOO_FEW_FOR_T = 'one case or cluster gives no interval';

/** A mean over cases, whose standard error allows for clusters. */
export interface Mean {
  value: number;
  se: number;
  /** One less than the units. With none, nothing can be said of chance. */
  df: number;
}

export function meanOf(units: readonly SumUnit[]): Mean {
  const cases = sumOf(units, (unit) => unit.cases);
  const value = sumOf(units, (unit) => unit.sum) / cases;
  const df = units.length - 1;
  const squares = sumOf(units, (unit) => withoutCrumbs(unit.sum - value * unit.cases, Math.abs(unit.sum)) ** 2);
  return { value, se: Math.sqrt((units.length / df) * squares) / cases, df };
}

export function tInterval({ value, se, df }: Mean, { confidence = DEFAULT_CONFIDENCE }: Level = {}): Estimate {
  if (df < 1) return withoutInterval(Number.isNaN(value) ? null : value, TOO_FEW_FOR_T);
  const half = quantile((1 + confidence) / 2, df) * se;
  return { value, interval: [value - half, value + half] };
}

/** The one-sided p of a true mean above `limit`. Where every value is the same, it is 0 or 1. */
export function pAbove({ value, se, df }: Mean, limit = 0): number | null {
  if (df < 1) return null;
  const excess = withoutCrumbs(value - limit, Math.max(1, Math.abs(limit)));
  return se === 0 ? Number(excess <= 0) : cdf(-excess / se, df);
}

/** The one-sided p of Student's t for values of these many units, given their z = Σd / √Σd². */
export function studentPOfZ(z: number, units: number): number {
  if (z <= 0) return 1;
  const spread = withoutCrumbs(units - z * z, units);
  return spread <= 0 ? 0 : cdf(-z * Math.sqrt((units - 1) / spread), units - 1);
}

export function pOfNoChange(mean: Mean): number | null {
  const p = pAbove({ ...mean, value: Math.abs(mean.value) });
  return p === null ? null : Math.min(1, 2 * p);
}
