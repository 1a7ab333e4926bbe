import { oneLine } from '../../common/printable';
import { answersIn, type CommentAnswer, objects, runsNamedIn } from '../../integrations/ci/comment-answers';
import { openForge } from '../../integrations/ci/publish';
import { hasPinnedContentOf } from '../../integrations/ci/run-id';
import type { Comment, Forge } from '../../integrations/ci/types';
import { DeliveryError } from '../../integrations/notify/http';
import type { CiOrigin } from '../../model/ci-job';
import { readRecords } from '../../store/records';
import { findRun, type StoredRun } from '../../store/runs';
import type { Plan } from '../../suite/plan';
import { isRunId, type Workspace } from '../workspace';

const EARLIER_COMMITS = 10;

/** One line of a comment, by someone who may give that answer. */
export interface PostedAnswer {
  comment: Comment;
  said: CommentAnswer;
  /** Ends the note of the records that are made of it. */
  source: string;
  /** The run that it names, unless that is lost. */
  run: StoredRun | undefined;
  /** Whether that run has this job's suite, cases and pinned files. */
  samePins: boolean;
  recorded: boolean;
}

export function sayRefused(workspace: Workspace, { comment, source }: PostedAnswer, why: string): void {
  workspace.say(oneLine(`The answer of ${comment.author.name} ${source} does not count. ${why}`));
}

/** A pull request keeps its comments over its commits. Without one, they stay behind on each commit. */
function placesOf(origin: CiOrigin, earlier: StoredRun[]): CiOrigin[] {
  if (origin.pull_request) return [origin];
  const commits = earlier.flatMap(({ plan: { ci } }) => (ci && !ci.pull_request ? ci.commit : []));
  const newest = [...new Set([origin.commit, ...commits])].slice(0, 1 + EARLIER_COMMITS);
  return newest.reverse().map((commit) => ({ ...origin, commit }));
}

async function refusalOf({ comment, said, run }: PostedAnswer, forge: Forge, earlier: StoredRun[]) {
  const { author, at, updated_at } = comment;
  if (author.bot || !(await forge.mayPush(author))) return 'Only people who may push can answer.';
  if (objects(said)) return undefined;
  // Whoever may push may also edit other people's comments.
  if (Date.parse(updated_at) - Date.parse(at) > 1000) return 'The comment was edited. Answer in a new one.';
  // The change may be that of an earlier commit, which the run is of or has its samples from.
  const source = earlier.find(({ id }) => id === run?.plan.regrades[0]) ?? run;
  const ofSource = source?.plan.ci && !source.plan.ci.pull_request ? await openForge(source.plan.ci).authors() : [];
  const isAuthor = [...(await forge.authors()), ...ofSource].includes(author.id);
  return isAuthor ? "A pull request's author cannot accept its results or pass them." : undefined;
}

async function readAnswers(workspace: Workspace, plan: Plan, earlier: StoredRun[]): Promise<PostedAnswer[]> {
  const { db } = await workspace.store();
  const given = await readRecords(db, { suite: plan.suite.name }, ['review', 'label', 'suite_review']);
  const forges = placesOf(plan.ci as CiOrigin, earlier).map(openForge);
  const answers: PostedAnswer[] = [];

  for (const forge of forges) {
    for await (const comment of forge.comments()) {
      for (const id of runsNamedIn(comment)) {
        const stored = isRunId(id) ? await findRun(db, id) : undefined;
        const run = stored?.plan.suite.name === plan.suite.name && !stored.origin ? stored : undefined;
        const samePins = hasPinnedContentOf(plan, id);
        for (const said of run || samePins ? answersIn(comment, id) : []) {
          const source = `(comment ${comment.id}, line ${said.line})`;
          const recorded = given.some(({ note }) => note?.endsWith(source));
          const answer = { comment, said, source, run, samePins, recorded };
          const refusal = recorded ? undefined : await refusalOf(answer, forge, earlier);
          if (refusal) sayRefused(workspace, answer, refusal);
          else answers.push(answer);
        }
      }
    }
  }
  return answers.sort((a, b) => Date.parse(a.comment.at) - Date.parse(b.comment.at));
}

/** The answers in comments that bear on this plan, oldest first. `undefined`: the forge did not tell. */
export function readPostedAnswers(workspace: Workspace, plan: Plan, earlier: StoredRun[]) {
  return readAnswers(workspace, plan, earlier).catch((error) => {
    if (!(error instanceof DeliveryError)) throw error;
    workspace.say(`The answers in comments cannot be read. ${error.message}`);
    return undefined;
  });
}
