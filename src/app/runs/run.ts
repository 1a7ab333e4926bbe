import { InputError } from '../../common/errors';
import { openResources, type RunResources } from '../../engine/resources';
import type { LoadedCase } from '../../model/case';
import { createRun, findRun, type StoredRun } from '../../store/runs';
import { loadSuite } from '../../suite/load';
import type { Plan, PlannedSystem } from '../../suite/plan';
import { calledSystem } from '../../suite/planned-systems';
import { BUILT_IN_TIERS, selectTier } from '../../suite/tiers';
import type { LoadedSuite } from '../../suite/types';
import { expectTemporal } from '../../temporal/place';
import type { Workspace } from '../workspace';
import { recordListedExemptions } from './listed-exemptions';
import { AUTO_TIER, chooseTier } from './planning/auto-tier';
import { type BaselineOptions, chooseBaseline } from './planning/baseline';
import { askedForExtraSamples } from './planning/extra-samples';
import { checkRunId, checkScheduleName } from './planning/ids';
import { hasNewCases, planCases } from './planning/plan-cases';
import { makePlan, withHistory } from './planning/plan-run';
import { recentlyRegressed } from './planning/recent';
import { goOn } from './resume';
import { checkQueue, firstOrder, type WorkOptions, work } from './work';

export interface SuiteOptions {
  /** Default: `docket.yaml`. */
  suite?: string;
  /** Default: git's commit and uncommitted changes. */
  revision?: string;
}

export interface RunOptions extends SuiteOptions, WorkOptions {
  /** A known id goes on with that run. */
  id?: string;
  tier?: string;
  /** `false` runs the candidate alone. */
  baseline?: boolean;
  /** Makes it a turn of this schedule: the whole set, against the release, whatever the suite's `baseline`. */
  schedule?: string;
}

/** `undefined`: another command took the id first. */
export async function storePlan(workspace: Workspace, plan: Plan, cases: LoadedCase[], resources: RunResources) {
  const store = await workspace.store();
  const planned = await planCases(workspace, plan, cases, resources);
  const unanswered: string[] = [];
  // Only a candidate that is not called can lack samples.
  for (const one of plan.systems.candidate.reuses ? planned : [])
    if (one.planned.candidate === 0) unanswered.push(one.case.id);
  if (unanswered.length === 0) return createRun(store, plan, planned);
  throw new InputError(
    `Run ${plan.regrades[0]} has no samples of ${unanswered.length} of the suite's cases, such as "${unanswered[0]}": ` +
      'they are new, or their input, or metadata that the system reads, changed. `docket run` calls the systems for them.',
  );
}

/** New cases need the release now. If it does not start, they go without a baseline, and not with one of errors. */
async function withReleaseChecked(workspace: Workspace, plan: Plan, cases: LoadedCase[], resources: RunResources) {
  const { asked_again: _, ...stored } = plan.systems.baseline as PlannedSystem;
  if (!(await hasNewCases((await workspace.store()).db, stored, cases))) return plan;
  const obstacle = await resources.obstacleTo('baseline');
  if (obstacle === undefined) return plan;
  const warning = `The release cannot be asked again, so new cases have no baseline. ${obstacle}`;
  const systems = { ...plan.systems, baseline: stored };
  const extra_samples_of = askedForExtraSamples(plan.suite.gate, systems);
  return { ...plan, systems, extra_samples_of, warnings: [...plan.warnings, warning] };
}

async function checkAndStore(
  workspace: Workspace,
  plan: Plan,
  cases: LoadedCase[],
  resources: RunResources,
  { queue, signal }: WorkOptions,
) {
  if (queue !== undefined) return storePlan(workspace, plan, cases, resources);
  // The systems start on other threads and processes, and this one would only wait for them.
  const loading = setTimeout(() => import('../../../workers/create').catch(() => undefined), 10);
  await resources.check(signal).finally(() => clearTimeout(loading));
  const checked = plan.systems.baseline?.asked_again
    ? await withReleaseChecked(workspace, plan, cases, resources)
    : plan;
  return storePlan(workspace, checked, cases, resources);
}

/** Stores the plan and does its work. `undefined`: another command took the id first. */
export async function start(
  workspace: Workspace,
  suite: LoadedSuite,
  plan: Plan,
  cases: LoadedCase[],
  options: WorkOptions,
) {
  await expectTemporal(workspace.home);
  const store = await workspace.store();
  const resources = await openResources(store.db, suite, plan, {}, workspace.say);
  // Not awaited: a function that waits keeps the cases in memory for the whole run.
  return checkAndStore(workspace, plan, cases, resources, options)
    .then(async (run) => {
      if (!run) return undefined;
      await recordListedExemptions(workspace, run, plan.suite);
      await work(workspace, run, firstOrder(store, run, options), options, resources);
      return run;
    })
    .finally(resources.close);
}

/** The plan of a new run of a suite, and its cases. */
export async function planSuite(workspace: Workspace, suite: LoadedSuite, options: RunOptions & BaselineOptions) {
  const { db } = await workspace.store();
  let { tier, schedule } = options;
  if (schedule !== undefined) {
    checkScheduleName(schedule);
    if ((tier ?? 'full') !== 'full' || options.baseline === false) {
      throw new InputError(
        'A scheduled run takes the whole set and the released baseline: leave out --tier and --no-baseline.',
      );
    }
  }
  if (tier === AUTO_TIER) {
    const chosen = await chooseTier(db, suite);
    workspace.say(`Tier ${chosen.tier}: ${chosen.why}.`);
    tier = chosen.tier;
  }
  const regressed = tier === 'pr' ? await recentlyRegressed(db, suite.config.name) : new Set<string>();
  const cases = selectTier(suite, tier, regressed);
  const { system: baseline, ...past } =
    options.baseline === false ? {} : await chooseBaseline(workspace, suite, options);
  const systems = { baseline, candidate: calledSystem(suite, suite.config.candidate) };
  const plan = makePlan(workspace, suite, cases, { ...options, ...past, tier, systems });
  return { plan: await withHistory(workspace, suite, plan), cases };
}

/** Why a stored run cannot answer this call: a part of the set does not speak for the whole, nor one role for two. */
function otherQuestion(plan: Plan, { config }: LoadedSuite, { tier, baseline, schedule }: RunOptions) {
  const knownTier = plan.dataset.tier ?? 'full';
  if (!(tier === AUTO_TIER ? BUILT_IN_TIERS : [tier ?? 'full']).includes(knownTier))
    return `is of the tier ${knownTier}`;
  if (schedule !== undefined && schedule !== plan.schedule) return `is no turn of the schedule ${schedule}`;
  const wantsBaseline = baseline !== false && config.baseline !== undefined;
  return wantsBaseline && !plan.systems.baseline && !plan.first_run ? 'has no baseline' : undefined;
}

/** Runs a suite to its decision, and gives the run. */
export async function runSuite(workspace: Workspace, options: RunOptions = {}): Promise<StoredRun> {
  const { id, revision } = options;
  checkQueue(workspace, options);
  if (id !== undefined) checkRunId(id);
  const suite = await loadSuite(options.suite, { ...workspace, revision });
  const { db } = await workspace.store();

  const known = id === undefined ? undefined : await findRun(db, id);
  if (!known) {
    const { plan, cases } = await planSuite(workspace, suite, options);
    return start(workspace, suite, plan, cases, options).then((run) => run ?? runSuite(workspace, options));
  }
  const other = otherQuestion(known.plan, suite, options);
  if (other) throw new InputError(`Run ${id} ${other}. Go on with \`docket resume ${id}\`, or choose another id.`);
  return goOn(workspace, known, options, suite).then(() => known);
}
