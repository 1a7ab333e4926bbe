import { excessOver } from './net-loss';
import { meanOf, pAbove, type SumUnit } from './student';
import { sumOf, withoutCrumbs } from './units';

/** Each takes a third off the range, which leaves less than rounding. */
const STEPS = 90;

/** The least sum of squares of values that add up to 0, with none above its limit. */
function leastSquaresUnder(limits: Float64Array): number {
  // Those under a common level stay at their limits, and the rest share what that leaves.
  for (let level = 0; ; ) {
    let [sum, squares, free] = [0, 0, 0];
    for (const limit of limits) {
      if (limit >= level) free++;
      else {
        sum += limit;
        squares += limit * limit;
      }
    }
    const needed = free === 0 ? level : -sum / free;
    // Written so, NaN ends the loop too.
    if (!(needed > level)) return squares + free * level * level;
    level = needed;
  }
}

/**
 * The lowest one-sided p that the clustered t gives a mean loss above `margin`, for these or any smaller losses. So it
 * is at most that test's own p, and no further loss can raise it.
 */
export function lowestStudentP(units: readonly SumUnit[], margin: number): number {
  const { value, df } = meanOf(units);
  const cases = sumOf(units, (unit) => unit.cases);
  const excesses = Float64Array.from(units, excessOver(margin));
  const sizes = Float64Array.from(units, (unit) => unit.cases);
  /** Of smaller losses whose mean is `excess` over the margin. */
  function leastError(excess: number): number {
    const limits = excesses.map((sum, at) => sum - excess * (sizes[at] as number));
    return Math.sqrt((units.length / df) * leastSquaresUnder(limits)) / cases;
  }

  let [low, high] = [0, withoutCrumbs(value - margin, Math.max(1, Math.abs(margin)))];
  if (df < 1 || high <= 0) return 1;
  // The error is convex in the mean, so their ratio has one peak.
  let highest = 0;
  for (let step = 0; step < STEPS && highest < Infinity; step++) {
    const [one, other] = [low + (high - low) / 3, high - (high - low) / 3];
    const [atOne, atOther] = [one / leastError(one), other / leastError(other)];
    if (atOne < atOther) low = one;
    else high = other;
    highest = Math.max(highest, atOne, atOther);
  }
  return pAbove({ value: 1, se: 1 / highest, df }) as number;
}
