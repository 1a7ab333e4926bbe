import { InputError } from '../../common/errors';
import { underBlindVote } from '../../decisions/blind-guard';
import { groupFailures, groupsNamed, idsIn } from '../../report/failures/groups';
import { tryResults } from '../../report/try/results';
import { isGated, type StoredExperiment } from '../../store/runs';
import { selectCases } from '../people/selection';
import type { Workspace } from '../workspace';

/** The cases in these groups of failures of a gated run or a try. */
export async function casesInGroups(
  workspace: Workspace,
  run: StoredExperiment,
  groups: string[],
): Promise<Set<string>> {
  if (isGated(run)) return idsIn((await selectCases(workspace, run, { groups }, null)).chosenGroups ?? []);
  const [{ db }, tried] = [await workspace.store(), await workspace.tried(run.id)];
  if (!tried)
    throw new InputError(`${run.id} is a ranking, which has no groups of failures. Name a run with --failed-in.`);
  const withheld = await underBlindVote(db, tried);
  return idsIn(groupsNamed(await groupFailures(db, tried, await tryResults(db, tried), withheld), groups, run.id));
}
