import { hashContent } from '../../cases/version';
import { type Hashed, recordsOf } from '../../model/records';
import type { Loosening, Since, SuiteChange } from '../../model/suite-change';
import type { Quorum } from '../../review/quorum';
import { answersInForce, quorumOf, requirementsOfAll } from '../../review/quorum';
import type { Evidence } from '../evidence';
import { servedJudgeModels, swappedCalibration } from '../judges';
import type { GatedPlan, GateInput } from '../types';
import { holds } from './exemptions';
import { type ListedExemption, listedExemptions, newExemptions } from './listed-exemptions';

export interface SuiteChangeResult extends Omit<SuiteChange, 'reviewers'>, Quorum {
  state: 'waiting' | 'accepted' | 'rejected';
  rejected_by: string[];
}

const asChange = (plan: GatedPlan, loosening: Loosening, since: Since): SuiteChange => ({
  id: changeId(loosening),
  ...loosening,
  since,
  reviewers: requirementsOfAll(plan.suite.gate),
});

/** Which model serves a judge is known only once it has answered. */
function swappedJudges({ plan, rows }: Evidence, records: Hashed[]): SuiteChange[] {
  return Object.entries(plan.graders).flatMap(([name, { judge }]) => {
    const served = judge ? servedJudgeModels(rows, name) : undefined;
    const calibration =
      judge && served && swappedCalibration(recordsOf(records, 'calibration'), name, judge.fingerprint, served);
    if (!calibration) return [];
    const settings = (fingerprint: string) =>
      calibration.fingerprint !== judge.fingerprint && { settings: fingerprint.slice(0, 12) };
    const before = { served_by: calibration.served_models, ...settings(calibration.fingerprint) };
    const after = { served_by: served, ...settings(judge.fingerprint) };
    return [asChange(plan, { subject: 'judge', name, before, after }, { kind: 'calibration', id: calibration.hash })];
  });
}

/** `docket run --id` brings entries into a run that its plan did not have. */
function laterExemptions({ plan, waivers, quarantines }: Evidence, records: Hashed[]): SuiteChange[] {
  const inForce = new Set([...waivers, ...quarantines].filter(holds).map(({ record }) => record));
  const listed = records.flatMap((record): ListedExemption[] => {
    if (!('owner' in record) || record.owner.identity !== 'suite' || !inForce.has(record.hash)) return [];
    const { suite: _suite, run: _run, at: _at, hash: _hash, content: _content, owner, ...terms } = record;
    return [{ ...terms, owner: owner.name }];
  });
  return newExemptions(listedExemptions(plan.suite), listed).map((one) =>
    asChange(plan, one, { kind: 'plan', id: plan.run }),
  );
}

/** Each change to the suite that could hide a loss, with what people have said of it in this run or an earlier one. */
export function reviewSuiteChanges({ plan, records }: GateInput, evidence: Evidence): SuiteChangeResult[] {
  if (plan.format === 1) return [];
  const changes = [
    ...swappedJudges(evidence, records),
    ...laterExemptions(evidence, records),
    ...(plan.suite_changes ?? []),
  ];
  const reviews = recordsOf(records, 'suite_review').map((review) => ({ ...review, changes: new Set(review.changes) }));
  return changes.map(({ reviewers, ...change }) => {
    const answers = answersInForce(
      reviews.filter((review) => review.changes.has(change.id)),
      new Map(),
    );
    const who = (given: 'accept' | 'reject') =>
      answers.filter(({ answer }) => answer === given).map(({ by }) => by.name);
    const [quorum, rejected_by] = [quorumOf(reviewers, who('accept')), who('reject')];
    const state = rejected_by.length > 0 ? 'rejected' : quorum.needed > 0 ? 'waiting' : 'accepted';
    return { ...change, state, ...quorum, rejected_by };
  });
}

export const changeId = ({ subject, name, before, after }: Loosening) => hashContent([subject, name, before, after]);
