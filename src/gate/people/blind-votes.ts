import { scopeFields } from '../../common/where';
import type { PlannedCase } from '../../model/plan';
import { type Hashed, recordsOf } from '../../model/records';
import { answersInForce, quorumOf, requirementsFor, withdrawalsIn } from '../../review/quorum';
import type { GatedPlan, Waiting } from '../types';

interface Vote {
  grader: string;
  output_hash: string | null;
}

/**
 * Who has voted, while a blind vote on one output is open; `null` when there is none. A vote on a judge's verdict is
 * open from its first label, although the gate may not wait for a second. `records` are those about the case.
 */
export function blindVoters(plan: GatedPlan, planned: PlannedCase, vote: Vote, records: Hashed[], waiting: Waiting[]) {
  const requirements = requirementsFor(plan.suite.gate, scopeFields(planned.case));
  if (!requirements.some(({ blind }) => blind)) return null;
  const isMeant = (one: Vote) => one.grader === vote.grader && one.output_hash === vote.output_hash;
  const version = plan.graders[vote.grader]?.version;
  const labels = recordsOf(records, 'label').filter(
    (label) => isMeant(label) && label.content === planned.content && label.grader_version === version,
  );
  const names = answersInForce(labels, withdrawalsIn(records)).map(({ by }) => by.name);
  const isAsked = waiting.some((one) => one.kind === 'verdict' && one.case === planned.case.id && isMeant(one));
  const isShort = labels.length > 0 && (names.length < 2 || quorumOf(requirements, names).needed > 0);
  return isAsked || isShort ? names : null;
}
