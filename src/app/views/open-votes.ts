import { casesUnderBlindVote, type OpenVote, openVotes } from '../../decisions/blind-guard';
import type { Person } from '../../model/records';
import type { StoredRun } from '../../store/runs';
import { waitingFor } from '../people/waiting';
import type { Workspace } from '../workspace';
import { openSets } from './open-sets';
import { snapshotOf } from './snapshot';

/**
 * The cases of a suite on which this person could still vote blind against a judge: in an open labelling set, in a run
 * that waits, in the suite's last run, or in `also`. What holds labels beyond one run is withheld by this.
 */
export async function casesUnderVote(workspace: Workspace, suite: string, me: Person, also: StoredRun[] = []) {
  const { db } = await workspace.store();
  const inSets = (await openSets(db, suite, me)).flatMap(({ cases }) => cases);
  const ofSuite = also.filter(({ plan }) => plan.suite.name === suite);
  return new Set([...inSets, ...(await casesUnderBlindVote(db, suite, me, ofSuite))]);
}

/** Whether the run waits for people, with a blind verdict that another has given and this person has not. `null` is anyone. */
export async function owesBlindVote(workspace: Workspace, run: StoredRun, me: Person | null): Promise<boolean> {
  if (!run.plan.suite.gate.reviewers.some(({ blind }) => blind)) return false;
  const { db } = await workspace.store();
  const { waiting, decision } = (await snapshotOf(workspace, run)).evaluation;
  // The gate need not wait for a vote that a label began. Once the run is decided, its proof is not held back for one.
  const isBegun = (vote: OpenVote) => vote.run === run.id && vote.voters.length > 0;
  if (decision === 'awaiting_review' && (await openVotes(db, run, me)).some(isBegun)) return true;
  const begun = waiting.filter((item) => item.kind === 'verdict' && item.blind && item.answered.length > 0);
  return (me ? await waitingFor(db, run, me, begun) : begun).length > 0;
}
