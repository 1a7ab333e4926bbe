import { compareRoles } from './comparison';
import { correlate, observe } from './correlations';
import type { Evidence } from './evidence';
import type { Reporting } from './metric-values';
import { readRepeats } from './repeats';
import { countTotals } from './totals';
import type { Evaluation, JudgeResult } from './types';

const FIGURES = [
  'metrics',
  'paired',
  'graders',
  'slices',
  'coverage',
  'correlations',
  'samples',
  'errors',
  'endings',
  'rerun',
  'bounds',
  'cost_usd',
  'served_models',
  'new_cases',
  'pass_k',
  'unstable',
  'detectable_drop',
  'observations',
] as const;

/** What reports show of a run. No rule reads these, and no review changes them. */
type Figures = Pick<Evaluation, (typeof FIGURES)[number]>;

export const figuresOf = (evaluation: Evaluation) =>
  Object.fromEntries(FIGURES.map((name) => [name, evaluation[name]])) as Figures;

export function workOutFigures(evidence: Evidence, judges: Map<string, JudgeResult>, reporting: Reporting): Figures {
  const { rows } = evidence;
  const compared = { ...compareRoles(evidence, judges, reporting), correlations: correlate(evidence) };
  return {
    ...compared,
    ...countTotals(evidence),
    ...readRepeats(rows, reporting),
    observations: observe(evidence, compared),
  };
}
