import { AS_SEEN, type Imputation } from '../../compare/metrics/aggregator';
import { unitsOf } from '../../compare/metrics/intervals';
import { casesLostSinceEarlierRun } from '../../compare/metrics/of-verdicts';
import type { Row } from '../../compare/tally/rows';
import { BEYOND_DOUBT, netLossP } from '../../stats/net-loss';
import { sumOf } from '../../stats/units';
import type { Evidence } from '../evidence';
import { type AppliedRule, applyRule } from './apply';
import { numberOf } from './limits';
import type { RuleTest } from './rule-test';
import { type Observation, ruleTest } from './rule-test';

function testLosses(evidence: Evidence, margin: number, losses: RuleTest): AppliedRule {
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

/** What the roles share can pull the baseline down too, and so hide a loss. */
function worseThanEarlierRun(evidence: Evidence, margin: number, losses: RuleTest): AppliedRule | null {
  const { release, last_pass } = evidence.plan;
  const earlier = release ?? last_pass;
  if (!earlier) return null;
  const aggregator = casesLostSinceEarlierRun;
  const isBehind = (row: Row) => (aggregator.part(row, 'candidate', AS_SEEN)?.sum ?? 0) > 0;
  const applied = testLosses(evidence, margin, { ...losses, aggregator, isBehind, compares: false });
  const since = { kind: release ? 'release' : 'pass', id: earlier.run } as const;
  return applied.status === 'fired' ? { ...applied, result: { ...applied.result, since } } : null;
}

/** Tests whether the whole set's pass rate is worse by more than `max_drop`, beyond doubt. `null` when that is off. */
export function applyMaxDrop(evidence: Evidence): AppliedRule | null {
  const { format, suite } = evidence.plan;
  if (format === 1 || suite.gate.max_drop === null) return null;
  const margin = numberOf(suite.gate.max_drop);
  const losses = ruleTest(evidence, { metric: 'cases_lost', above: 0 });
  const againstBaseline = testLosses(evidence, margin, losses);
  if (againstBaseline.status === 'fired') return againstBaseline;
  return worseThanEarlierRun(evidence, margin, losses) ?? againstBaseline;
}
