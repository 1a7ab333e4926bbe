import { mcnemarExact } from './mcnemar';
import { twoSidedP } from './normal';
import { fromReplicates, type Resampling, type TestedEstimate } from './replicates';
import { resampleSums } from './resample-sums';
import { tango } from './tango';
import { DEFAULT_CONFIDENCE, type Interval, type Level } from './types';
import { effectiveUnits, MIN_UNITS, sumOf, withoutCrumbs } from './units';

/** A paired case, or the paired cases of a cluster. */
export interface PairedUnit {
  /** At least 1. */
  cases: number;
  /** The sum of these cases' frequencies in the baseline. */
  baseline: number;
  candidate: number;
  /** Their graded samples, both roles together: 2 for one case without repeats. */
  samples: number;
}

export type Method = 'mcnemar_tango' | 'fractional_tango' | 'cluster_bootstrap';

export type ChangeFinding = 'better' | 'worse' | 'no clear difference' | 'no case changed';

export type PassRateComparison =
  | {
      difference: number;
      interval: Interval;
      p_value: number;
      method: Method;
      finding: ChangeFinding;
      reason?: undefined;
    }
  | { difference: null; interval: null; p_value: null; method: null; finding: null; reason: string };

const MIN_CHANGED_UNITS = 10;

const gainOf = (unit: PairedUnit) => withoutCrumbs(unit.candidate - unit.baseline, unit.cases);

/** Also for an adjusted p value. */
export function findingOf(
  difference: number,
  p: number,
  { confidence = DEFAULT_CONFIDENCE }: Level = {},
): ChangeFinding {
  if (difference === 0 || withoutCrumbs(p - (1 - confidence)) > 0) return 'no clear difference';
  return difference > 0 ? 'better' : 'worse';
}

function bootstrap(units: readonly PairedUnit[], difference: number, options: Resampling): TestedEstimate {
  const draw = resampleSums(units, [gainOf, (unit) => unit.cases], options.seed);
  const replicate = () => {
    const [gain = 0, cases = 1] = draw();
    return withoutCrumbs(gain / cases);
  };
  return fromReplicates(difference, replicate, options);
}

/** Candidate less baseline, by the method that suits the data. Give the units in order of id. */
export function comparePassRates(units: readonly PairedUnit[], options: Resampling): PassRateComparison {
  const cases = sumOf(units, (unit) => unit.cases);
  const gained = sumOf(units, (unit) => Math.max(0, gainOf(unit)));
  const lost = sumOf(units, (unit) => Math.max(0, -gainOf(unit)));
  const changed = sumOf(units, (unit) => Number(gainOf(unit) !== 0));
  const difference = withoutCrumbs((gained - lost) / cases);

  const conclude = (method: Method, interval: Interval, p_value: number): PassRateComparison => {
    const finding = changed === 0 ? 'no case changed' : findingOf(difference, p_value, options);
    return { difference, interval, p_value, method, finding };
  };

  const simple = units.every((unit) => unit.cases === 1 && unit.samples === 2);
  if (!simple && units.length >= MIN_UNITS && changed >= MIN_CHANGED_UNITS) {
    const { interval, p_value } = bootstrap(units, difference, options);
    // When every unit moved alike the bootstrap has no width, and Tango's interval answers instead.
    if (interval && p_value !== null) return conclude('cluster_bootstrap', interval, p_value);
  }

  const pairs = simple ? cases : effectiveUnits(units);
  const fixed = (gained / cases) * pairs;
  const regressed = (lost / cases) * pairs;
  const { interval, reason } = tango({ fixed, regressed, pairs }, options);
  if (!interval) return { difference: null, interval, p_value: null, method: null, finding: null, reason };
  if (simple) return conclude('mcnemar_tango', interval, mcnemarExact(gained, lost));
  const p = changed === 0 ? 1 : twoSidedP((fixed - regressed) / Math.sqrt(fixed + regressed));
  return conclude('fractional_tango', interval, Math.max(Number.MIN_VALUE, p));
}
