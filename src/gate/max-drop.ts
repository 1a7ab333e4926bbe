import { BEYOND_DOUBT, netLossP } from '../stats/net-loss';
import { sumOf } from '../stats/units';
import { unitsOf } from './estimate';
import type { Evidence } from './evidence';
import { AS_SEEN, type Lean } from './gauge';
import { numberOf } from './limits';
import type { Row } from './rows';
import { type Observation, ruleTest } from './rule-test';
import { type AppliedRule, applyRule } from './rules';

/** Tests whether the whole set's pass rate is worse by more than `max_drop`, beyond doubt. `null` when that is off. */
export function applyMaxDrop(evidence: Evidence): AppliedRule | null {
  const { format, suite } = evidence.plan;
  if (format === 1 || suite.gate.max_drop === null) return null;
  const margin = numberOf(suite.gate.max_drop);
  const losses = ruleTest(evidence, { metric: 'cases_lost', above: 0 });

  function observe(rows: readonly Row[], lean: Lean): Observation {
    const units = unitsOf(losses.gauge, rows, 'candidate', lean);
    const n = sumOf(units, ({ cases }) => cases);
    const unknown = { baseline: null, n, interval: null };
    if (n === 0) return { ...unknown, value: null, p_value: null, side: 'unclear' };
    const p_value = netLossP(units, margin);
    // One large loss widens the spread, so the worst that missing results can do is not always the lowest p.
    const isAgainst = lean.errors > 0 && lean.pending > 0;
    const isPast = p_value <= BEYOND_DOUBT || (isAgainst && observe(rows, AS_SEEN).side === 'past');
    return { ...unknown, value: sumOf(units, ({ sum }) => sum) / n, p_value, side: isPast ? 'past' : 'clear' };
  }

  const rule = { metric: 'max_drop', above: margin };
  return applyRule(evidence, rule, { ...losses, observe }, 'block', { rows: evidence.rows });
}
