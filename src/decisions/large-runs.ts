import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { codeOf } from '../common/errors';
import { packageFile } from '../common/installation';
import { knownSecrets } from '../common/secrets';
import type { StoredRun } from '../store/runs';
import { type Db, placeOf } from '../store/store';
import type { GateJob, GateJobs } from './gate-thread';

/** With more, the gate takes over a second, and its rows more memory than the rest of the command. */
const MOST_CASES_OF_SMALL_RUN = 20_000;

/** V8 collects garbage sooner in a smaller heap. A million cases of a plain suite need a third of this. */
const FIRST_HEAP = { maxOldGenerationSizeMb: 1024, maxYoungGenerationSizeMb: 24 };

export const isLarge = (run: StoredRun): boolean => run.plan.dataset.cases > MOST_CASES_OF_SMALL_RUN;

/** Each run's last job. An activity that Temporal tries again must not double the memory, or the work. */
const lastJobs = new Map<string, Promise<unknown>>();

function afterOthers(run: StoredRun, work: () => Promise<unknown>): Promise<unknown> {
  const job = (lastJobs.get(run.id) ?? Promise.resolve()).then(work, work);
  lastJobs.set(run.id, job);
  return job.finally(() => lastJobs.get(run.id) === job && lastJobs.delete(run.id));
}

async function runThread(job: GateJob, resourceLimits?: typeof FIRST_HEAP) {
  const thread = new Worker(packageFile('dist', 'gate-thread.js'), { workerData: job, resourceLimits });
  const answers: unknown[] = [];
  thread.on('message', (answer) => answers.push(answer));
  await once(thread, 'exit');
  if (answers.length === 0) throw new Error("The gate's thread ended without an answer.");
  return answers[0];
}

/**
 * Does a job of the gate on a thread with its own connection to the store. The gate is one long pure function, which
 * would stop heartbeats and requests here, and a thread's memory is given back when it ends.
 */
export function onGateThread<Name extends keyof GateJobs>(
  name: Name,
  db: Db,
  run: StoredRun,
  now: Date,
  given: Parameters<GateJobs[Name]>[3],
) {
  const job = {
    name,
    place: placeOf(db),
    run: run.id,
    clockAhead: now.getTime() - Date.now(),
    secrets: knownSecrets(),
    given,
  };
  return afterOthers(run, () =>
    runThread(job, FIRST_HEAP).catch((error) => {
      if (codeOf(error) !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
      return runThread(job);
    }),
  ) as ReturnType<GateJobs[Name]>;
}
