import type { Where } from '../../common/where';
import { count, plural } from '../../common/words';
import { isBuiltIn, METRICS } from '../../compare/metrics/catalogue';
import { figure, percent } from '../../compare/words';
import type { DecisionFigures, ReasonFigures, RuleFigures, RuleWhy } from '../decision-figures';
import type { RuleResult } from '../types';

// The sentences for a decision's codes and figures. No seal covers them, so they can change with any version.

export function describeScope(where: Where | undefined, per: RuleResult['scope']['per']): string {
  const conditions = Object.entries(where ?? {}).map(([field, value]) => `${field} is ${[value].flat().join(' or ')}`);
  const slice = per && (per.value === null ? ` in cases without ${per.by}` : ` in ${per.by} ${per.value}`);
  return `${slice ?? ''}${conditions.length > 0 ? ` where ${conditions.join(' and ')}` : ''}`;
}

function inPoints(share: number): string {
  const points = Number((share * 100).toPrecision(3));
  return `${points} ${points === 1 ? 'point' : 'points'}`;
}

/** A drop of a score is in its own units, and one of the pass rate in points. */
const amountOf = (drop: number, { grader }: RuleResult['scope']) => (grader ? figure(drop) : inPoints(drop));

const inUnit = (metric: string, amount: string) =>
  isBuiltIn(metric) && METRICS[metric].unit === 'seconds' && !amount.endsWith('%') ? `${amount} s` : amount;

function whyOf({ why, metric, too_few }: RuleFigures): string | null {
  const words: Record<RuleWhy, string> = {
    no_baseline: 'there is no baseline',
    same_system: 'the baseline is the same system as the candidate',
    empty_scope: 'no case of this run is in its scope',
    not_applicable: `${metric} applies to no case in its scope`,
    too_few_cases: `its scope has ${plural(too_few?.cases ?? 0, 'case')}, fewer than ${too_few?.min_cases}, to be read instead`,
    all_new: 'its cases are all new since the baseline',
    baseline_not_graded: 'the baseline has no verdicts in its scope',
    all_waived: 'its cases are all waived',
    all_quarantined: 'its cases have only quarantined errors',
    verdicts_pending: 'it waits for verdicts from people',
    nothing_complete: 'no case has a complete result',
    samples_missing: 'samples without a result could still tip it',
    round_missing: 'the results waver and may be worse, and the further round that would tell is missing',
    values_missing: `answers that do not state what ${metric} counts could still tip it`,
    value_unknown: `${metric} is unknown`,
    baseline_unknown: `the baseline's ${metric} is unknown`,
    interval_spans_limit: 'the interval lies on both sides of the limit',
    no_interval: 'there is too little data for an interval',
    too_few_to_tell: 'the score falls, but over too few cases or clusters to rule out chance',
    past_when_capped: 'the interval is wide and spans the limit, but a test that caps the largest losses is past it',
  };
  return why && words[why];
}

export function describeRule(rule: RuleFigures): RuleResult {
  const { confidence, too_few: _, ...figures } = rule;
  const { metric, test, limit, scope } = rule;
  const claim = `${test}${test === 'above' || test === 'below' ? '' : ' by more than'} ${inUnit(metric, `${limit}`)}`;
  const sure = confidence ? `, at confidence ${confidence}` : '';
  const subject = scope.grader ? `${metric} of ${scope.grader}` : metric;
  const statement =
    metric === 'max_drop'
      ? `${scope.grader ? `the score of ${scope.grader}` : 'the whole set'} is worse${limit === 0 ? '' : ` by more than ${amountOf(Number(limit), scope)}`}, beyond doubt`
      : `${subject} ${claim}${describeScope(scope.where, scope.per)}${sure}`;
  return {
    ...figures,
    statement,
    why: whyOf(rule),
  };
}

/** Of a rule that fired or is undecided. */
export function ruleMessage({ status, statement, metric, value, baseline, why }: RuleResult): string {
  if (status !== 'fired') return `The rule "${statement}" is undecided: ${why}.`;
  const from = baseline === null ? '' : `, from ${inUnit(metric, figure(baseline))}`;
  return `The rule "${statement}" fired${value === null ? '' : `: it is ${inUnit(metric, figure(value))}${from}`}.`;
}

export function worseMessage(drop: Omit<RuleFigures, 'why'>, rounds = 1): string {
  const { value, n, p_value, limit, since, scope } = drop;
  const p =
    p_value == null ? '' : ` (one-sided p ${p_value < 0.0001 ? '< 0.0001' : `= ${Number(p_value.toPrecision(2))}`})`;
  const asked = rounds > 1 && !since ? ` in ${rounds} rounds` : '';
  const capped = drop.capped ? ' The test caps the largest losses, whose spread would hide the others.' : '';
  const allowed = limit === 0 ? '' : ` The gate's max_drop allows ${amountOf(Number(limit), scope)}.`;
  const by = value === null ? '' : `: by ${figure(Number(value.toPrecision(3)))}`;
  if (scope.grader)
    return `The score of ${scope.grader} is worse beyond doubt${by} over ${plural(n, 'case')}${p}.${capped}${allowed}`;
  const earlier = since && (since.kind === 'release' ? `the release ${since.id}` : `the baseline in run ${since.id}`);
  const [than, hint] = earlier ? [` than ${earlier}`, ' Look at what the roles share.'] : ['', ''];
  return `The candidate is worse${than} beyond doubt: it loses ${inPoints(value ?? 0)} of pass rate over ${plural(n, 'case')}${asked}${p}.${capped}${allowed}${hint}`;
}

export function reasonMessage(
  reason: ReasonFigures,
  { rules, max_drop, score_drops, rounds }: Pick<DecisionFigures, 'rules' | 'max_drop'> & Partial<DecisionFigures>,
): string {
  const drop = ('grader' in reason && score_drops?.find(({ scope }) => scope.grader === reason.grader)) || max_drop;
  const changes = 'changes' in reason ? `${plural(reason.changes, 'change')} to the suite` : '';
  const cases = 'cases' in reason ? plural(reason.cases, 'case') : '';
  switch (reason.code) {
    case 'rule_fired':
    case 'rule_undecided':
      return ruleMessage(describeRule((reason.rule === 'max_drop' ? drop : rules[reason.rule]) as RuleFigures));
    case 'worse':
      return worseMessage(drop as RuleFigures, rounds);
    case 'rejected':
      return `${reason.by.join(' and ')} rejected ${cases || changes}.`;
    case 'cancelled':
      return `The run was cancelled${reason.by === null ? '' : ` by ${reason.by}`}.`;
    case 'cut_short':
      return `The run ${reason.stop === 'fail_fast' ? 'stopped early' : 'was cut short'}, with ${plural(reason.left, reason.of)} ${reason.of === 'flip' ? 'still to confirm' : 'unfinished'}.`;
    case 'comments_unread':
      return "The forge's comments have not been read, and one could be a rejection. Run the CI job again.";
    case 'error_rate':
      return `${count(reason.errored)} of the ${reason.role}'s ${plural(reason.samples, 'sample')} errored, which is more than ${percent(reason.limit)}.`;
    case 'critical_error':
      return `The candidate has an error on ${cases} marked critical.`;
    case 'nothing_graded':
      return 'No sample of the candidate was graded.';
    case 'nothing_passed':
      return `The candidate passes none of its ${plural(reason.cases, 'graded case')}. Check the system, and then the graders.`;
    case 'calibration_failed':
    case 'uncalibrated': {
      const { code, grader, served = [], calibrated_on } = reason;
      const state = code === 'uncalibrated' ? 'is not calibrated against people' : 'failed its calibration';
      const moved =
        calibrated_on && ` It was served by ${served.join(', ')}, and was calibrated on ${calibrated_on.join(', ')}.`;
      return `The judge of ${grader} ${state}.${moved ?? ''}`;
    }
    case 'review_overdue':
      return `Nobody dealt with ${cases || changes} by ${reason.deadline}.`;
    case 'suite_changed':
      return `A named person must read ${changes} that could hide a loss.`;
    case 'verdict_pending':
      return `A person's verdict is pending on ${cases}.`;
    case 'needs_reading':
      return `A named person must read ${cases}.`;
    case 'passed':
      return 'No blocking rule fired, and nothing waits for a person.';
  }
}
