import type { Imputation } from '../../compare/metrics/aggregator';
import { AS_SEEN } from '../../compare/metrics/aggregator';
import { unitsOf } from '../../compare/metrics/intervals';
import { scoreLost, scoringGraders } from '../../compare/metrics/of-scores';
import type { Row } from '../../compare/tally/rows';
import { holm } from '../../stats/holm';
import { lowestStudentP } from '../../stats/lowest-student-p';
import { BEYOND_DOUBT, cappedLossZ, netLossP, upperTail } from '../../stats/net-loss';
import { meanOf, pAbove, studentPOfZ } from '../../stats/student';
import { sumOf } from '../../stats/units';
import type { Evidence } from '../evidence';
import type { AppliedRule } from './apply';
import { applyRule } from './apply';
import { exceeds, numberOf } from './limits';
import type { Observation } from './rule-test';
import { ruleTest } from './rule-test';

/** `max_drop` is a share: of the grader's scale, where it has one. */
function marginOf({ plan }: Evidence, grader: string, maxDrop: number): number {
  const [lowest, highest] = plan.graders[grader]?.scale ?? [0, 1];
  return maxDrop * (highest - lowest);
}

interface Loss {
  value: number;
  margin: number;
  n: number;
  /** It blocks. `null` when there is no test. */
  p: number | null;
  /** Student's t, which over few units is sure sooner than `p`. It only keeps a run from passing. */
  studentP?: number;
  uncappedP?: number;
}

function lossOf(
  evidence: Evidence,
  grader: string,
  maxDrop: number,
  rows: readonly Row[],
  imputation: Imputation,
): Loss {
  const units = unitsOf(scoreLost(evidence.plan, grader), rows, 'candidate', imputation);
  const [mean, margin] = [meanOf(units), marginOf(evidence, grader, maxDrop)];
  const found = { value: mean.value, margin, n: sumOf(units, ({ cases }) => cases) };
  if (!Number.isFinite(mean.value)) return { ...found, p: null };
  if (evidence.plan.format < 3) return { ...found, p: pAbove(mean, margin) };
  const z = cappedLossZ(units, margin);
  // Chance alone makes every unit fall this often, so no p can be lower.
  const p = Math.max(upperTail(z), 0.5 ** units.length);
  // Over units of one size the two are the same.
  const areAlike = units.every(({ cases }) => cases === units[0]?.cases);
  const studentP = Math.min(studentPOfZ(z, units.length), areAlike ? 1 : lowestStudentP(units, margin));
  return { ...found, p, studentP, uncappedP: netLossP(units, margin) };
}

/** Tests whether each grader's score is worse by more than `max_drop`, beyond doubt, as one Holm family. */
export function applyScoreDrops(evidence: Evidence): AppliedRule[] {
  const { format, suite } = evidence.plan;
  if (format === 1 || suite.gate.max_drop === null) return [];
  const maxDrop = numberOf(suite.gate.max_drop);
  const graders = scoringGraders(evidence).filter((name) => evidence.plan.graders[name]?.max_drop !== false);
  const counted = graders.length > 0 ? evidence.rows.filter(({ waived }) => !waived) : [];
  const asSeen = graders.map((grader) => lossOf(evidence, grader, maxDrop, counted, AS_SEEN));

  return graders.map((grader, place) => {
    const adjusted = (loss: Loss, which: 'p' | 'studentP') =>
      holm(asSeen.with(place, loss).map((one) => one[which] ?? 1))[place] ?? 1;

    function observe(rows: readonly Row[], imputation: Imputation): Observation {
      const loss = lossOf(evidence, grader, maxDrop, rows, imputation);
      const { value, margin, p, n, uncappedP = 0 } = loss;
      const seen = { value: Number.isNaN(value) ? null : value, baseline: null, n, interval: null, p_value: null };
      if (seen.value === null) return { ...seen, side: 'unclear' };
      if (p === null)
        return { ...seen, side: !exceeds(value, margin) ? 'clear' : value === Infinity ? 'past' : 'unclear' };
      const p_value = adjusted(loss, 'p');
      if (p_value <= BEYOND_DOUBT) return { ...seen, p_value, capped: uncappedP > BEYOND_DOUBT, side: 'past' };
      // A case that is filled in can raise p, so the worst that missing scores can do is not always the lowest p.
      const isAgainst = imputation.errors > 0 && imputation.pending > 0;
      if (isAgainst && observe(rows, AS_SEEN).side === 'past') return { ...seen, p_value, side: 'past' };
      return adjusted(loss, 'studentP') <= BEYOND_DOUBT
        ? { ...seen, p_value, side: 'unclear', why: 'too_few_to_tell' }
        : { ...seen, p_value, side: 'clear' };
    }
    const rule = { metric: 'max_drop', grader, above: marginOf(evidence, grader, maxDrop) };
    const losses = ruleTest(evidence, { metric: 'cases_lost', above: 0 }, scoreLost(evidence.plan, grader));
    return applyRule(evidence, rule, { ...losses, observe }, 'block', { rows: evidence.rows });
  });
}
