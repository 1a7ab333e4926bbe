import { scopeFields } from '../../common/where';
import { underBlindVote } from '../../decisions/blind-guard';
import type { Evaluation, Waiting } from '../../gate/types';
import type { Person } from '../../model/records';
import { createMask } from '../../privacy/mask';
import { withholdWhy } from '../../report/blind-votes';
import { conclusionOf } from '../../report/conclusion';
import { maskSuiteChange } from '../../report/suite-changes';
import { requirementsFor } from '../../review/quorum';
import { readGateRecords } from '../../store/records';
import type { StoredRun } from '../../store/runs';
import type { Db } from '../../store/store';
import { caseOf, currentResults } from '../runs/results';
import { isSame } from '../views/visibility';
import type { Workspace } from '../workspace';

export interface Outlook
  extends Pick<
    Evaluation,
    'run' | 'decision' | 'dataset' | 'reasons' | 'waiting' | 'suite_changes' | 'review_deadline'
  > {
  may_ship: boolean;
  /** The last sealed decision. */
  seal: { number: number; hash: string } | null;
  /** Why no sealed decision says so yet. */
  stale: string | null;
}

/** What the gate says of a run now, and what it waits for. Masked, but for the ids and names to answer by. */
export async function outlook(workspace: Workspace, id: string): Promise<Outlook> {
  const { store, run } = await workspace.run(id);
  const { evaluation, sealStatus } = await currentResults(workspace, run);
  const { decision, dataset, reasons, waiting, review_deadline } = evaluation;
  const { head, stale } = sealStatus;
  const withheld = await underBlindVote(store.db, run, null, {
    records: await readGateRecords(store.db, run),
    waiting,
  });
  const mask = createMask(run.plan.suite.patterns);
  const masked = <Notice extends { message: string }>(notice: Notice) => ({ ...notice, message: mask(notice.message) });
  return {
    run: run.id,
    decision,
    may_ship: conclusionOf({ decision, stale, dataset }).may_ship,
    seal: head ? { number: head.number, hash: head.hash } : null,
    stale,
    dataset,
    reasons: reasons.map(masked),
    waiting: waiting.map((item) => masked(withholdWhy(item, withheld))),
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
