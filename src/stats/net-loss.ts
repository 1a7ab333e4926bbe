import { twoSidedP } from './normal';
import { sumOf, withoutCrumbs } from './units';

/** A case, or a cluster: the baseline's pass frequency or score less the candidate's, summed over its cases. */
export interface LossUnit {
  sum: number;
  cases: number;
}

/** A loss is beyond doubt at a one-sided p of this or less. */
export const BEYOND_DOUBT = 0.01;

export const upperTail = (z: number): number => (z > 0 ? twoSidedP(z) / 2 : 1 - twoSidedP(z) / 2);

export const excessOver =
  (margin: number) =>
  ({ sum, cases }: LossUnit) =>
    withoutCrumbs(sum - margin * cases, cases * Math.max(1, Math.abs(margin)));

/** z = Σd / √Σd², where d is a unit's loss less its margin. Without any such loss or gain it is −∞. */
function netLossZ(units: readonly LossUnit[], margin: number): number {
  const excess = excessOver(margin);
  const spread = Math.sqrt(sumOf(units, (unit) => excess(unit) ** 2));
  return spread === 0 ? -Infinity : sumOf(units, excess) / spread;
}

/**
 * A loss above Σd²/Σd adds more to the spread than to the sum, and so lowers z. With the losses capped at that point,
 * z is the highest that these or any smaller losses give. So once it is positive, no further loss can lower it.
 */
export function cappedLossZ(units: readonly LossUnit[], margin: number): number {
  const [z, excess] = [netLossZ(units, margin), excessOver(margin)];
  if (z < 0) return z;
  const ascending = new Float64Array(units.map(excess)).sort();
  let [sum, squares] = [0, 0];
  for (let below = 0; below < ascending.length; below++) {
    const loss = ascending[below] as number;
    // At a cap of squares / sum, each capped loss adds exactly 1 to z².
    if (sum > 0 && loss * sum > squares) return Math.sqrt((sum * sum) / squares + ascending.length - below);
    sum += loss;
    squares += loss * loss;
  }
  return z;
}

/** The one-sided p of a mean loss larger than `margin`. One large loss can raise it. */
export const netLossP = (units: readonly LossUnit[], margin: number): number => upperTail(netLossZ(units, margin));

/** The same with the largest losses capped. Of losses that are all 1, 0 or −1, none is. */
export const cappedLossP = (units: readonly LossUnit[], margin: number): number =>
  upperTail(cappedLossZ(units, margin));

/** Whether a loss that is not beyond doubt is large and likely enough to be worth another round. */
export const mayBeWorse = (loss: number, p: number): boolean => p > BEYOND_DOUBT && p <= 0.25 && loss >= 0.02 - 1e-12;
