import { underBlindVote } from '../../decisions/blind-guard';
import { createMask } from '../../privacy/mask';
import { withholdVerdicts } from '../../report/blind-votes';
import { type CaseEvidence, readCaseEvidence } from '../../report/case-evidence';
import { type Ranking, readRanking } from '../../report/ranking/model';
import { caseOf } from '../runs/results';
import type { Workspace } from '../workspace';
import { rankingNamed } from './find';
import { checkRankedBy } from './plan';

/** A stored ranking as it stands. `by` orders it by another grader than it was made with. */
export async function ranking(workspace: Workspace, id: string, { by }: { by?: string } = {}): Promise<Ranking> {
  const { store, run } = await rankingNamed(workspace, id);
  checkRankedBy(run.plan, by);
  return readRanking(store.db, run, by ?? run.plan.ranked_by);
}

/** Each sample's `role` is the name of its system. */
export type RankedCase = CaseEvidence & { run: string };

/** What every system of a ranking answered to one case. */
export async function showRanked(
  workspace: Workspace,
  id: string,
  caseId: string,
  { unmask }: { unmask?: boolean } = {},
): Promise<RankedCase> {
  const { store, run } = await rankingNamed(workspace, id);
  const mask = unmask ? undefined : createMask(run.plan.suite.patterns);
  const evidence = await readCaseEvidence(store.db, run, await caseOf(store.db, run, caseId), mask);
  return { run: run.id, ...withholdVerdicts(evidence, await underBlindVote(store.db, run)) };
}
