import { compareRoles } from '../compare/comparison';
import { DOES_NOT_APPLY, graderOrder } from '../compare/tally/outcomes';
import type { CaseTally, RoleTally } from '../compare/tally/types';
import { PLAN_FORMAT } from '../model/experiment';
import { readEvidence } from './evidence';
import { caseResults } from './results';
import type { CaseResult, Evaluation, GatedPlan } from './types';

export interface TalliedRun {
  plan: GatedPlan;
  tallies: CaseTally[];
}

export interface AcrossRuns extends Pick<Evaluation, 'metrics' | 'paired' | 'graders' | 'slices'> {
  cases: Pick<CaseResult, 'id' | 'flip' | 'baseline' | 'candidate' | 'critical' | 'slices'>[];
}

/** Rewrites a run's outcomes for a plan that has more graders. */
function widener(from: GatedPlan, to: GatedPlan): (tally: RoleTally) => RoleTally {
  const own = graderOrder(from);
  const places = graderOrder(to).map((name) => own.indexOf(name));
  const widen = (word: string) => places.map((place) => word[place] ?? DOES_NOT_APPLY).join('');
  // Not a spread, which would leave out the getters of a large run's packed tally.
  return (tally) => Object.create(tally, { outcomes: { value: tally.outcomes.split(' ').map(widen).join(' ') } });
}

/**
 * Compares two runs' candidates as if the first were the second's baseline, by the verdicts that each run holds.
 * `shared` are the ids of the cases that both were asked alike; the others are left out of every figure.
 */
export function compareAcross(
  first: TalliedRun,
  second: TalliedRun,
  shared: Set<string>,
  stoppedEarly: boolean,
): AcrossRuns {
  const plan: GatedPlan = {
    ...second.plan,
    format: PLAN_FORMAT,
    extra_samples_of: undefined,
    systems: {
      baseline: { ...first.plan.systems.candidate, reuses: { run: first.plan.run, role: 'candidate' } },
      candidate: second.plan.systems.candidate,
    },
    graders: { ...first.plan.graders, ...second.plan.graders },
  };
  const [asBaseline, asCandidate] = [widener(first.plan, plan), widener(second.plan, plan)];
  const before = new Map(first.tallies.map((tally) => [tally.id, tally.candidate]));
  const tallies = second.tallies.flatMap((tally) => {
    const baseline = shared.has(tally.id) && before.get(tally.id);
    return baseline
      ? [
          {
            ...tally,
            passed_in_release: undefined,
            extra: undefined,
            baseline: asBaseline(baseline),
            candidate: asCandidate(tally.candidate),
          },
        ]
      : [];
  });

  const evidence = readEvidence({ plan, tallies, records: [], at: plan.created_at });
  const { metrics, paired, graders, slices } = compareRoles(evidence, new Map(), { seed: plan.seed, stoppedEarly });
  const cases = Array.from(
    caseResults({ ...evidence, waiting: [] }),
    ({ id, flip, baseline, candidate, critical, slices }) => ({ id, flip, baseline, candidate, critical, slices }),
  );
  // They need the history of releases, which belongs to a decision.
  const { returned_regressions: _, ...compared } = metrics;
  return { metrics: compared, paired, graders, slices, cases };
}
