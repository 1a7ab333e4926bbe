import { scopeFields } from '../../common/where';
import { requirementsFor } from '../../gate/people';
import type { Evaluation, Waiting } from '../../gate/types';
import { createMask } from '../../privacy/mask';
import { maskSuiteChange } from '../../report/suite-changes';
import type { Person } from '../../review/records';
import type { StoredRun } from '../../store/runs';
import type { Db } from '../../store/store';
import { caseOf, currentResults } from '../results';
import { isSame } from '../views/discretion';
import type { Workspace } from '../workspace';

export interface Outlook
  extends Pick<Evaluation, 'run' | 'decision' | 'reasons' | 'waiting' | 'suite_changes' | 'review_deadline'> {
  /** Why no sealed decision says so yet. */
  stale: string | null;
}

/** What the gate says of a run now, and what it waits for. Masked, but for the ids and names to answer by. */
export async function outlook(workspace: Workspace, id: string): Promise<Outlook> {
  const { run } = await workspace.run(id);
  const { evaluation, standing } = await currentResults(workspace, run);
  const { decision, reasons, waiting, review_deadline } = evaluation;
  const mask = createMask(run.plan.suite.patterns);
  const masked = <Notice extends { message: string }>(notice: Notice) => ({ ...notice, message: mask(notice.message) });
  return {
    run: run.id,
    decision,
    stale: standing.stale,
    reasons: reasons.map(masked),
    waiting: waiting.map(masked),
    suite_changes: evaluation.suite_changes.map((change) => maskSuiteChange(change, mask)),
    review_deadline,
  };
}

async function isFor(db: Db, run: StoredRun, me: Person, { case: id, answered, names }: Waiting): Promise<boolean> {
  if (answered.some((name) => isSame(name, me))) return false;
  if (names === null || names.some((name) => isSame(name, me))) return true;
  // Beside the named people, another entry may still want anyone.
  const { gate } = run.plan.suite;
  if (gate.reviewers.every((entry) => entry.names)) return false;
  const requirements = requirementsFor(gate, scopeFields((await caseOf(db, run, id)).case));
  return requirements.some((one) => one.names === null && one.count > answered.length);
}

/** Those of `waiting` that this person's answer would count for. */
export async function waitingFor(db: Db, run: StoredRun, me: Person, waiting: Waiting[]): Promise<Waiting[]> {
  const own: Waiting[] = [];
  for (const item of waiting) if (await isFor(db, run, me, item)) own.push(item);
  return own;
}
