import { matchesWhere } from '../../common/where';
import { HARD_METRICS, PAIR_METRICS } from '../../compare/metrics/catalogue';
import { withoutFixedProbes, withoutProbes } from '../../compare/probe-rows';
import { type Scope, slicesOf } from '../../compare/slices';
import { idsOf, type Row } from '../../compare/tally/rows';
import { PROBE } from '../../model/probe';
import type { RuleFigures } from '../decision-figures';
import { type Evidence, isSameSystem } from '../evidence';
import type { RuleConfig } from '../schema';
import type { RuleResult } from '../types';
import { type RuleOutcome, skipped, testWithBounds } from './bounds-test';
import { testOf } from './limits';
import { type RuleTest, ruleTest } from './rule-test';

export interface AppliedRule extends RuleOutcome {
  rule: RuleConfig;
  test: RuleTest;
  result: RuleFigures;
}

type Level = RuleResult['level'];

const HARD_RULES: RuleConfig[] = HARD_METRICS.map((metric) => ({ metric, above: 0 }));

function outcomeOf(
  { plan, rows: all }: Evidence,
  rule: RuleConfig,
  test: RuleTest,
  level: Level,
  scope: Scope,
): RuleOutcome {
  const { aggregator } = test;
  const isPart = plan.dataset.cases < plan.dataset.total_cases;
  const countsWhatWasSeen = HARD_METRICS.includes(rule.metric);
  const applies = (row: Row) => countsWhatWasSeen || aggregator.applies(row, 'candidate');

  if (test.compares && !plan.systems.baseline) return skipped('no_baseline');
  const seesRelease = plan.release && PAIR_METRICS.includes(rule.metric);
  if (test.compares && isSameSystem(plan) && !seesRelease) return skipped('same_system');
  if (scope.rows.length === 0 && isPart) return skipped('empty_scope');
  let rows = scope.rows.filter(applies);
  if (rows.length === 0) {
    const inOtherSlice = (row: Row) => applies(row) && matchesWhere(row.tally.fields, rule.where);
    const elsewhere = isPart || all.some(inOtherSlice);
    return { status: elsewhere ? 'skipped' : 'undecided', why: 'not_applicable' };
  }
  if (rule.min_cases !== undefined && rows.length < rule.min_cases) {
    const tooSmall = { cases: rows.length, min_cases: rule.min_cases };
    return { ...skipped('too_few_cases'), behind: rows, tooSmall };
  }
  if (test.compares) {
    if (rows.every((row) => !row.baseline)) return skipped('all_new');
    if (aggregator.graded && rows.every((row) => !row.baseline || !isJudged(row, rule, test))) {
      return skipped('baseline_not_graded');
    }
  }
  if (aggregator.graded) rows = rows.filter((row) => !row.waived);
  if (rows.length === 0 && !countsWhatWasSeen && !rule.prove) return skipped('all_waived');
  return testWithBounds(test, rule, level, rows);
}

const isJudged = (row: Row, { metric }: RuleConfig, { aggregator }: RuleTest) =>
  HARD_METRICS.includes(metric) || aggregator.applies(row, 'baseline');

function figuresOf(rule: RuleConfig, level: Level, scope: Scope, outcome: RuleOutcome): RuleFigures {
  const { metric, where, grader, confidence } = rule;
  const { test, limit } = testOf(rule);
  const { status, why = null, seen, behind = [], waits = false, tooSmall } = outcome;
  return {
    level,
    metric,
    status,
    cases: idsOf(behind),
    scope: {
      ...(where && { where }),
      ...(scope.per && { per: scope.per }),
      ...(grader && { grader }),
      cases: scope.rows.length,
    },
    test,
    limit,
    value: seen?.value ?? null,
    baseline: seen?.baseline ?? null,
    n: seen?.n ?? 0,
    interval: seen?.interval ?? null,
    ...(seen?.p_value !== undefined && { p_value: seen.p_value }),
    ...(seen?.capped && { capped: true }),
    why,
    waits,
    ...(confidence && { confidence }),
    ...(tooSmall && { too_few: tooSmall }),
  };
}

export function applyRule(
  evidence: Evidence,
  rule: RuleConfig,
  test: RuleTest,
  level: Level,
  scope: Scope,
): AppliedRule {
  const outcome = outcomeOf(evidence, rule, test, level, scope);
  return { ...outcome, rule, test, result: figuresOf(rule, level, scope, outcome) };
}

/** One row for each rule and each of its scopes. */
export function applyRules(evidence: Evidence, level: Level): AppliedRule[] {
  const { gate } = evidence.plan.suite;
  return (level === 'block' ? [...HARD_RULES, ...gate.block_if] : gate.warn_if).flatMap((rule) => {
    const test = ruleTest(evidence, rule);
    return scopesOf(evidence, rule).map((scope) => applyRule(evidence, rule, test, level, scope));
  });
}

export function scopesOf({ plan, rows }: Evidence, { where, per, metric, grader }: RuleConfig): Scope[] {
  const matching = where ? rows.filter(({ tally }) => matchesWhere(tally.fields, where)) : rows;
  const fields = per === 'slice_by' ? plan.suite.slice_by : [per].filter((field) => field !== undefined);
  const isWhole = fields.length === 0 || matching.length === 0;
  const scopes = isWhole ? [{ rows: matching }] : fields.flatMap((by) => slicesOf(matching, by));
  const gradesProbes = grader === PROBE || (grader && plan.suite.graders[grader]?.where?.[PROBE] !== undefined);
  const isCount = metric !== 'cases_lost' && [...HARD_METRICS, ...PAIR_METRICS].includes(metric);
  if (gradesProbes || isCount) return scopes;
  const counted = metric === 'cases_lost' ? withoutFixedProbes : withoutProbes;
  return scopes.map((scope) => ({ ...scope, rows: counted(plan, scope.rows) }));
}
