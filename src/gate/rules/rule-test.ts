import { type Aggregator, AS_SEEN, COUNTLESS, type Imputation, opposite } from '../../compare/metrics/aggregator';
import { aggregatorFor } from '../../compare/metrics/aggregators';
import { HARD_METRICS, PAIR_METRICS } from '../../compare/metrics/catalogue';
import { changeInterval, changeUnits, intervalOver, pairsOf, scaled, unitsOf } from '../../compare/metrics/intervals';
import { counterFor, passRate } from '../../compare/metrics/of-verdicts';
import { pairedValues, valueIn } from '../../compare/metrics/values';
import type { Row } from '../../compare/tally/rows';
import { ROLES } from '../../model/role';
import { cappedLossZ } from '../../stats/net-loss';
import { type SumUnit, studentPOfZ } from '../../stats/student';
import type { Interval } from '../../stats/types';
import type { RuleWhy } from '../decision-figures';
import type { Evidence } from '../evidence';
import type { RuleConfig } from '../schema';
import { exceeds, isChange, numberOf, testOf } from './limits';
import { canWiden } from './wide-interval';

/** A rule's figures for some cases, with missing results filled in one way. */
export interface Observation {
  value: number | null;
  baseline: number | null;
  n: number;
  interval: Interval | null;
  p_value?: number | null;
  /** `p_value` is beyond doubt only because the largest losses are capped. */
  capped?: boolean;
  /** Which side of the limit they are on. */
  side: 'past' | 'clear' | 'unclear';
  /** Why it is unclear, where the figures do not show that. */
  why?: RuleWhy;
}

export interface RuleTest {
  aggregator: Aggregator;
  /** 1 when a higher value fires, and -1 when a lower one does. */
  toward: 1 | -1;
  compares: boolean;
  observe(rows: readonly Row[], imputation: Imputation): Observation;
  /** Whether this case pulls the value toward the limit. */
  isBehind(row: Row): boolean;
  /** Whether the case gives another part under one imputation than under the other. */
  differs(row: Row, first: Imputation, second: Imputation): boolean;
}

/** An interval of the loss allows for chance by itself, and is of the planned samples. */
function aggregatorOf(evidence: Evidence, { metric, grader, confidence }: RuleConfig): Aggregator {
  const asPlanned = metric === 'cases_lost' && confidence !== undefined;
  return aggregatorFor(asPlanned ? { ...evidence, flips: undefined } : evidence, metric, grader);
}

export function ruleTest(evidence: Evidence, rule: RuleConfig, aggregator = aggregatorOf(evidence, rule)): RuleTest {
  const { plan } = evidence;
  const { test, limit } = testOf(rule);
  const toward = test === 'above' || test === 'rises' ? 1 : -1;
  const changes = isChange(test);
  const options = { seed: plan.seed, confidence: rule.confidence };
  const nothingSeen = HARD_METRICS.includes(rule.metric) ? 0 : null;

  /** The limit on `toward` times the amount. */
  function allowedFrom(baseline: number | null): number {
    if (baseline === null) return toward * numberOf(limit);
    return numberOf(limit) * (typeof limit === 'string' ? Math.abs(baseline) : 1);
  }

  /** `amount` is the candidate's value or, for a change, the candidate's less the baseline's. */
  function isPast(amount: number, baseline: number | null): boolean {
    if (baseline === null) return exceeds(toward * amount, allowedFrom(null));
    if (!Number.isFinite(amount)) return toward * amount > 0;
    return exceeds(toward * amount, allowedFrom(baseline), Math.abs(baseline));
  }

  /** A missing result that could be any amount takes the value to an extreme, of which an interval says nothing. */
  function needsInterval(amount: number, n: number): boolean {
    return rule.confidence !== undefined && Number.isFinite(amount) && !(aggregator.kind === 'share' && n >= COUNTLESS);
  }

  /** `interval` is `undefined` when none is needed, and `null` when none can be had. */
  function sideOfLimit(amount: number, baseline: number | null, interval?: Interval | null): Observation['side'] {
    const past = isPast(amount, baseline);
    if (interval === undefined) return past ? 'past' : 'clear';
    if (!interval) return past || rule.prove ? 'unclear' : 'clear';
    const ends = interval.filter((end) => isPast(end, baseline)).length;
    if (ends === 2) return 'past';
    return ends === 1 && rule.prove ? 'unclear' : 'clear';
  }

  /** A worse result must not make a rule hold by widening its interval. */
  function unlessWidened(seen: Observation, rows: readonly Row[], units: () => SumUnit[]): Observation {
    const { confidence } = rule;
    if (plan.format < 3 || !confidence || !seen.interval || seen.side !== 'clear') return seen;
    const losses = units().flatMap(({ sum, cases }) => (cases > 0 ? [{ sum: toward * sum, cases }] : []));
    if (!canWiden(aggregator, changes, rows, losses)) return seen;
    const isTotal = aggregator.kind === 'count' || aggregator.kind === 'loss';
    const allowed = allowedFrom(seen.baseline) / (isTotal ? seen.n : 1);
    const p = studentPOfZ(cappedLossZ(losses, allowed), losses.length);
    return p < (1 - confidence) / 2 ? { ...seen, side: 'unclear', why: 'past_when_capped' } : seen;
  }

  function observeValue(rows: readonly Row[], imputation: Imputation): Observation {
    const { value: found, n } = valueIn(aggregator, rows, 'candidate', imputation);
    const value = found ?? nothingSeen;
    if (value === null || Number.isNaN(value))
      return { value: null, baseline: null, n, interval: null, side: 'unclear' };
    const units = () => unitsOf(aggregator, rows, 'candidate', imputation);
    const range = () =>
      aggregator.kind === 'loss' ? lossInterval(rows, imputation, n) : intervalOver(aggregator, units(), n, options);
    const interval = needsInterval(value, n) ? range().interval : undefined;
    const side = sideOfLimit(value, null, interval);
    return unlessWidened({ value, baseline: null, n, interval: interval ?? null, side }, rows, units);
  }

  function lossInterval(rows: readonly Row[], imputation: Imputation, n: number) {
    const rate = passRate(counterFor(plan, rule.grader));
    return scaled(changeInterval(rate, pairsOf(rate, rows, opposite(imputation)), n, options), -n);
  }

  function observeChange(rows: readonly Row[], imputation: Imputation): Observation {
    const found = pairedValues(aggregator, rows, imputation);
    const { n } = found.candidate;
    const value = found.candidate.value ?? nothingSeen;
    const baseline = found.baseline.value ?? nothingSeen;
    if (value === null || baseline === null) return { value, baseline, n, interval: null, side: 'unclear' };
    // Unbounded scores that are missing in both directions give no figure at all.
    if (Number.isNaN(value - baseline)) return { value: null, baseline: null, n, interval: null, side: 'unclear' };
    const ranged = needsInterval(value - baseline, Math.max(n, found.baseline.n));
    const pairs = () => pairsOf(aggregator, rows, imputation);
    const interval = ranged ? changeInterval(aggregator, pairs(), n, options).interval : undefined;
    const side = sideOfLimit(value - baseline, baseline, interval);
    return unlessWidened({ value, baseline, n, interval: interval ?? null, side }, rows, () => changeUnits(pairs()));
  }

  function isBehind(row: Row): boolean {
    const { value } = valueIn(aggregator, [row], 'candidate', AS_SEEN);
    if (value === null) return false;
    if (!changes) return ['count', 'sum', 'loss'].includes(aggregator.kind) ? toward * value > 0 : isPast(value, null);
    const baseline = valueIn(aggregator, [row], 'baseline', AS_SEEN).value;
    return baseline !== null && exceeds(toward * value, toward * baseline);
  }

  const roles = changes ? ROLES : (['candidate'] as const);
  const differs = (row: Row, first: Imputation, second: Imputation) =>
    roles.some((role) => {
      const one = aggregator.part(row, role, first);
      const other = aggregator.part(row, role, second);
      return one?.sum !== other?.sum || one?.cases !== other?.cases;
    });

  const compares = changes || PAIR_METRICS.includes(rule.metric);
  return { aggregator, toward, compares, observe: changes ? observeChange : observeValue, isBehind, differs };
}
