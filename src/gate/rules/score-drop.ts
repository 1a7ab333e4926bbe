import type { Imputation } from '../../compare/metrics/aggregator';
import { AS_SEEN } from '../../compare/metrics/aggregator';
import { unitsOf } from '../../compare/metrics/intervals';
import { scoreLost, scoringGraders } from '../../compare/metrics/of-scores';
import type { Row } from '../../compare/tally/rows';
import { holm } from '../../stats/holm';
import { BEYOND_DOUBT } from '../../stats/net-loss';
import { meanOf, pAbove } from '../../stats/student';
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

function lossOf(evidence: Evidence, grader: string, maxDrop: number, rows: readonly Row[], imputation: Imputation) {
  const units = unitsOf(scoreLost(evidence.plan, grader), rows, 'candidate', imputation);
  const [mean, margin] = [meanOf(units), marginOf(evidence, grader, maxDrop)];
  const p = Number.isFinite(mean.value) ? pAbove(mean, margin) : null;
  return { value: mean.value, margin, p, n: sumOf(units, ({ cases }) => cases) };
}

/** Tests whether each grader's score is worse by more than `max_drop`, beyond doubt, as one Holm family. */
export function applyScoreDrops(evidence: Evidence): AppliedRule[] {
  const { format, suite } = evidence.plan;
  if (format === 1 || suite.gate.max_drop === null) return [];
  const maxDrop = numberOf(suite.gate.max_drop);
  const graders = scoringGraders(evidence).filter((name) => evidence.plan.graders[name]?.max_drop !== false);
  const counted = graders.length > 0 ? evidence.rows.filter(({ waived }) => !waived) : [];
  const asSeen = graders.map((grader) => lossOf(evidence, grader, maxDrop, counted, AS_SEEN).p ?? 1);

  return graders.map((grader, place) => {
    function observe(rows: readonly Row[], imputation: Imputation): Observation {
      const { value, margin, p, n } = lossOf(evidence, grader, maxDrop, rows, imputation);
      const seen = { value: Number.isNaN(value) ? null : value, baseline: null, n, interval: null, p_value: null };
      if (seen.value === null) return { ...seen, side: 'unclear' };
      if (p === null)
        return { ...seen, side: !exceeds(value, margin) ? 'clear' : value === Infinity ? 'past' : 'unclear' };
      const p_value = holm(asSeen.map((other, at) => (at === place ? p : other)))[place] ?? 1;
      // One large loss widens the spread, so the worst that missing scores can do is not always the lowest p.
      const isAgainst = imputation.errors > 0 && imputation.pending > 0;
      const isPast = p_value <= BEYOND_DOUBT || (isAgainst && observe(rows, AS_SEEN).side === 'past');
      return { ...seen, p_value, side: isPast ? 'past' : 'clear' };
    }
    const rule = { metric: 'max_drop', grader, above: marginOf(evidence, grader, maxDrop) };
    const losses = ruleTest(evidence, { metric: 'cases_lost', above: 0 }, scoreLost(evidence.plan, grader));
    return applyRule(evidence, rule, { ...losses, observe }, 'block', { rows: evidence.rows });
  });
}
