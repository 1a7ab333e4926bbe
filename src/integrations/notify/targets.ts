import { fingerprint } from '../../common/hash';
import type { SealStatus } from '../../decisions/seal-status';
import type { Decision } from '../../gate/types';
import { decisionChain } from '../../store/decisions';
import type { StoredRun } from '../../store/runs';
import type { Db } from '../../store/store';
import type { NoticeEvent, Webhook } from '../../suite/notify-schema';
import type { Plan } from '../../suite/plan';
import { checkName } from '../ci/check';

export interface Target {
  name: string;
  /** The same for all runs that write over each other there, such as two runs of one commit. */
  place: string;
  webhook?: Webhook;
}

export const EVENT_OF: Record<Decision, NoticeEvent> = {
  blocked: 'blocked',
  awaiting_review: 'waiting',
  pass: 'decided',
  inconclusive: 'decided',
};

export const hears = ({ events }: Webhook, event: NoticeEvent) => events?.includes(event) ?? true;

/** Whom a run tells. For most runs, nobody. */
export function targetsOf(plan: Plan): Target[] {
  const target = (name: string, ...place: unknown[]) => ({ name, place: fingerprint([name, ...place]).slice(0, 24) });
  const targets: Target[] = (plan.suite.notify ?? [])
    .filter(({ runs }) => runs !== 'scheduled' || plan.schedule !== undefined)
    .map((webhook) => ({ ...target(`webhook:${webhook.url_env}`, plan.run), webhook }));
  if (!plan.ci) return targets;
  const { api, repository, commit, pull_request, pipeline = null, publish } = plan.ci;
  if (publish.includes('status')) targets.push(target('status', api, repository, commit, pipeline, checkName(plan)));
  if (publish.includes('comment'))
    targets.push(target('comment', api, repository, commit, pull_request, checkName(plan)));
  return targets;
}

/** The decisions that a webhook has yet to hear of, oldest first: those that differ from the one before. */
export async function untoldDecisions(db: Db, run: StoredRun, webhook: Webhook, told: string | null) {
  const chain = await decisionChain(db, run);
  return chain
    .filter(({ decision }, index) => decision !== chain[index - 1]?.decision && hears(webhook, EVENT_OF[decision]))
    .map(({ number }) => number)
    .filter((number) => number > Number(told));
}

/** Changes whenever a commit's status or a comment has to. */
export const markOf = ({ head, stale }: SealStatus) => `${head?.number ?? 0}${stale === null ? '' : ' stale'}`;
