import { InputError } from '../../common/errors';
import { oneLine } from '../../common/printable';
import { isOnSuite, objects } from '../../integrations/ci/comment-answers';
import { stated } from '../../review/fields';
import { findCase } from '../../store/cases';
import { insertRecords, readRecords } from '../../store/records';
import type { StoredRun } from '../../store/runs';
import type { Db } from '../../store/store';
import { entryFor, readWorkState } from '../../store/work';
import { label } from '../people/label';
import { review } from '../people/review';
import { reviewSuiteChanges } from '../people/suite-review';
import type { Workspace } from '../workspace';
import { type PostedAnswer, sayRefused } from './comments';

const TOO_OLD = "It is older than the run's samples. Read them, and answer again.";

/** An objection holds for those of its cases that the run has. Anything else needs them all, and must have seen them. */
async function casesOf(db: Db, run: StoredRun, { comment, said }: PostedAnswer): Promise<string[]> {
  if (objects(said)) {
    const found = await Promise.all(said.cases.map((id) => findCase(db, run, id)));
    return found.some(Boolean) ? said.cases.filter((_, at) => found[at]) : said.cases;
  }
  const sampledAt = (await readRecords(db, { run }, ['work_ended'])).at(-1)?.at ?? run.plan.created_at;
  // A forge gives whole seconds.
  if (Date.parse(comment.at) + 1000 > Date.parse(sampledAt)) return said.cases;
  throw new InputError(TOO_OLD);
}

/** Records an answer on a run that is sampled, and leaves deciding to the caller. */
export async function recordAnswer(workspace: Workspace, run: StoredRun, answer: PostedAnswer): Promise<void> {
  const { comment, said, source } = answer;
  try {
    const cases = await casesOf((await workspace.store()).db, run, answer);
    const common = { by: stated(comment.author.name), cases, note: `${said.note} ${source}`, wait: false };
    if (!('answer' in said)) await label(workspace, run.id, { ...said, ...common });
    else await (isOnSuite(said) ? reviewSuiteChanges : review)(workspace, run.id, { ...said, ...common });
    workspace.say(oneLine(`Took the answer of ${comment.author.name} ${source}.`));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    sayRefused(workspace, answer, error.message);
  }
}

/**
 * Records each answer on the run that it names, from where the gate carries it over. Gives the runs that someone
 * objects to, and the objections whose run is lost or unfinished: the job's own run takes those, once it is sampled.
 */
export async function recordAnswers(workspace: Workspace, answers: PostedAnswer[]) {
  const { db } = await workspace.store();
  const objectedTo = new Map<string, StoredRun>();
  const left: PostedAnswer[] = [];
  for (const answer of answers) {
    const { run, said, samePins, recorded } = answer;
    const state = run && (await readWorkState(db, run));
    if (run && !state?.open && !state?.cancelled) {
      if (!recorded) await recordAnswer(workspace, run, answer);
      if (objects(said)) objectedTo.set(run.id, run);
    } else if (!recorded && samePins) {
      if (objects(said)) left.push(answer);
      else sayRefused(workspace, answer, TOO_OLD);
    }
  }
  return { objectedTo: [...objectedTo.values()], left };
}

/** While the comments are on record as unread, the gate gives no pass. */
export async function markComments(workspace: Workspace, run: StoredRun, { read }: { read: boolean }): Promise<void> {
  await (await workspace.store()).exclusive(async (tx) => {
    const last = (await readRecords(tx, { run }, ['comments'])).at(-1);
    if ((last?.read ?? true) === read) return;
    await insertRecords(tx, run.number, [{ kind: 'comments', ...entryFor(run, workspace.clock()), read }]);
  });
}
