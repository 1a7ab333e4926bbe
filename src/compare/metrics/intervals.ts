import { groupBy } from '../../common/collections';
import type { PerRole, Role } from '../../model/role';
import { bootstrapPercentile, comparePercentiles } from '../../stats/bootstrap-percentile';
import { bootstrapRatio, compareRatios, type RatioUnit } from '../../stats/bootstrap-ratio';
import { comparePassRates, type PairedUnit } from '../../stats/compare-pass-rates';
import type { Resampling } from '../../stats/replicates';
import type { Mean, SumUnit } from '../../stats/student';
import { meanOf, tInterval } from '../../stats/student';
import type { Interval } from '../../stats/types';
import { sumOf } from '../../stats/units';
import { wilsonOverUnits } from '../../stats/wilson';
import type { Row } from '../tally/rows';
import { type Aggregator, type Imputation, opposite, type Part } from './aggregator';
import { P95 } from './values';

export interface Ranged {
  interval: Interval | null;
  reason?: string;
}

function merge(parts: Part[]): Part {
  const total = (key: 'sum' | 'cases' | 'samples') => sumOf(parts, (part) => part[key]);
  const values = parts.flatMap((part) => part.values ?? []);
  return { sum: total('sum'), cases: total('cases'), samples: total('samples'), values };
}

/** What `read` finds in each case, with the cases of a cluster joined into one unit. */
export function byUnit<T>(rows: readonly Row[], read: (row: Row) => T | null, join: (items: T[]) => T): T[] {
  const units: T[] = [];
  const clustered: [cluster: string, item: T][] = [];
  for (const row of rows) {
    const item = read(row);
    if (item === null) continue;
    if (row.cluster === null) units.push(item);
    else clustered.push([row.cluster, item]);
  }
  for (const group of groupBy(clustered, ([cluster]) => cluster).values())
    units.push(join(group.map(([, item]) => item)));
  return units;
}

/** One role's part for each unit: a case, or a cluster of cases. */
export function unitsOf(aggregator: Aggregator, rows: readonly Row[], role: Role, imputation: Imputation): Part[] {
  return byUnit(rows, (row) => aggregator.part(row, role, imputation), merge);
}

type Pairs = Iterable<PerRole<Part>>;

/** The units of the complete pairs, one at a time. The baseline's missing results go the other way. */
export function* pairsOf(aggregator: Aggregator, rows: readonly Row[], imputation: Imputation): Pairs {
  const against = opposite(imputation);
  const read = (row: Row) => {
    const baseline = aggregator.part(row, 'baseline', against);
    const candidate = baseline && aggregator.part(row, 'candidate', imputation);
    return baseline && candidate && { baseline, candidate };
  };
  for (const row of rows) {
    const pair = row.cluster === null && read(row);
    if (pair) yield pair;
  }
  const clustered = rows.filter((row) => row.cluster !== null);
  yield* byUnit(clustered, read, (pairs) => ({
    baseline: merge(sideOf(pairs, 'baseline')),
    candidate: merge(sideOf(pairs, 'candidate')),
  }));
}

function sideOf(pairs: readonly PerRole<Part>[], role: Role): Part[] {
  return pairs.map((pair) => pair[role]);
}

const ratioUnit = ({ sum, cases }: Part): RatioUnit => ({ numerator: sum, denominator: cases });

function* inBothRoles<Unit>(pairs: Pairs, unitOf: (part: Part) => Unit): Iterable<PerRole<Unit>> {
  for (const { baseline, candidate } of pairs) yield { baseline: unitOf(baseline), candidate: unitOf(candidate) };
}

export function scaled({ interval, reason }: Ranged, factor: number): Ranged {
  if (!interval) return { interval, reason };
  const [low, high] = [interval[0] * factor + 0, interval[1] * factor + 0];
  return { interval: factor < 0 ? [high, low] : [low, high] };
}

export function pairedUnits(pairs: Pairs): PairedUnit[] {
  return Array.from(pairs, ({ baseline, candidate }) => ({
    cases: candidate.cases,
    baseline: baseline.sum,
    candidate: candidate.sum,
    samples: baseline.samples + candidate.samples,
  }));
}

/** The interval of one role's value, whose denominator is `n`. */
export function intervalOver({ kind }: Aggregator, units: readonly Part[], n: number, options: Resampling): Ranged {
  if (kind === 'p95') {
    const values = units.map((unit) => unit.values ?? []);
    return bootstrapPercentile(values, P95, options);
  }
  if (kind === 'score') return tInterval(meanOf(units), options);
  if (kind === 'frequency') return wilsonOverUnits(units, options);
  const counted = () => units.filter((unit) => unit.cases > 0);
  const range =
    kind === 'share' || kind === 'count'
      ? wilsonOverUnits(counted(), options)
      : bootstrapRatio(units.map(ratioUnit), options);
  return kind === 'share' || kind === 'ratio' ? range : scaled(range, n);
}

export const changeUnits = (pairs: Pairs): SumUnit[] =>
  Array.from(pairs, ({ baseline, candidate }) => ({ sum: candidate.sum - baseline.sum, cases: candidate.cases }));

export const meanChange = (pairs: Pairs): Mean => meanOf(changeUnits(pairs));

/** The interval of candidate less baseline, where `n` is the candidate's denominator. */
export function changeInterval({ kind }: Aggregator, pairs: Pairs, n: number, options: Resampling): Ranged {
  if (kind === 'score') return tInterval(meanChange(pairs), options);
  if (kind === 'frequency') return comparePassRates(pairedUnits(pairs), options);
  if (kind === 'p95')
    return comparePercentiles(
      inBothRoles(pairs, ({ values = [] }) => values),
      P95,
      options,
    );
  const range = compareRatios(inBothRoles(pairs, ratioUnit), options);
  return kind === 'share' || kind === 'ratio' ? range : scaled(range, n);
}
