import { scoringGraders } from '../compare/metrics/of-scores';
import type { Reporting } from '../compare/metrics/reported';
import { scoreChange } from '../compare/scores';
import type { Compared, ScoreChange } from '../compare/types';
import type { Halt } from '../model/records';
import type { Role } from '../model/role';
import type { ConfirmingCounts, Evaluation, RuleResult } from './types';

// A decision as codes and figures. It is what a seal covers, so it holds no sentence: see wording/ for those.

/** Why a rule is undecided or skipped. */
export type RuleWhy =
  | 'no_baseline'
  | 'same_system'
  | 'empty_scope'
  | 'not_applicable'
  | 'too_few_cases'
  | 'all_new'
  | 'baseline_not_graded'
  | 'all_waived'
  | 'all_quarantined'
  | 'verdicts_pending'
  | 'nothing_complete'
  | 'samples_missing'
  | 'round_missing'
  | 'values_missing'
  | 'value_unknown'
  | 'baseline_unknown'
  | 'interval_spans_limit'
  | 'no_interval'
  | 'too_few_to_tell'
  | 'past_when_capped';

export interface RuleFigures extends Omit<RuleResult, 'statement' | 'why'> {
  why: RuleWhy | null;
  confidence?: number;
  /** With `too_few_cases`. */
  too_few?: { cases: number; min_cases: number };
}

export type StopReason = Halt['reason'] | 'unfinished';

/** `cases` are counts. */
export type ReasonFigures =
  /** `rule` is a place in the decision's rules. */
  | { code: 'rule_fired' | 'rule_undecided'; rule: number | 'max_drop'; grader?: string }
  /** `grader`, here and for `max_drop` above, is set when it is about that grader's score. */
  | { code: 'worse'; grader?: string }
  | { code: 'rejected'; cases: number; by: string[] }
  | { code: 'rejected'; changes: number; by: string[] }
  | { code: 'suite_changed'; changes: number }
  | { code: 'cancelled'; by: string | null }
  | { code: 'cut_short'; stop: StopReason; left: number; of: 'sample' | 'case' | 'flip' }
  | { code: 'error_rate'; role: Role; errored: number; samples: number; limit: number }
  | { code: 'calibration_failed' | 'uncalibrated'; grader: string; served?: string[]; calibrated_on?: string[] }
  | { code: 'review_overdue'; cases: number; deadline: string | null }
  | { code: 'review_overdue'; changes: number; deadline: string | null }
  | { code: 'critical_error' | 'nothing_passed' | 'verdict_pending' | 'needs_reading'; cases: number }
  | { code: 'comments_unread' | 'nothing_graded' | 'passed' };

export interface DecisionFigures
  extends Pick<Evaluation, 'decision' | 'paired' | 'metrics' | 'samples' | 'cost_usd' | 'blocking_cases'> {
  reasons: ReasonFigures[];
  rules: RuleFigures[];
  max_drop: RuleFigures | null;
  score_drops: RuleFigures[];
  /** By grader. */
  scores: Record<string, Pick<ScoreChange, 'baseline' | 'candidate' | 'difference' | 'interval' | 'p_value'>>;
  rounds: number;
  confirming: ConfirmingCounts | null;
  /** How many answers people still owe. */
  waiting: number;
  changes_at: string | null;
}

const withoutNote = <Noted extends { note?: string }>({ note: _, ...figures }: Noted) => figures;

/** The paired test and the metrics, without their notes for readers. */
export function withoutNotes({ paired, metrics }: Pick<Evaluation, 'paired' | 'metrics'>) {
  const bare = Object.entries(metrics).map(([name, { baseline, candidate, difference }]) => [
    name,
    {
      baseline: baseline && withoutNote(baseline),
      candidate: withoutNote(candidate),
      ...(difference && { difference: withoutNote(difference) }),
    },
  ]);
  return { paired: withoutNote(paired), metrics: Object.fromEntries(bare) as Evaluation['metrics'] };
}

/** Not taken from the report, whose intervals are cut at the ends of a grader's scale. */
export function sealedScores(compared: Compared, reporting: Reporting): DecisionFigures['scores'] {
  const scored = scoringGraders(compared).map((grader) => {
    const { baseline, candidate, difference, interval, p_value } = scoreChange(
      compared.plan,
      grader,
      compared.rows,
      reporting,
    );
    const means = { baseline: baseline && withoutNote(baseline), candidate: withoutNote(candidate) };
    return [grader, { ...means, difference, interval, p_value }];
  });
  return Object.fromEntries(scored);
}
