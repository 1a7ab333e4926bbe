import type { Provenance } from '../../cases/provenance';
import type { Json, JsonObject } from '../../common/json';
import type { Together } from '../../compare/correlations';
import type { Confirmation } from '../../compare/flips';
import type { RoleResult } from '../../compare/types';
import type { CaseResult, Decision, Reason, RuleResult, Waiting, Warning } from '../../gate/types';
import type { Hashed } from '../../model/records';
import type { ErrorKind } from '../../model/response';
import type { PerRole, Role } from '../../model/role';
import type { Scale } from '../../model/verdict';
import type { CaseEvidence, SampleEvidence } from '../../report/case-evidence';
import type { ReportedGroup } from '../../report/failures/groups';
import type { ReportHead } from '../../report/model';
import type { GivenLabel, SetHead } from '../../store/labelling';
import type { Plan } from '../../suite/plan';
import type { RunSummary } from '../runs/list';

export interface PageQuery {
  limit?: number;
  /** The `next` of the page before. */
  cursor?: string;
}

export interface Page<Item> {
  items: Item[];
  /** `null` on the last page. */
  next: string | null;
}

export interface CountedPage<Item> extends Page<Item> {
  total: number;
}

export interface RunStatus extends RunSummary {
  /** The number of the last sealed decision. Read the run again when it changes. */
  seal: number | null;
  /** Set when nothing works on the run although its work has not ended: what it takes to go on. */
  waits_for: 'resume' | 'worker' | null;
  /** The run that is the suite's released baseline now, and the one that was when this run began. */
  current_release: string | null;
  release_at_start: string | null;
}

export interface TrendPoint
  extends Pick<RunSummary, 'run' | 'created_at' | 'released' | 'schedule' | 'candidate' | 'dataset'> {
  decision: Decision;
  /** Why that decision no longer stands. */
  stale: string | null;
  may_ship: boolean;
  /** Why its figures cannot be set beside those of the other runs. */
  apart: 'part' | 'cancelled' | 'cut_short' | 'errors' | 'stale' | null;
  /** The candidate's value of each metric, as last sealed. */
  metrics: Record<string, { value: number | null; interval: [number, number] | null }>;
}

/** A list of case ids, replaced by its length. */
type Counted<Item> = Omit<Item, 'cases'> & { cases: number };

export interface FailureGroupRow extends Omit<ReportedGroup, 'cases'> {
  cases: number;
  /** Of those that regressed, by what came of asking again. */
  confirmed: number;
  unstable: number;
  /** Changes with its cases and their samples. An answer for the group names it as `seen`. */
  version: string;
}

type LongLists = 'waiting' | 'blocking_cases' | 'new_cases' | 'calibration_backlog';

/** A report's head with every list of cases counted. A `CaseFilter` opens the cases behind each count. */
export interface RunOverview
  extends Omit<ReportHead, LongLists | 'reasons' | 'warnings' | 'rules' | 'max_drop' | 'score_drops' | 'unstable'>,
    Record<LongLists, number> {
  reasons: Counted<Reason>[];
  warnings: Counted<Warning>[];
  rules: Counted<RuleResult>[];
  score_drops: Counted<RuleResult>[];
  max_drop: Counted<RuleResult> | null;
  unstable: PerRole<number>;
  status: RunStatus;
  /** What happened outside this run since its last decision, and made that stale. */
  overtaken_by: { kind: Hashed['kind']; run: string | null }[];
  /** The suite's graders: their type, who decides, and their judge. */
  grader_info: Plan['graders'];
  /** Left out of `slices`, which holds at most 200 for each field. The report has them all. */
  more_slices: number;
  /** Those in which the report can be downloaded. */
  formats: { name: string; label: string }[];
}

export type Pairing = 'fixed' | 'regressed' | 'both_pass' | 'both_fail' | 'unpaired';

/** All that is given must hold. An empty `value`, `stage` or `cause` stands for `null`. */
export interface CaseFilter {
  /** By all graders, or by `grader`. */
  flip?: Pairing;
  confirmation?: Confirmation;
  /** Of `role`, by all graders or by `grader`. */
  outcome?: RoleResult['outcome'];
  /** Cases with at least one such sample, of `role`, by all graders or by `grader`. */
  samples?: 'passed' | 'failed' | 'errored' | 'pending' | 'unfinished' | 'not_judged';
  /** Whom `outcome`, `samples`, `error` and `unstable` are about. Default: the candidate. */
  role?: Role;
  /** Alone: the cases that it applies to. */
  grader?: string;
  /** Cases with a sample of `role` that `grader` and `second_grader` decided so. */
  together?: Together;
  second_grader?: string;
  /** A field of `slices` or `coverage`, with `value`. */
  by?: string;
  value?: string;
  error?: ErrorKind | 'any';
  critical?: boolean;
  waiting?: boolean;
  blocking?: boolean;
  unstable?: boolean;
  new?: boolean;
  returned?: boolean;
  waived?: boolean;
  quarantined?: boolean;
  /** In the calibration backlog. */
  backlog?: boolean;
  /** The cases of `role` that lower a share such as `faithfulness`, or that have an amount. The worst come first. */
  metric?: string;
  /** The id of a group of failures. */
  group?: string;
  review?: 'needs_reading' | 'read' | 'rejected' | 'none';
  /** A place, from 0, in the overview's `rules`, `reasons` or `warnings`. */
  rule?: number;
  reason?: number;
  warning?: number;
  provenance?: Provenance;
  /** Both select among the candidate's failing cases, as the overview's `failures` does. */
  stage?: string;
  cause?: string;
  /** Text in the id or, unless the case is held out, in the masked input. Letter case is ignored. */
  search?: string;
  /** Default: `attention`, likely problems first. The last two put the candidate's highest first. */
  order?: 'attention' | 'position' | 'cost' | 'latency';
}

export interface CaseRow extends CaseResult {
  /** The start of the masked input; `null` for a held-out case. */
  preview: string | null;
  waiting: boolean;
}

/** A text or list that was cut short. `length` is its whole size. */
export interface Clip {
  /** Dotted, from the sample or the case view: `output`, `raw.choices.0.message.content`. */
  path: string;
  length: number;
}

export interface CallIds {
  arguments: number;
  /** With its name, and its result or error. */
  whole: number;
}

/** Numbers that are equal within one answer of the API only where the values are equal before any masking or cutting. */
export interface ContentIds {
  calls: CallIds[];
  inputs: number[];
  turns: { calls: CallIds[]; output: number }[];
  state: number;
}

export interface SampleView extends SampleEvidence {
  /** Only among a case's `samples`. */
  content_ids?: ContentIds;
  /** The `sample` route gives these whole. */
  clipped: Clip[];
  /** Graders whose verdicts are left out of `verdicts` until this person has given theirs. */
  withheld: string[];
}

export type ReplyPart = 'output' | 'tool_calls' | 'action' | 'citations';

export interface CaseView extends Omit<CaseEvidence, 'samples' | 'superseded' | 'extra'> {
  run: string;
  result: CaseResult;
  /** Both roles' samples of this page's repeats. */
  samples: SampleView[];
  superseded: SampleView[];
  extra: SampleView[];
  /** How many `extra` holds without `skip_extra`. */
  extra_total: number;
  /** Where both roles answered: for each turn, the parts in which their replies differ before any masking. */
  differences: { repeat: number; turns: ReplyPart[][] }[];
  /** The page is over repeats: `total` is the most that a role has. */
  repeats: { total: number; next: string | null };
  /** Of `case`. `whole=true` gives it uncut. */
  clipped: Clip[];
  /** What people are still asked about this case. */
  waiting: Waiting[];
  /** Those of `waiting` that this person's answer would count for. */
  waiting_for_me: Waiting[];
  /** Reviews, labels, waivers, quarantines, withdrawals and looks, oldest first, less others' blind labels. */
  records: Hashed[];
  /** The files that the case names, for the `document` route. Empty while it is covered. */
  documents: { name: string; media_type: string }[];
}

export interface CaseInRun extends Pick<RunSummary, 'run' | 'created_at' | 'released' | 'candidate'> {
  result: CaseResult;
  /** Whether the case's content was then what it is in the run that was asked about. */
  same_content: boolean;
}

export type InboxItem = Waiting & { run: string; suite: string };

export interface Inbox extends CountedPage<InboxItem> {
  /** For "12 of 40": what is open for this person, and what they have answered, in each run that waits for them. */
  runs: {
    run: string;
    suite: string;
    open: number;
    answered: number;
    suite_changes: number;
    review_deadline: string | null;
  }[];
}

/** Outputs of one run that people label without seeing a verdict, to calibrate one judge. */
export interface LabellingSet extends SetHead {
  id: string;
  /** Once closed it takes no more labels, and only then can they be read. */
  closed: boolean;
  labellers: { name: string; labelled: number }[];
  /** How many this person has labelled. */
  mine: number;
}

export interface LabellingItem {
  /** From 0. */
  item: number;
  /** What to decide. */
  pass_if: string;
  /** Set when the label is to be a score. */
  scale?: Scale;
  /** `input` or `turns`, `output`, and where they apply `reference`, `retrieved`, `baseline_output` and others. */
  shown: JsonObject & { output: Json };
  mine: { label: GivenLabel; note: string | null } | null;
}

/** An output that a judge was measured on. Its texts are masked, cut short, and `null` if its case is held out. */
export interface CalibrationRow {
  id: string;
  input: string | null;
  output: string | null;
  /** The judge's. */
  reason: string | null;
}

export interface CalibrationCell extends CountedPage<CalibrationRow> {
  /** `items` is empty, since this person has a blind vote to give. */
  withheld: boolean;
}
