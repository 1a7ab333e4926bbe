import type { Aggregator } from '../../compare/metrics/aggregator';
import type { Row } from '../../compare/tally/rows';
import { cappedLossZ } from '../../stats/net-loss';
import { type SumUnit, studentPOfZ } from '../../stats/student';
import { MIN_UNITS } from '../../stats/units';

const isOneSample = ({ cluster, baseline, candidate }: Row) =>
  cluster === null && candidate.all.planned <= 1 && (baseline?.all.planned ?? 0) <= 1;

/** Whether a worse result can widen the interval back over a limit. That of a mean cost or a percentile moves with it. */
export function canWiden({ kind }: Aggregator, changes: boolean, rows: readonly Row[]): boolean {
  if (kind === 'score') return true;
  if (kind === 'share') return !changes;
  return ['frequency', 'count', 'loss'].includes(kind) && !rows.every(isOneSample);
}

/** Student's t with the largest losses capped, which no further loss can undo. `allowed` is for one case. */
export function isPastWhenCapped({ kind }: Aggregator, losses: SumUnit[], allowed: number, confidence: number) {
  // The interval of a rate over fewer units does not read their spread.
  if (kind !== 'score' && losses.length < MIN_UNITS) return false;
  return studentPOfZ(cappedLossZ(losses, allowed), losses.length) < (1 - confidence) / 2;
}
