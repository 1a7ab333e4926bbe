import { canonicalJson } from '../common/json';
import { assess } from './assess';
import { readClock } from './clock';
import { figuresOf, workOutFigures } from './figures';
import { judgeResults } from './judges';
import { about, assessmentReasons, cutShort, decisionOf, judgeNotices, ranked, unreadComments } from './reasons';
import { calibrationBacklog, caseResults, countFailures } from './results';
import type { CaseResult, Evaluation, GateInput, Reason } from './types';
import { findWarnings } from './warnings';

/**
 * What the gate says of a run's evidence at one time. The same input gives the same result on any machine.
 * `earlier` is an evaluation of the same evidence but for reviews. It only saves working out the figures again.
 */
export function decide(input: GateInput, earlier?: Evaluation): { evaluation: Evaluation; results: CaseResult[] } {
  const { plan, records } = input;
  const assessment = assess(input);
  const { rows, waiting, waivers, quarantines } = assessment;
  const cut = cutShort(input, assessment);
  const clock = readClock(input, assessment);
  const reporting = { seed: plan.seed, stoppedEarly: cut?.reason === 'fail_fast' };
  const judges = judgeResults(assessment, records, reporting);

  const { require_calibration } = plan.suite.gate;
  const uncalibrated = judgeNotices(judges, 'uncalibrated').map((message) => ({
    code: 'uncalibrated' as const,
    message,
  }));
  const reasons = ranked([
    ...assessmentReasons(assessment),
    ...unreadComments(input),
    ...(cut ? [{ code: cut.reason === 'cancelled' ? 'cancelled' : 'cut_short', message: cut.message } as const] : []),
    ...judgeNotices(judges, 'failed').map((message): Reason => ({ code: 'calibration_failed', message })),
    ...(require_calibration ? uncalibrated : []),
    ...about('review_overdue', clock.overdue, (cases) => `Nobody dealt with ${cases} by ${clock.deadline}.`),
  ]);
  const blocking = reasons.filter((reason) => decisionOf(reason) === 'blocked').flatMap(({ cases = [] }) => cases);

  const results = caseResults(assessment);
  // A quarantine that lapses puts its errors back into the bounds.
  const stillHolds = earlier && canonicalJson(earlier.quarantines) === canonicalJson(quarantines);
  const figures = stillHolds ? figuresOf(earlier) : workOutFigures(assessment, judges, reporting);
  const evaluation: Evaluation = {
    format: 1,
    run: plan.run,
    decision: decisionOf(reasons[0]),
    dataset: plan.dataset,
    reasons,
    warnings: [...findWarnings(input, assessment, figures, results), ...(require_calibration ? [] : uncalibrated)],
    rules: assessment.rules.map(({ result }) => (reporting.stoppedEarly ? { ...result, interval: null } : result)),
    waiting,
    blocking_cases: [...new Set(blocking)],
    cut_short: cut,
    review_deadline: clock.deadline,
    changes_at: clock.changesAt,
    ...figures,
    waivers,
    quarantines,
    failures: countFailures(results),
    calibration_backlog: calibrationBacklog(rows),
  };
  return { evaluation, results };
}
