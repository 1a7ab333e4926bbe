import { setTimeout as sleep } from 'node:timers/promises';
import type { PlacedCase } from '../../cases/read';
import { tokenVariable } from '../../ci/api';
import { readJob } from '../../ci/job';
import type { CiOrigin, Job } from '../../ci/types';
import { InputError } from '../../common/errors';
import { fingerprint } from '../../common/hash';
import { readSecret } from '../../common/secrets';
import { shortHash } from '../../common/words';
import { findRun, type StoredRun } from '../../store/runs';
import type { Db } from '../../store/store';
import { readWorkState } from '../../store/work';
import { loadSuite } from '../../suite/load';
import type { Plan } from '../../suite/plan';
import type { LoadedSuite } from '../../suite/types';
import { AUTO_TIER } from '../running/auto-tier';
import { goOn } from '../running/resume';
import { planSuite, type RunOptions, start } from '../running/run';
import { checkQueue, follow } from '../running/work';
import type { Workspace } from '../workspace';
import { takeCommentAnswers } from './ci-answers';
import { notify, type Told } from './notify';

const PAUSES_MS = [500, 2000];

export interface CiOptions extends Omit<RunOptions, 'id'> {
  /** `false` sets no commit status. */
  status?: boolean;
  /** `false` writes no comment, and reads none. */
  comment?: boolean;
  /** The run is to be released if it passes. */
  release?: boolean;
}

/** Why this job's run cannot speak for its commit. */
function hindrance({ team }: Workspace, job: Job, { pins }: LoadedSuite, { revision }: CiOptions): string | undefined {
  const checkout = revision === undefined ? pins.revision?.split('+')[0] : undefined;
  if (checkout && checkout !== job.commit && checkout !== job.job_commit) {
    return `the checkout is of ${shortHash(checkout)}, and the job of ${shortHash(job.job_commit)}`;
  }
  const token = tokenVariable(job.forge);
  return team || readSecret(token) ? undefined : `${token} is not set`;
}

function originOf(workspace: Workspace, job: Job, suite: LoadedSuite, options: CiOptions): CiOrigin {
  const { status = true, comment = true, tier } = options;
  const wanted = [status && 'status', comment && job.pull_request && 'comment'].filter(Boolean) as CiOrigin['publish'];
  const why = status || comment ? hindrance(workspace, job, suite, options) : undefined;
  if (why) workspace.say(`No status or comment is posted, since ${why}.`);
  const answers = workspace.team ? 'team' : comment && !why ? 'comments' : null;
  return { ...job, auto_tier: tier === AUTO_TIER, answers, publish: why ? [] : wanted };
}

/** The same for the same question, so that a job that is run again goes on with its run. A cancelled one is passed over. */
async function runIdFor(db: Db, { suite, pins, dataset, systems, ci }: Plan): Promise<string> {
  const baseline = systems.baseline?.reuses ?? systems.baseline?.name ?? null;
  const question = fingerprint([suite.name, pins.digest, dataset.tier, baseline, { ...ci, job_url: null }]);
  const first = `ci-${ci?.commit.slice(0, 7)}-${question.slice(0, 10)}`;
  for (let id = first, count = 2; ; id = `${first}-${count++}`) {
    const known = await findRun(db, id);
    if (!known || !(await readWorkState(db, known)).cancelled) return id;
  }
}

/** Brings the commit's status and the comment up to date: itself, or by waiting for a team's workers to try. */
export async function tellForge(workspace: Workspace, run: string): Promise<Told[]> {
  const attempt = async () => (await notify(workspace, run, { only: ({ webhook }) => !webhook })).targets;
  let told = await attempt();
  for (const pause of workspace.team ? [] : PAUSES_MS) {
    if (told.some(({ state }) => state === 'owed')) told = await sleep(pause).then(attempt);
  }
  return told;
}

/** Runs a suite for the CI job around this process, to its decision. Gives the run's id, and where its cases stand. */
export async function runInCi(workspace: Workspace, options: CiOptions): Promise<{ id: string; placed: PlacedCase[] }> {
  checkQueue(workspace, options);
  const job = readJob();
  if (options.release && job?.pull_request)
    throw new InputError('A pull request cannot be released: leave out --release.');
  if (options.release && (options.tier ?? 'full') !== 'full') {
    throw new InputError('Only a run of the whole set can be released: leave out --tier or --release.');
  }
  const suite = await loadSuite(options.suite, { revision: options.revision, cwd: workspace.cwd });
  const { db } = await workspace.store();
  const ci = job && originOf(workspace, job, suite, options);
  const { plan, cases } = await planSuite(workspace, suite, { ...options, ci });
  // A schedule asks anew each time, also of a commit that has not changed.
  const id = ci && options.schedule === undefined ? await runIdFor(db, plan) : plan.run;

  // A status from before must not stay green while the answer is open. A team's workers see to that themselves.
  const onWorking = async (run: StoredRun) =>
    workspace.team || notify(workspace, run.id, { only: ({ name }) => name === 'status' });
  const work = { ...options, onWorking };
  const started = (await findRun(db, id))
    ? undefined
    : await start(workspace, suite, { ...plan, run: id }, cases, work);
  const run = started ?? (await workspace.run(id)).run;
  const takeAnswers = async () =>
    ci?.answers === 'comments' && takeCommentAnswers(workspace, run, ci, Boolean(started));
  // A run takes no answer until it is sampled, and a rejection from before must still count.
  const answersWait = started || (await readWorkState(db, run)).open;
  if (!answersWait) await takeAnswers();
  if (!started) await goOn(workspace, run, { ...work, retryErrors: true }, suite);
  if (answersWait && (await takeAnswers())) await follow(workspace, run, work);
  return { id, placed: suite.placed };
}
