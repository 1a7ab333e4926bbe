import { InputError } from '../../common/errors';
import type { Review } from '../../model/records';
import { readCause } from '../../review/causes';
import { readNote } from '../../review/fields';
import type { Workspace } from '../workspace';
import { type Answered, type AnswerOptions, casesToAnswer, commitAnswers } from './answers';

export interface ReviewOptions extends AnswerOptions, Pick<Review, 'answer' | 'cause' | 'note'> {
  cases: string[];
  /** The `subject` of the one case as the person saw it. If a retry has changed it since, the review is refused. */
  seen?: string;
}

/** Accepts or rejects cases, as they stand in this run. */
export async function review(workspace: Workspace, id: string, options: ReviewOptions): Promise<Answered> {
  const { run, person, found } = await casesToAnswer(workspace, id, options);
  const { answer, seen } = options;
  const said = { by: person, answer, cause: readCause(options.cause, run.plan.graders), note: readNote(options.note) };
  const reviews = found.map(({ about, result: { subject } }): Review => {
    if (seen === undefined || seen === subject) return { kind: 'review', ...about, subject, ...said };
    throw new InputError(`Case ${JSON.stringify(about.case_id)} has new samples since it was shown. Read it again.`);
  });
  return commitAnswers(workspace, run, reviews, options);
}
