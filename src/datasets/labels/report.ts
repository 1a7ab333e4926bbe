import type { Calibration, JudgeFigures } from '../../graders/judges/calibration';
import type { ScoreCalibration } from '../../graders/judges/score-calibration';
import type { CorrectedMean } from '../../model/records';
import type { Agreement } from '../../stats/agreement';

const plainAgreement = ({ items, agreement, kappa }: Agreement) => ({
  items,
  agreement: agreement.value,
  kappa: kappa.value,
});

const plainFigures = (figures: JudgeFigures) => ({
  ...plainAgreement(figures),
  failure_recall: figures.failure_recall.value,
  failure_recall_interval: figures.failure_recall.interval,
  specificity: figures.specificity.value,
  specificity_interval: figures.specificity.interval,
  confusion: figures.confusion,
});

/** What the labels say of a run that they were drawn from, or why they say nothing. */
export type Correction = { run: string } & ({ mean: CorrectedMean; reason: null } | { mean: null; reason: string });

interface Circumstances {
  suite: string;
  grader: string;
  model: string;
  fingerprint: string;
  cost_usd: number | null;
  /** The hash of the stored record; `null` without a status. */
  record: string | null;
  corrected: Correction[];
  unlabelled_lines: number[];
  /** Outputs that a run would not put to the judge, and that are outside the figures. */
  settled_by_code: { id: string; reason: string }[];
}

/** A calibration as users get it: each figure a number or `null`, and each reason masked. */
export function reportOf(
  result: Calibration & { scores: ScoreCalibration | null },
  circumstances: Circumstances,
  mask: (text: string) => string,
) {
  const masked = <Item extends { reason?: string }>(items: Item[]) =>
    items.map((item) => ({ ...item, reason: mask(item.reason ?? '') }));
  const plainScores = ({ status: _status, reasons: _reasons, ...scores }: ScoreCalibration) => ({
    ...scores,
    furthest_apart: masked(scores.furthest_apart),
  });
  return {
    status: result.status,
    reasons: result.reasons,
    thresholds: result.thresholds,
    ...plainFigures(result),
    items: Math.max(result.items, result.scores?.items ?? 0),
    scores: result.scores && plainScores(result.scores),
    ...circumstances,
    settled_by_code: masked(circumstances.settled_by_code),
    slices: result.slices.map((slice) => ({ by: slice.by, value: slice.value, ...plainFigures(slice) })),
    chosen_by_verdict: plainFigures(result.chosen),
    labellers: result.labellers.map((pair) => ({ names: pair.names, ...plainAgreement(pair) })),
    to_rewrite: result.to_rewrite,
    disagreements: masked(result.disagreements),
    judge_errors: masked(result.judge_errors),
  };
}

export type CalibrationReport = ReturnType<typeof reportOf>;

/** Without what tells a label or a verdict of a single output. */
export const withoutOutputs = (report: CalibrationReport): CalibrationReport => ({
  ...report,
  ...{ disagreements: [], to_rewrite: [], corrected: [] },
  scores: report.scores && { ...report.scores, furthest_apart: [] },
});
