import { randomBytes } from 'node:crypto';
import { messageOf } from '../../common/errors';
import { claimLines, type LineRow, pack, updateJob } from '../../store/batch-jobs';
import { readWorkState } from '../../store/work';
import type { BatchApi, LineResult, NewLine } from '../../systems/providers/batch-jobs/types';
import type { BatchWork } from '../batch';
import { SHOW_LIFE_MS, sparingCreation } from './creation';

export type OwnedLine = NewLine & { key: Omit<LineRow, 'run' | 'job' | 'id' | 'cost_usd' | 'request' | 'result'> };

const now = () => new Date().toISOString();

/**
 * Creates one job, which no provider can be asked to do only once. So the store knows of the job before the provider
 * does, and of each step before it is taken: `collect.ts` can then tell what a crash left behind.
 */
export async function sendJob({ db, run, signal }: BatchWork, model: string, wanted: OwnedLine[]): Promise<void> {
  const { replyInError, usingBatchApi } = await import('../../systems/providers/batch-jobs/open');
  const { config } = wanted[0] as OwnedLine;
  const job = { run: run.number, name: `docket-${randomBytes(12).toString('hex')}` };
  const lines = wanted.map((line, at) => ({ ...line, id: `${job.name}-${at}` }));
  const won = await claimLines(
    db,
    {
      ...job,
      model,
      config: pack(config),
      id: null,
      fault: null,
      trouble: null,
      sent_at: null,
      seen_at: now(),
      ended_at: null,
    },
    lines.map(({ key, id, cost_usd }) => {
      return { ...key, run: run.number, job: job.name, id, cost_usd, request: null, result: null };
    }),
  );
  if (won.size === 0) return;

  /** Gives `undefined` after an error, which goes on the job's record unless it is only that the work was stopped. */
  async function noting<T>(step: Promise<T>): Promise<T | undefined> {
    try {
      return await step;
    } catch (error) {
      const message = `The batch job could not be created: ${messageOf(Object(error).cause?.cause ?? error)}`;
      const fault: LineResult = replyInError(error) ?? { unanswered: 'not_sent', message };
      if (!signal.aborted) await updateJob(db, job, { fault: pack(fault) });
      return undefined;
    }
  }

  async function send(api: BatchApi, shield: () => void): Promise<void> {
    const own = lines.filter(({ id }) => won.has(id));
    const create = await noting(api.prepare(job.name, own));
    if (!create || !(await updateJob(db, job, { sent_at: now(), seen_at: now() }))) return;
    // `cancel` writes its record and then reads the jobs, so one of the two sees the other.
    const { cancelled } = await readWorkState(db, run);
    if (cancelled || signal.aborted) return void (await updateJob(db, job, { sent_at: null }));
    shield();
    const id = await noting(create().then((made) => made || Promise.reject(new Error('The reply names no job.'))));
    // This process stalled for so long that the job was given up.
    if (id && !(await updateJob(db, job, { id }))) await api.cancel(id);
  }

  const showLife = setInterval(() => updateJob(db, job, { seen_at: now() }).catch(() => undefined), SHOW_LIFE_MS);
  await sparingCreation(signal, (cutOff, shield) => usingBatchApi(config, cutOff, (api) => send(api, shield))).finally(
    () => clearInterval(showLife),
  );
}
