import type { CaseResult } from '../gate/types';
import type { Role } from '../model/role';
import type { Outcome } from '../model/verdict';
import { WITHHELD_REASON } from './blind-votes';
import type { CaseEvidence, SampleEvidence } from './case-evidence';
import { spaced } from './figures';
import type { ReportModel } from './model';

export type NotableKind = 'blocking' | 'regressed' | 'failed' | 'error';

export interface Notable {
  kind: NotableKind;
  result: CaseResult;
}

/** The cases that a reader should see first. Each list holds at most `most`, and `total` counts them all. */
export async function notableCases({ head, cases }: ReportModel, most: number) {
  const blocking = new Set(head.blocking_cases);
  const lists: Record<NotableKind | 'critical' | 'fixed', CaseResult[]> = {
    critical: [],
    blocking: [],
    regressed: [],
    error: [],
    failed: [],
    fixed: [],
  };
  let total = 0;
  function listFor({ id, flip, critical, baseline, candidate, review }: CaseResult): keyof typeof lists | undefined {
    if (blocking.has(id)) return critical ? 'critical' : 'blocking';
    if (flip) return flip;
    if (candidate.errored > 0 || (baseline?.errored ?? 0) > 0) return 'error';
    return candidate.outcome === 'fail' && (baseline?.outcome !== 'fail' || review === 'needs_reading')
      ? 'failed'
      : undefined;
  }
  for await (const result of cases()) {
    const name = listFor(result);
    if (name === undefined) continue;
    if (name !== 'fixed') total++;
    if (lists[name].length < most) lists[name].push(result);
  }
  const of = (kind: NotableKind, results: CaseResult[]) => results.map((result): Notable => ({ kind, result }));
  const first = [
    ...of('blocking', [...lists.critical, ...lists.blocking]),
    ...(['regressed', 'error', 'failed'] as const).flatMap((kind) => of(kind, lists[kind])),
  ];
  return { first: first.slice(0, most), total, fixed: lists.fixed };
}

/** What went wrong in a case: the candidate's first failing verdict that stands, or else the first error. */
export function whatWentWrong({ candidate, review }: CaseResult, { samples }: CaseEvidence): string {
  const candidates = samples.filter(({ role }) => role === 'candidate');
  const failed = candidates
    .flatMap(({ verdicts }) => verdicts)
    .find(({ grader, verdict }) => verdict === 'fail' && candidate.failed_graders.includes(grader));
  if (failed) return `${failed.grader}: ${failed.reason}`;
  const withheld = candidates.flatMap(({ verdicts }) => verdicts).find(({ reason }) => reason === WITHHELD_REASON);
  if (withheld) return `${withheld.grader}: ${withheld.reason}`;
  if (candidate.failed_graders.length > 0)
    return `${candidate.failed_graders.join(', ')}: failed by a person's verdict`;
  for (const { role, error, verdicts } of [...candidates, ...samples]) {
    if (error) return `${role} ${error.kind}: ${error.message}`;
    const errored = verdicts.find(({ verdict }) => verdict === 'error');
    if (errored) return `${role} grader ${errored.grader}: ${errored.reason}`;
  }
  if (review === 'rejected') return 'a reviewer rejected it';
  return candidate.outcome === 'pass' ? 'it passes, and counts toward a rule that fired' : 'it has no verdict yet';
}

/** What sets a case apart, in a word or two each. */
export function tagsOf({ critical, returned, waived, quarantined, review, stage, cause }: CaseResult): string[] {
  const tags = [
    critical && 'critical',
    returned && 'returned',
    waived && 'waived',
    quarantined && 'quarantined',
    review !== 'needs_reading' && !waived && review,
    stage && `stage ${stage}`,
    cause && `cause ${spaced(cause)}`,
  ];
  return tags.filter((tag): tag is string => Boolean(tag));
}

/** The one of a role's repeats that says most: a failure before an error, and an error before a pass. */
export function tellingSample<Sample extends Pick<SampleEvidence, 'role' | 'error' | 'verdicts'>>(
  { samples }: { samples: Sample[] },
  role: Role,
): Sample | undefined {
  const own = samples.filter((sample) => sample.role === role);
  const having = (outcome: Outcome) => own.find(({ verdicts }) => verdicts.some(({ verdict }) => verdict === outcome));
  return having('fail') ?? own.find(({ error }) => error) ?? having('error') ?? own[0];
}
