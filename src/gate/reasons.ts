import { ROLES } from '../common/role';
import { recordsOf } from '../review/records';
import { sumOf } from '../stats/units';
import type { Assessment } from './assess';
import { AS_SEEN } from './gauge';
import { exceeds, numberOf } from './limits';
import { idsOf, isRejected, unfinishedIn } from './rows';
import type { Decision, Evaluation, GateInput, JudgeResult, Notice, Reason, ReasonCode, RuleResult } from './types';
import { valueIn } from './values';
import { allGraders, errorRate } from './verdict-gauges';
import { counted, figure, percent } from './words';

/** In order of importance. */
const DECIDES: Record<ReasonCode, Decision> = {
  rule_fired: 'blocked',
  rejected: 'blocked',
  cancelled: 'inconclusive',
  cut_short: 'inconclusive',
  comments_unread: 'inconclusive',
  error_rate: 'inconclusive',
  critical_error: 'inconclusive',
  rule_undecided: 'inconclusive',
  nothing_graded: 'inconclusive',
  calibration_failed: 'inconclusive',
  uncalibrated: 'inconclusive',
  review_overdue: 'inconclusive',
  verdict_pending: 'awaiting_review',
  needs_reading: 'awaiting_review',
  passed: 'pass',
};

const ORDER = Object.keys(DECIDES);

const PASSED: Reason = { code: 'passed', message: 'No blocking rule fired, and nothing waits for a person.' };

/** A notice about these cases, or none when there are none. */
export function about<Code extends string>(
  code: Code,
  cases: string[],
  say: (cases: string) => string,
): Notice<Code>[] {
  return cases.length > 0 ? [{ code, message: say(counted(cases.length, 'case')), cases }] : [];
}

export function cutShort({ plan, records }: GateInput, { rows }: Assessment): Evaluation['cut_short'] {
  const own = records.filter(({ run }) => run === plan.run);
  const [cancellation] = recordsOf(own, 'cancellation');
  if (cancellation) {
    return {
      reason: 'cancelled',
      message: `The run was cancelled${cancellation.by ? ` by ${cancellation.by.name}` : ''}.`,
    };
  }
  const unfinished = sumOf(rows, unfinishedIn);
  const absent = plan.dataset.cases - rows.length;
  if (unfinished === 0 && absent <= 0) return null;
  const halt = recordsOf(own, 'work_ended').at(-1)?.halt;
  const left = unfinished > 0 ? counted(unfinished, 'sample') : counted(absent, 'case');
  const message = `The run ${halt?.reason === 'fail_fast' ? 'stopped early' : 'was cut short'}, with ${left} unfinished.`;
  return { reason: halt?.reason ?? 'unfinished', message: halt ? `${message} ${halt.message}` : message };
}

export function unreadComments({ records }: GateInput): Reason[] {
  if (recordsOf(records, 'comments').at(-1)?.read ?? true) return [];
  const message = "The forge's comments have not been read, and one could be a rejection. Run the CI job again.";
  return [{ code: 'comments_unread', message }];
}

export function ruleNotices(rules: RuleResult[]): Notice<'rule_fired' | 'rule_undecided'>[] {
  return rules.flatMap(({ status, statement, value, baseline, why, waits, cases }) => {
    if (status !== 'fired' && (status !== 'undecided' || waits)) return [];
    const from = baseline === null ? '' : `, from ${figure(baseline)}`;
    const found = value === null ? '' : `: it is ${figure(value)}${from}`;
    const message =
      status === 'fired' ? `The rule "${statement}" fired${found}.` : `The rule "${statement}" is undecided: ${why}.`;
    return [
      { code: status === 'fired' ? 'rule_fired' : 'rule_undecided', message, ...(cases.length > 0 && { cases }) },
    ];
  });
}

function errorReasons({ plan, rows }: Assessment): Reason[] {
  const limit = numberOf(plan.suite.gate.max_error_rate);
  const gauge = errorRate(allGraders, true);
  const tooMany = ROLES.flatMap((role): Reason[] => {
    const { value, n } = valueIn(gauge, rows, role, AS_SEEN);
    if (value === null || !exceeds(value, limit)) return [];
    const errors = `${Math.round(value * n)} of the ${role}'s ${counted(n, 'sample')}`;
    const cases = idsOf(rows.filter((row) => gauge.part(row, role, AS_SEEN)?.sum));
    return [{ code: 'error_rate', message: `${errors} errored, which is more than ${percent(limit)}.`, cases }];
  });
  const critical = idsOf(rows.filter(({ critical, candidate }) => critical && candidate.withErrors > 0));
  const reasons = [
    ...tooMany,
    ...about('critical_error', critical, (cases) => `The candidate has an error on ${cases} marked critical.`),
  ];
  const nothing = rows.every(({ candidate: { all } }) => all.passed + all.failed + all.pending + all.unfinished === 0);
  return nothing
    ? [...reasons, { code: 'nothing_graded', message: 'No sample of the candidate was graded.' }]
    : reasons;
}

/** All that the rules, the errors and people hold against the run. */
export function assessmentReasons(assessment: Assessment): Reason[] {
  const { rules, rows, waiting } = assessment;
  const blocking = rules.map(({ result }) => result).filter(({ level }) => level === 'block');
  const rejected = rows.filter(isRejected);
  const rejecters = new Set(
    rejected.flatMap(({ reviews }) => reviews.filter(({ answer }) => answer === 'reject').map(({ by }) => by.name)),
  );
  const waitingFor = (kind: string) => [
    ...new Set(waiting.filter((item) => item.kind === kind).map((item) => item.case)),
  ];
  const waitedOn = blocking.filter(({ waits }) => waits).flatMap(({ cases }) => cases);
  const pending = waitingFor('verdict');
  return [
    ...ruleNotices(blocking),
    ...about('rejected', idsOf(rejected), (cases) => `${[...rejecters].join(' and ')} rejected ${cases}.`),
    ...errorReasons(assessment),
    ...about(
      'verdict_pending',
      pending.length > 0 ? pending : waitedOn,
      (cases) => `A person's verdict is pending on ${cases}.`,
    ),
    ...about('needs_reading', waitingFor('reading'), (cases) => `A named person must read ${cases}.`),
  ];
}

export function judgeNotices(judges: Map<string, JudgeResult>, status: 'failed' | 'uncalibrated') {
  const state = status === 'failed' ? 'failed its calibration' : 'is not calibrated against people';
  return [...judges]
    .filter(([, judge]) => judge.used && judge.status === status)
    .map(([name, { served_models, calibrated_on }]) => {
      const moved = calibrated_on
        ? ` It was served by ${served_models.join(', ')}, and was calibrated on ${calibrated_on.join(', ')}.`
        : '';
      return `The judge of ${name} ${state}.${moved}`;
    });
}

export const decisionOf = ({ code }: Reason): Decision => DECIDES[code];

/** Most important first, so the first one decides. */
export function ranked(reasons: Reason[]): [Reason, ...Reason[]] {
  const [first = PASSED, ...rest] = reasons.toSorted((a, b) => ORDER.indexOf(a.code) - ORDER.indexOf(b.code));
  return [first, ...rest];
}
