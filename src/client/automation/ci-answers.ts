import { answersIn, type CommentAnswer } from '../../ci/comment-answers';
import { openForge } from '../../ci/publish';
import type { CiOrigin, Comment } from '../../ci/types';
import { InputError, ServiceError } from '../../common/errors';
import { oneLine } from '../../common/printable';
import { DeliveryError } from '../../notify/http';
import { stated } from '../../review/fields';
import { readRecords } from '../../store/records';
import type { StoredRun } from '../../store/runs';
import { label } from '../people/label';
import { review } from '../people/review';
import type { Workspace } from '../workspace';

function record(workspace: Workspace, run: StoredRun, { author }: Comment, said: CommentAnswer, source: string) {
  const by = stated(author.name);
  const common = { by, note: `${said.note} ${source}`, wait: false };
  return 'answer' in said
    ? review(workspace, run.id, { ...said, ...common })
    : label(workspace, run.id, { ...said, ...common });
}

async function takeAnswers(workspace: Workspace, run: StoredRun, origin: CiOrigin): Promise<boolean> {
  const { db } = await workspace.store();
  const given = await readRecords(db, { run }, ['review', 'label']);
  const sampledAt = (await readRecords(db, { run }, ['work_ended'])).at(-1)?.at ?? run.plan.created_at;
  const forge = openForge(origin);
  let tookAny = false;

  for await (const comment of forge.comments()) {
    const { id, author, at } = comment;
    for (const said of answersIn(comment, run.id)) {
      const source = `(comment ${id}, line ${said.line})`;
      if (given.some(({ note }) => note?.endsWith(source))) continue;
      try {
        if (author.bot || !(await forge.mayPush(author))) throw new InputError('Only people who may push can answer.');
        // A forge gives whole seconds. A rejection needs no such care, since it can let nothing through.
        const rejects = 'answer' in said && said.answer === 'reject';
        if (!rejects && Date.parse(at) + 1000 <= Date.parse(sampledAt)) {
          throw new InputError("It is older than the run's samples. Read them, and answer again.");
        }
        await record(workspace, run, comment, said, source);
        tookAny = true;
        workspace.say(oneLine(`Took the answer of ${author.name} ${source}.`));
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        workspace.say(oneLine(`The answer of ${author.name} ${source} does not count. ${error.message}`));
      }
    }
  }
  return tookAny;
}

/**
 * Without a team's store, comments are how people's answers reach the job's state folder. Gives whether it took any.
 * A run that `isNew` has answers only if its state was lost, so it goes on without a forge that refuses.
 */
export function takeCommentAnswers(
  workspace: Workspace,
  run: StoredRun,
  origin: CiOrigin,
  isNew = false,
): Promise<boolean> {
  return takeAnswers(workspace, run, origin).catch((error) => {
    if (!(error instanceof DeliveryError)) throw error;
    const message = `The answers in comments cannot be read. ${error.message}`;
    // One of them could be a rejection.
    if (!isNew) throw new ServiceError(message);
    workspace.say(message);
    return false;
  });
}
