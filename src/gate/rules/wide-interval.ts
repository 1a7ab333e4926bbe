import type { Aggregator } from '../../compare/metrics/aggregator';
import type { Row } from '../../compare/tally/rows';
import type { SumUnit } from '../../stats/student';
import { MIN_UNITS } from '../../stats/units';

const RATES: Aggregator['kind'][] = ['frequency', 'share', 'count', 'loss'];

const isRepeated = ({ baseline, candidate }: Row) => candidate.all.planned > 1 || (baseline?.all.planned ?? 0) > 1;

/** Whether a worse result can widen the interval back over a limit. A bootstrap of a ratio or a percentile moves with it. */
export function canWiden({ kind }: Aggregator, changes: boolean, rows: readonly Row[], units: SumUnit[]): boolean {
  if (kind === 'score') return true;
  const isRate = changes ? kind === 'frequency' : RATES.includes(kind);
  // Otherwise a rate's interval does not read the spread of its units.
  return isRate && units.length >= MIN_UNITS && (rows.some(isRepeated) || units.some(({ cases }) => cases > 1));
}
