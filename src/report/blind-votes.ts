import type { SampleFacts } from '../compare/tally/types';
import type { RoleResult } from '../compare/types';
import type { Withheld } from '../decisions/blind-guard';
import type { CaseResult, Waiting } from '../gate/types';
import type { Verdict } from '../model/verdict';
import type { CaseEvidence, SampleEvidence } from './case-evidence';

export type { Withheld };

export const WITHHELD_REASON = 'withheld while a blind vote is open';

/** Also one that is left to a person, since the output addresses the judge. */
export const tellsJudge = ({ by, judge_calls }: Verdict) =>
  by === 'judge' || (by === 'human' && judge_calls !== undefined);

export function withholdVerdicts(evidence: CaseEvidence, withheld: Withheld): CaseEvidence {
  const graders = withheld.get(evidence.case.id);
  if (!graders) return evidence;
  const verdict = (one: Verdict): Verdict =>
    tellsJudge(one) && graders.includes(one.grader)
      ? { grader: one.grader, verdict: 'pending', by: 'human', reason: WITHHELD_REASON }
      : one;
  // A judge's spans tell its verdict too.
  const sample = (one: SampleEvidence) => ({ ...one, verdicts: one.verdicts.map(verdict), spans: [] });
  return {
    ...evidence,
    samples: evidence.samples.map(sample),
    superseded: evidence.superseded.map(sample),
    extra: evidence.extra.map(sample),
  };
}

export const pendingResult = (role: RoleResult, graders: string[]): RoleResult => ({
  ...role,
  ...{ outcome: 'pending', passed: 0, graded: 0, errored: 0, pending: role.planned },
  scores: undefined,
  failed_graders: role.failed_graders.filter((grader) => !graders.includes(grader)),
});

/** A case's outcome follows from its judge's verdict, and from a first voter's doubt of it. So it reads as pending. */
export function withholdOutcome<Result extends CaseResult>(result: Result, withheld: Withheld): Result {
  const graders = withheld.get(result.id);
  if (!graders) return result;
  const pending = (role: RoleResult) => pendingResult(role, graders);
  const roles = { baseline: result.baseline && pending(result.baseline), candidate: pending(result.candidate) };
  return { ...result, ...roles, flip: null, confirmation: null, pairs: undefined, returned: false, stage: null };
}

/** For figures that no decision rests on: they can leave a withheld verdict out, as one that is still to come. */
export function withholdFacts(samples: SampleFacts[], graders: string[] | undefined): SampleFacts[] {
  if (!graders) return samples;
  return samples.map((sample) => ({
    ...sample,
    verdicts: sample.verdicts.map((one) =>
      one.by === 'judge' && graders.includes(one.grader)
        ? { grader: one.grader, verdict: 'pending', by: 'human' }
        : one,
    ),
  }));
}

/** Why a case must be read says what its judge found. */
export function withholdWhy(item: Waiting, withheld: Withheld): Waiting {
  return item.kind === 'reading' && withheld.has(item.case)
    ? { ...item, why: [], message: `A person must read it. Why is ${WITHHELD_REASON}.` }
    : item;
}
