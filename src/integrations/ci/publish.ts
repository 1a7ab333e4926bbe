import { fingerprint } from '../../common/hash';
import { shortened } from '../../common/words';
import type { SealStatus } from '../../decisions/seal-status';
import { shortSeal } from '../../gate/seal/short-seal';
import type { Decision } from '../../gate/types';
import type { CiOrigin } from '../../model/ci-job';
import { reportModel } from '../../report/model';
import { readResults } from '../../store/results';
import type { StoredRun } from '../../store/runs';
import type { Db } from '../../store/store';
import type { Plan } from '../../suite/plan';
import { headline, linkTo, passRates } from '../notify/words';
import { checkName } from './check';
import { openGitHub } from './github';
import { openGitLab } from './gitlab';
import { summaryOf } from './summary';
import type { CommitStatus, Forge } from './types';

const LONGEST_DESCRIPTION = 140;

const STATES: Record<Decision, CommitStatus['state']> = {
  pass: 'success',
  blocked: 'failure',
  awaiting_review: 'pending',
  inconclusive: 'error',
};

export const openForge = (origin: CiOrigin): Forge => (origin.forge === 'github' ? openGitHub : openGitLab)(origin);

/** Green only for a sealed pass that still stands. */
export function statusOf(plan: Plan, { head, stale }: SealStatus): CommitStatus {
  const description =
    stale === null
      ? `${headline(plan, head)}. Seal ${shortSeal(head.hash)}. Run ${plan.run}. ${passRates(head.pass_rate)}`
      : `${head ? stale : 'Running.'} Run ${plan.run}`;
  return {
    name: checkName(plan),
    state: stale === null ? STATES[head.decision] : 'pending',
    description: shortened(description, LONGEST_DESCRIPTION),
    url: linkTo(plan.run) ?? plan.ci?.job_url ?? null,
  };
}

async function commentText(db: Db, run: StoredRun, sealStatus: SealStatus, { commit }: CiOrigin): Promise<string> {
  const results = sealStatus.stale === null && (await readResults(db, run, sealStatus.head.number));
  if (results) return summaryOf(run.plan, await reportModel(db, run, { ...results, sealStatus }));
  return `Docket run \`${run.id}\` of commit ${commit} is not decided. ${sealStatus.stale ?? ''}`;
}

async function writeComment(forge: Forge, check: string, text: string): Promise<void> {
  const marker = `<!-- docket ${fingerprint(check).slice(0, 16)} -->`;
  const isOwn = await forge.authorship();
  for await (const comment of forge.comments()) {
    // Anyone can write the marker, and could then edit what Docket seems to say.
    if (comment.body.startsWith(marker) && isOwn(comment)) return forge.writeComment(`${marker}\n${text}`, comment.id);
  }
  return forge.writeComment(`${marker}\n${text}`);
}

/** Sets a CI run's `status`, or writes its `comment`. */
export async function publish(db: Db, run: StoredRun, sealStatus: SealStatus, target: string): Promise<void> {
  const origin = run.plan.ci as CiOrigin;
  const forge = openForge(origin);
  if (target === 'status') return forge.setStatus(statusOf(run.plan, sealStatus));
  // The comment belongs to the pull request's newest commit.
  if ((await forge.headCommit()) !== origin.commit) return;
  await writeComment(forge, checkName(run.plan), await commentText(db, run, sealStatus, origin));
}
