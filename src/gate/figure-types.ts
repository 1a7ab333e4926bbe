import type { PerRole } from '../common/role';
import type { Confusion } from '../review/records';
import type { Method } from '../stats/compare-pass-rates';
import type { Interval } from '../stats/types';

export interface MetricValue {
  value: number | null;
  /** The denominator. */
  n: number;
  interval: Interval | null;
  /** Why the value is unknown, or how to read it. */
  note?: string;
}

export interface MetricResult {
  /** `null` without a baseline, and for a metric of pairs. */
  baseline: MetricValue | null;
  candidate: MetricValue;
  /** Candidate less baseline, over complete pairs. Not given per slice, nor for counts. */
  difference?: MetricValue;
}

export interface Paired {
  fixed: number;
  regressed: number;
  both_pass: number;
  both_fail: number;
  unpaired: number;
  difference: number | null;
  /** Never adjusted for the number of slices. */
  interval: Interval | null;
  p_value: number | null;
  /** Holm's, for a member of the family of slice tests. */
  p_adjusted?: number;
  method: Method | null;
  finding: 'better' | 'worse' | 'no_clear_difference' | 'no_case_changed' | 'not_tested';
  note?: string;
}

export interface SampleCounts {
  planned: number;
  passed: number;
  failed: number;
  errored: number;
  pending: number;
  unfinished: number;
  /** Answered, with no verdict asked for. */
  not_judged: number;
}

export interface JudgeResult {
  model: string;
  /** What the provider served under that name, in this run. */
  served_models: string[];
  /** Set when this judge's calibrations were all made while other models served it: those of the last. */
  calibrated_on?: string[];
  status: 'calibrated' | 'failed' | 'uncalibrated';
  /** Whether this run relies on it. If not, its status does not bear on the decision. */
  used: boolean;
  calibration: {
    record: string;
    at: string;
    confusion: Confusion;
    kappa: number | null;
    failure_recall: MetricValue;
  } | null;
  /** The candidate's pass rate by this judge, corrected for the judge's known mistakes. */
  corrected_pass_rate: MetricValue;
  /** The candidate's cases that it judged, of those that its grader applies to. */
  judged: { cases: number; of: number };
}

export interface GraderResult {
  paired: Paired;
  pass_rate: MetricResult;
  samples: PerRole<SampleCounts>;
  judge?: JudgeResult;
}

export interface SliceResult {
  by: string;
  /** `null`: the cases without the field. */
  value: string | null;
  cases: number;
  paired: Paired;
  metrics: Record<string, MetricResult>;
  graders: Record<string, { paired: Paired }>;
}

/** Over the candidate's samples that both graders decided. */
export interface Correlation {
  graders: [string, string];
  both_pass: number;
  only_first_passes: number;
  only_second_passes: number;
  both_fail: number;
  phi: number | null;
  note?: string;
}

export interface PassK {
  k: number;
  pass_at_k: MetricValue;
  pass_hat_k: MetricValue;
  /** Cases with fewer than k graded samples. */
  excluded: number;
}

/** A pass rate over all planned samples, with every missing verdict against the candidate, and for it. */
export interface Bounds {
  worst: number;
  best: number;
}
