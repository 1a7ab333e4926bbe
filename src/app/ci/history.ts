import { hasPinnedContentOf } from '../../integrations/ci/run-id';
import type { CiOrigin } from '../../model/ci-job';
import { listRuns, type StoredRun } from '../../store/runs';
import type { Db } from '../../store/store';
import type { Plan } from '../../suite/plan';
import { releasedRun } from '../runs/planning/last-release';

const RUNS_SEARCHED = 500;

/** The runs that CI jobs made of this suite in this store, newest first. */
async function ciRuns(db: Db, { suite, ci }: Plan): Promise<StoredRun[]> {
  const runs = await listRuns(db, { suite: suite.name, limit: RUNS_SEARCHED });
  return runs.filter(({ plan, origin }) => !origin && plan.ci && plan.ci.repository === ci?.repository);
}

/** Those with the plan's suite, cases and pinned files. */
export async function runsWithSamePins(db: Db, plan: Plan): Promise<StoredRun[]> {
  return (await ciRuns(db, plan)).filter(({ id }) => hasPinnedContentOf(plan, id));
}

/** The same for a job and for each time that it is run again. */
const jobOf = (ci?: CiOrigin) => `${ci?.commit} ${ci?.pipeline ?? ci?.job_url}`;

/** The release that a later job has made since this run's job first ran, if any. */
export async function laterRelease(db: Db, { plan }: StoredRun): Promise<StoredRun | undefined> {
  const released = await releasedRun(db, plan.suite.name);
  if (!released?.plan.ci || released.plan.ci.commit === plan.ci?.commit) return undefined;
  const first = (await ciRuns(db, plan)).findLast((run) => jobOf(run.plan.ci) === jobOf(plan.ci));
  return first && first.number < released.number ? released : undefined;
}
