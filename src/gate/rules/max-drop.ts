import { AS_SEEN, type Imputation } from '../../compare/metrics/aggregator';
import { unitsOf } from '../../compare/metrics/intervals';
import type { Row } from '../../compare/tally/rows';
import { BEYOND_DOUBT, netLossP } from '../../stats/net-loss';
import { sumOf } from '../../stats/units';
import type { Evidence } from '../evidence';
import { type AppliedRule, applyRule } from './apply';
import { numberOf } from './limits';
import { type Observation, ruleTest } from './rule-test';

/** Tests whether the whole set's pass rate is worse by more than `max_drop`, beyond doubt. `null` when that is off. */
export function applyMaxDrop(evidence: Evidence): AppliedRule | null {
  const { format, suite } = evidence.plan;
  if (format === 1 || suite.gate.max_drop === null) return null;
  const margin = numberOf(suite.gate.max_drop);
  const losses = ruleTest(evidence, { metric: 'cases_lost', above: 0 });

  function observe(rows: readonly Row[], imputation: Imputation): Observation {
    const units = unitsOf(losses.aggregator, rows, 'candidate', imputation);
    const n = sumOf(units, ({ cases }) => cases);
    const unknown = { baseline: null, n, interval: null };
    if (n === 0) return { ...unknown, value: null, p_value: null, side: 'unclear' };
    const p_value = netLossP(units, margin);
    // One large loss widens the spread, so the worst that missing results can do is not always the lowest p.
    const isAgainst = imputation.errors > 0 && imputation.pending > 0;
    const isPast = p_value <= BEYOND_DOUBT || (isAgainst && observe(rows, AS_SEEN).side === 'past');
    return { ...unknown, value: sumOf(units, ({ sum }) => sum) / n, p_value, side: isPast ? 'past' : 'clear' };
  }

  const rule = { metric: 'max_drop', above: margin };
  return applyRule(evidence, rule, { ...losses, observe }, 'block', { rows: evidence.rows });
}
