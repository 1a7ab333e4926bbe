import { InputError } from '../../common/errors';
import type { SuiteReview } from '../../model/records';
import { readNote, readPerson } from '../../review/fields';
import { entryFor } from '../../store/work';
import { currentResults } from '../runs/results';
import type { Workspace } from '../workspace';
import { type Answered, type AnswerOptions, checkAnswerable, commitAnswers } from './answers';

export interface SuiteReviewOptions extends AnswerOptions, Pick<SuiteReview, 'note'> {
  answer: 'accept' | 'reject';
  /** The ids of the changes as the person saw them. If others have come since, the answer is refused. */
  seen?: string[];
}

/** Accepts or rejects the changes to a run's suite that could hide a loss. */
export async function reviewSuiteChanges(
  workspace: Workspace,
  id: string,
  options: SuiteReviewOptions,
): Promise<Answered> {
  const [by, note] = [readPerson(options.by), readNote(options.note)];
  const { store, run } = await workspace.run(id);
  await checkAnswerable(store.db, run);
  const all = (await currentResults(workspace, run)).evaluation.suite_changes;
  if (all.length === 0) throw new InputError(`The suite of run ${run.id} has no change that could hide a loss.`);
  const { answer, seen } = options;
  if (seen && all.some((change) => !seen.includes(change.id))) {
    throw new InputError('The suite has more changes than were shown. Read them again.');
  }
  // What was accepted in an earlier run stays so when a further change is rejected.
  const open = all.filter(({ state }) => state !== 'accepted');
  const changes = (open.length > 0 ? open : all).map((change) => change.id);
  const entry = entryFor(run, workspace.clock());
  return commitAnswers(workspace, run, [{ kind: 'suite_review', ...entry, by, answer, changes, note }], options);
}
