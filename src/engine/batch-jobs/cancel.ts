import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../common/errors';
import { scrub } from '../../common/secrets';
import { type JobRow, readJobs, readOpenJobs, unpack, updateJob } from '../../store/batch-jobs';
import type { StoredExperiment } from '../../store/runs';
import type { Db } from '../../store/store';
import type { BatchApi } from '../../systems/providers/batch-jobs/types';
import type { ModelConfig } from '../../systems/schema';
import { CREATION_GRACE_MS, SHOW_LIFE_MS } from './creation';
import { findTwin, locate, mayHaveTwins } from './locate';

const PATIENCE_MS = 60_000;
const LOOK_MS = 100;

const isBeingCreated = ({ sent_at, id, fault, seen_at }: JobRow) =>
  sent_at !== null && id === null && fault === null && Date.now() - Date.parse(seen_at) < 1.5 * SHOW_LIFE_MS;

/** The open jobs, once another process has recorded the id of any that it is creating. */
async function createdJobs(db: Db, run: StoredExperiment): Promise<JobRow[]> {
  for (const deadline = Date.now() + CREATION_GRACE_MS; ; await sleep(LOOK_MS)) {
    const jobs = await readOpenJobs(db, run);
    if (!jobs.some(isBeingCreated) || Date.now() > deadline) return jobs;
  }
}

/** Cancels a run's open jobs at their providers. Gives a line for each that may still be running. */
export async function cancelJobs(db: Db, run: StoredExperiment): Promise<string[]> {
  const left: string[] = [];
  async function ask(job: JobRow, use: (api: BatchApi) => Promise<void>) {
    const { usingBatchApi } = await import('../../systems/providers/batch-jobs/open');
    const config = unpack<ModelConfig>(job.config);
    await usingBatchApi(config, AbortSignal.timeout(PATIENCE_MS), use).catch((error) =>
      left.push(scrub(`${job.id ?? job.name} (${config.model}): ${messageOf(error)}`)),
    );
  }

  for (const job of mayHaveTwins(await readJobs(db, run))) await ask(job, (api) => findTwin(db, api, job));
  for (const job of await createdJobs(db, run)) {
    await ask(job, async (api) => {
      const found = await locate(db, api, job, new Date());
      if (found === 'unsure')
        throw new Error('Its creation was cut off, and it cannot be told yet whether it took effect.');
      if (found !== 'absent') await api.cancel(found.id);
      await updateJob(db, job, { ended_at: new Date().toISOString() });
    });
  }
  return left;
}
