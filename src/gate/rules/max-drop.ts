import type { Aggregator } from '../../compare/metrics/aggregator';
import { AS_SEEN, type Imputation } from '../../compare/metrics/aggregator';
import { unitsOf } from '../../compare/metrics/intervals';
import { casesLostSinceEarlierRun, lossOverRounds } from '../../compare/metrics/of-pairs';
import { withoutProbes } from '../../compare/probe-rows';
import type { Row } from '../../compare/tally/rows';
import { idsOf } from '../../compare/tally/rows';
import { BEYOND_DOUBT, cappedLossP, netLossP } from '../../stats/net-loss';
import { sumOf } from '../../stats/units';
import type { Evidence } from '../evidence';
import { confirmationOf } from '../extra/flips';
import { needsAnotherRound, wholeRounds } from '../extra/rounds';
import { type AppliedRule, applyRule } from './apply';
import { numberOf } from './limits';
import { type Observation, ruleTest } from './rule-test';

function testLosses(evidence: Evidence, margin: number, aggregator: Aggregator, compares = true): AppliedRule {
  const losses = ruleTest(evidence, { metric: 'cases_lost', above: 0 }, aggregator);
  function observe(rows: readonly Row[], imputation: Imputation): Observation {
    const units = unitsOf(aggregator, rows, 'candidate', imputation);
    const n = sumOf(units, ({ cases }) => cases);
    const unknown = { baseline: null, n, interval: null };
    if (n === 0) return { ...unknown, value: null, p_value: null, side: 'unclear' };
    const p_value = (evidence.plan.format < 3 ? netLossP : cappedLossP)(units, margin);
    const capped = p_value <= BEYOND_DOUBT && netLossP(units, margin) > BEYOND_DOUBT;
    // A case that is filled in can raise p, so the worst that missing results can do is not always the lowest p.
    const isAgainst = imputation.errors > 0 && imputation.pending > 0;
    const isPast = p_value <= BEYOND_DOUBT || (isAgainst && observe(rows, AS_SEEN).side === 'past');
    return { ...unknown, value: sumOf(units, ({ sum }) => sum) / n, p_value, capped, side: isPast ? 'past' : 'clear' };
  }

  const rule = { metric: 'max_drop', above: margin };
  const rows = withoutProbes(evidence.plan, evidence.rows);
  return applyRule(evidence, rule, { ...losses, observe, compares }, 'block', { rows });
}

/** What the roles share can pull the baseline down too, and so hide a loss. */
function worseThanEarlierRun(evidence: Evidence, margin: number): AppliedRule | null {
  const { release, last_pass } = evidence.plan;
  const earlier = release ?? last_pass;
  if (!earlier) return null;
  const applied = testLosses(evidence, margin, casesLostSinceEarlierRun, false);
  const since = { kind: release ? 'release' : 'pass', id: earlier.run } as const;
  return applied.status === 'fired' ? { ...applied, result: { ...applied.result, since } } : null;
}

/** The cases to name for a loss: those whose planned samples lost, without the unstable ones if any others did. */
function naming(evidence: Evidence, fired: AppliedRule): AppliedRule {
  const asPlanned = lossOverRounds(1);
  const lost = (fired.behind ?? []).filter((row) => (asPlanned.part(row, 'candidate', AS_SEEN)?.sum ?? 0) > 0);
  const steady = lost.filter((row) => confirmationOf(evidence, row) !== 'unstable');
  const behind = steady.length > 0 ? steady : lost;
  return { ...fired, behind, result: { ...fired.result, cases: idsOf(behind) } };
}

/** Each round is a look of its own, so a later one lifts no block. A round that is owed and missing is no pass. */
function worseThanBaseline(evidence: Evidence, margin: number): AppliedRule {
  const rounds = evidence.flips ? wholeRounds(evidence.rows) : 1;
  const looks = Array.from({ length: rounds }, (_, index) => testLosses(evidence, margin, lossOverRounds(index + 1)));
  const withStatus = (wanted: string) => looks.find(({ status }) => status === wanted);
  const last = looks.at(-1) as AppliedRule;
  const fired = withStatus('fired');
  if (fired) return naming(evidence, fired);
  const deciding = last.status === 'undecided' ? last : withStatus('undecided');
  if (deciding || !needsAnotherRound(evidence, last)) return deciding ?? last;
  const undecided = { status: 'undecided', why: 'round_missing' } as const;
  return { ...last, ...undecided, result: { ...last.result, ...undecided } };
}

/** Tests whether the whole set's pass rate is worse by more than `max_drop`, beyond doubt. `null` when that is off. */
export function applyMaxDrop(evidence: Evidence): AppliedRule | null {
  const { format, suite } = evidence.plan;
  if (format === 1 || suite.gate.max_drop === null) return null;
  const margin = numberOf(suite.gate.max_drop);
  const againstBaseline = worseThanBaseline(evidence, margin);
  if (againstBaseline.status === 'fired') return againstBaseline;
  return worseThanEarlierRun(evidence, margin) ?? againstBaseline;
}
