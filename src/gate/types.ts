import type { Provenance } from '../cases/provenance';
import type { Where } from '../common/where';
import type { Confirmation, Flip } from '../compare/flips';
import type { AskedVerdict, BacklogItem, CaseTally } from '../compare/tally/types';
import type { ComparedSuite, Figures, RoleResult } from '../compare/types';
import type { PlanOf } from '../model/plan';
import type { Halt, Hashed } from '../model/records';
import type { Quorum } from '../review/quorum';
import type { Tally } from '../stats/pass-k';
import type { Interval } from '../stats/types';
import type { ExemptionLists } from './people/listed-exemptions';
import type { SuiteChangeResult } from './people/suite-changes';
import type { Test } from './rules/limits';
import type { GateConfig } from './schema';

export type Decision = 'blocked' | 'inconclusive' | 'awaiting_review' | 'pass';

export type ReasonCode =
  | 'rule_fired'
  | 'worse'
  | 'rejected'
  | 'cancelled'
  | 'cut_short'
  | 'comments_unread'
  | 'error_rate'
  | 'critical_error'
  | 'rule_undecided'
  | 'nothing_graded'
  | 'nothing_passed'
  | 'calibration_failed'
  | 'uncalibrated'
  | 'review_overdue'
  | 'suite_changed'
  | 'verdict_pending'
  | 'needs_reading'
  | 'passed';

export type WarningCode =
  | 'rule_fired'
  | 'rule_undecided'
  | 'uncalibrated'
  | 'errors'
  | 'endings'
  | 'same_system'
  | 'lost_since_release'
  | 'less_steady'
  | 'judge_wavers'
  | 'creeping_drop'
  | 'earlier_block'
  | 'returned'
  | 'model_changed'
  | 'lapsing'
  | 'partial_set'
  | 'changed_pins'
  | 'unexplained_edits'
  | 'plan';

export interface Notice<Code extends string> {
  code: Code;
  /** Plain words. It can hold names from cases and people, so a format escapes it. */
  message: string;
  cases?: string[];
}

export type Reason = Notice<ReasonCode>;
export type Warning = Notice<WarningCode>;

export interface RuleResult {
  level: 'block' | 'warn';
  metric: string;
  status: 'fired' | 'held' | 'undecided' | 'skipped';
  /** The cases behind a rule that fired or is undecided, or that need reading in its place. */
  cases: string[];
  /** Such as `cases_lost above 2 in slice edge`. */
  statement: string;
  /** `value: null` is the cases without the field. */
  scope: { where?: Where; per?: { by: string; value: string | null }; grader?: string; cases: number };
  test: Test;
  limit: number | string;
  /** The candidate's, without waived cases and quarantined errors. */
  value: number | null;
  /** The baseline's, for `rises` and `drops`. */
  baseline: number | null;
  n: number;
  /** With `confidence`: of the value, or of candidate less baseline for `rises` and `drops`. */
  interval: Interval | null;
  /** Of `max_drop` alone, and one-sided. */
  p_value?: number | null;
  /** Of `max_drop` alone, when the loss is beyond doubt only because the test caps the largest losses. */
  capped?: true;
  /** Of `max_drop` alone, when it is an earlier run, and not the baseline, that shows the loss. */
  since?: { kind: 'release' | 'pass'; id: string };
  /** Why it is undecided or skipped. */
  why: string | null;
  /** Undecided only until people give their verdicts. */
  waits: boolean;
}

export type ReadingReason =
  | 'lost_since_release'
  | 'regression'
  | 'unstable'
  | 'failure'
  | 'error'
  | 'earlier_block'
  | 'small_scope'
  | 'judge_change'
  | 'critical_judged';

interface Wait extends Quorum {
  case: string;
  critical: boolean;
  message: string;
}

/** Answered by a review; one that only `judge_change` or `critical_judged` asks for, also by labels on `graders`. */
export interface WaitingReading extends Wait {
  kind: 'reading';
  why: ReadingReason[];
  graders: string[];
}

/** Answered by a label. */
export interface WaitingVerdict extends Wait, AskedVerdict {
  kind: 'verdict';
  why: ['pending' | 'disputed'];
}

export type Waiting = WaitingReading | WaitingVerdict;

export interface ExemptionResult {
  /** The record's hash. */
  record: string;
  case: string;
  owner: string;
  expires: string;
  /** `lapsing` still holds, for at most seven days. `outdated`: the case has changed since. */
  state: 'in_force' | 'lapsing' | 'lapsed' | 'outdated' | 'withdrawn';
  /** It excuses something in this run. */
  applied: boolean;
}

export interface WaiverResult extends ExemptionResult {
  impact: string;
  controls: string;
  graders: string[];
}

export interface QuarantineResult extends ExemptionResult {
  reason: string;
}

export interface FlipCounts {
  confirmed: number;
  unstable: number;
  /** They were not asked again, or the answers leave them in doubt. */
  unconfirmed: number;
}

export interface ConfirmingCounts {
  regressed: FlipCounts;
  fixed: FlipCounts;
  /** `false`: the baseline cannot be asked again. */
  both_roles: boolean;
  /** The baseline too wavered on an unstable case, and the candidate is not clearly less steady. */
  both_waver: boolean;
}

/** New calls: a reused sample is none, and a retry or a conversation is one. */
export interface CallsAndSpend {
  calls: number;
  product_usd: number | null;
  evaluation_usd: number | null;
}

/** The JSON report without its `cases`. */
export interface Evaluation extends Figures {
  format: 1;
  run: string;
  decision: Decision;
  dataset: GatedPlan['dataset'];
  /** Most important first. Those of a lower decision follow, as they would still stand in the way. */
  reasons: Reason[];
  warnings: Warning[];
  rules: RuleResult[];
  /** The test of the whole set; `null` when it is off. */
  max_drop: RuleResult | null;
  /** The same test of each grader's score. */
  score_drops: RuleResult[];
  /** How many times the whole set was asked. */
  rounds: number;
  /** `null` when no flip can be asked again. */
  confirming: ConfirmingCounts | null;
  /** More samples could change the decision, and the run did not get them. */
  extra_samples_owed: boolean;
  /** `null` for a decision of format 1. */
  spend: Record<'planned' | 'confirming' | 'further_rounds', CallsAndSpend> | null;
  /** The drop in pass rate, spread over the set, that `max_drop` would block in four runs of five. */
  caught_drop: number | null;
  /** Critical cases first. */
  waiting: Waiting[];
  /** The changes to the suite that could hide a loss, and what people have said of them. */
  suite_changes: SuiteChangeResult[];
  /** Behind the blocking rules that fired, or rejected. */
  blocking_cases: string[];
  cut_short: { reason: Halt['reason'] | 'cancelled' | 'unfinished'; message: string } | null;
  review_deadline: string | null;
  /** The earliest time at which the clock alone could change the decision. */
  changes_at: string | null;
  waivers: WaiverResult[];
  quarantines: QuarantineResult[];
  /** The candidate's failing cases, most frequent first. `null`: no cause was given, or no stage is known. */
  failures: {
    by_cause: { cause: string | null; cases: number }[];
    by_stage: { stage: string | null; cases: number }[];
  };
  calibration_backlog: BacklogItem[];
}

export interface CaseResult {
  id: string;
  /** By the planned samples. */
  flip: Flip | null;
  /** `null`: it was not asked again, or the answers leave it in doubt. */
  confirmation: Confirmation | null;
  /** Only when it was asked again: the confirming samples of each role that passed, and that were graded. */
  pairs?: { baseline: Tally | null; candidate: Tally };
  baseline: RoleResult | null;
  candidate: RoleResult;
  position: number;
  content: string;
  /** What a review is bound to: the content, the graders' versions and the candidate's outputs. */
  subject: string;
  critical: boolean;
  slices: Record<string, string | null>;
  split: string | null;
  /** Absent: the case is real. */
  provenance?: Provenance;
  /** The earliest `stage` of a grader that the candidate fails. */
  stage: string | null;
  /** A regression that an earlier release had fixed. */
  returned: boolean;
  new: boolean;
  waived: boolean;
  quarantined: boolean;
  /** `null`: nobody had to read it, and nobody has. */
  review: 'needs_reading' | 'read' | 'rejected' | null;
  cause: string | null;
}

export interface GateInput {
  plan: GatedPlan;
  /** One for each planned case. */
  tallies: CaseTally[];
  /** Oldest first. */
  records: Hashed[];
  /** ISO 8601, in UTC. */
  at: string;
}

/** The part of a suite that the gate reads. */
export interface GatedSuite extends ComparedSuite, ExemptionLists {
  gate: GateConfig;
  repeats?: number;
}

export type GatedPlan = PlanOf<GatedSuite>;
