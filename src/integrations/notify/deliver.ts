import { InputError } from '../../common/errors';
import { oneLine } from '../../common/printable';
import { scrub } from '../../common/secrets';
import { readSealStatus } from '../../decisions/seal-status';
import type { Notice, RunNotice, Sent } from '../../model/notice';
import { readDecision } from '../../store/decisions';
import { countAttempt, newestDelivery, openDelivery, setTold } from '../../store/deliveries';
import { findRun, getRun, type StoredRun } from '../../store/runs';
import type { Db } from '../../store/store';
import type { Webhook } from '../../suite/notify-schema';
import { DeliveryError } from './http';
import { decisionMessage, failureMessage } from './message';
import { markOf, type Target, targetsOf, untoldDecisions } from './targets';
import { postWebhook } from './webhook';

const GONE = 410;
const TOLD: Sent = { outcome: 'told', holds_ms: null };

export interface Sender {
  db: Db;
  clock: () => Date;
  onFailure?(notice: Notice, message: string): void;
}

async function tellWebhook({ db, clock }: Sender, run: StoredRun, webhook: Webhook, place: string): Promise<Sent> {
  const delivery = await newestDelivery(db, place);
  for (const number of await untoldDecisions(db, run, webhook, delivery.told)) {
    const { head, stale } = await readSealStatus(db, run, clock());
    const overtaken = head?.number === number ? stale : 'The run was decided again.';
    await postWebhook(webhook, decisionMessage(run.plan, await readDecision(db, run, number), overtaken));
    await setTold(db, delivery, String(number));
  }
  return TOLD;
}

/** Writes what holds now, and looks again afterwards: so the last word is never an older decision's, or run's. */
async function tellForge({ db, clock }: Sender, { name, place }: Target): Promise<Sent> {
  const { publish } = await import('../ci/publish');
  for (;;) {
    const delivery = await newestDelivery(db, place);
    if (delivery.id === null) return TOLD;
    const run = await getRun(db, delivery.id);
    const sealStatus = await readSealStatus(db, run, clock());
    if (delivery.told === markOf(sealStatus)) {
      const lapse = name === 'status' && sealStatus.stale === null ? sealStatus.head.changes_at : null;
      return { outcome: 'told', holds_ms: lapse === null ? null : Math.max(1, Date.parse(lapse) - clock().getTime()) };
    }
    // From here until the reply, nobody knows what the forge shows.
    await setTold(db, delivery, null);
    await publish(db, run, sealStatus, name);
    await setTold(db, delivery, markOf(sealStatus));
  }
}

async function attempt(sender: Sender, notice: Notice, tell: () => Promise<Sent>): Promise<[Sent, string | null]> {
  try {
    return [await tell(), null];
  } catch (error) {
    if (!(error instanceof DeliveryError || error instanceof InputError)) throw error;
    const message = oneLine(scrub(error.message));
    sender.onFailure?.(notice, message);
    const { status, retryAfterMs = 0 } = error as Partial<DeliveryError>;
    return [status === GONE ? { outcome: 'refused' } : { outcome: 'failed', retry_after_ms: retryAfterMs }, message];
  }
}

async function deliverForRun(sender: Sender, notice: RunNotice): Promise<Sent> {
  const { db } = sender;
  const run = await findRun(db, notice.run);
  const target = run && targetsOf(run.plan).find(({ name }) => name === notice.target);
  if (!run || !target) return TOLD;
  await openDelivery(db, run, target.name, target.place);
  const [sent, error] = await attempt(sender, notice, () =>
    target.webhook ? tellWebhook(sender, run, target.webhook, target.place) : tellForge(sender, target),
  );
  await countAttempt(db, await newestDelivery(db, target.place), error);
  return sent;
}

/** Makes one attempt at all that a target is owed. */
export async function deliver(sender: Sender, notice: Notice): Promise<Sent> {
  if ('run' in notice) return deliverForRun(sender, notice);
  const [sent] = await attempt(sender, notice, () =>
    postWebhook(notice.webhook, failureMessage(notice)).then(() => TOLD),
  );
  return sent;
}
