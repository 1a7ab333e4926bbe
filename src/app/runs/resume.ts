import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { commandLine } from '../../common/command-line';
import { InputError } from '../../common/errors';
import { hasAnyWorkLeft } from '../../engine/extra-work';
import { PLAN_FORMAT } from '../../model/experiment';
import type { StoredRanking } from '../../store/rankings';
import { isGated, type StoredRun } from '../../store/runs';
import type { Store } from '../../store/store';
import { endWork, readWorkState, requestWork, type WorkOrder, type WorkState } from '../../store/work';
import { whyComputedAnew } from '../../suite/code/differences';
import { pinChanges } from '../../suite/pins';
import type { Experiment } from '../../suite/plan';
import type { LoadedSuite } from '../../suite/types';
import { durableRun } from '../ranking/find';
import type { Workspace } from '../workspace';
import { recordListedExemptions } from './listed-exemptions';
import type { SuiteOptions } from './run';
import { checkQueue, follow, queueFor, type WorkOptions, work } from './work';

type Resumable = StoredRun | StoredRanking;

export interface ResumeOptions extends SuiteOptions, WorkOptions {
  /** Also ask again for samples and verdicts that errored. */
  retryErrors?: boolean;
  /** Sample and grade although the pins differ, and put that on record. */
  allowChanges?: boolean;
}

/** Where a run's suite file is now, also after its project was moved. Default: the working folder's. */
export function suiteFileOf({ home }: Workspace, { plan: { file } }: Resumable): string | undefined {
  return file && [resolve(home, file.from_home), file.absolute].find(existsSync);
}

/** The pins hold only the suite's own checkout, and a system's code may lie in another. */
function movedSystems({ systems }: Experiment, { system_code }: LoadedSuite): string[] {
  return Object.values(systems).flatMap((planned) => {
    const now = planned?.content && !planned.reuses && system_code[planned.name];
    const moved = now && now.revision !== planned.revision && now.content !== planned.content;
    return moved ? [`the code of ${planned.name} is no longer at ${planned.revision}`] : [];
  });
}

/** What must go on record when a suite with other pins works on the run. */
function changesOf({ id, plan }: Resumable, suite: LoadedSuite, { allowChanges }: ResumeOptions): Partial<WorkOrder> {
  const samePins = suite.pins.digest === plan.pins.digest;
  const changes = samePins ? movedSystems(plan, suite) : pinChanges(plan.pins, suite.pins);
  if (samePins && changes.length === 0) return {};
  if (!allowChanges) {
    const revision = plan.revision_stated ? ` It was started with --revision ${plan.pins.revision}.` : '';
    const computed = whyComputedAnew(plan.pins, suite);
    throw new InputError(
      `Run ${id} is pinned to other files: ${changes.join('; ')}.${revision}\n${computed ? `${computed}\n` : ''}` +
        `Start a new run, undo the change, or put it on record with: docket resume ${id} --allow-changes`,
    );
  }
  const systems = Object.entries(plan.systems).flatMap(([key, system]) => {
    const name = system?.reuses ? undefined : system?.name;
    return name !== undefined && Object.hasOwn(suite.config.systems, name) ? [[key, suite.config.systems[name]]] : [];
  });
  return { changed_pins: suite.pins, changed_systems: Object.fromEntries(systems) };
}

/** A command may have been stopped between its last sample and saying so. */
async function closeFinishedWork(store: Store, run: Resumable, { request, open, halt }: WorkState, now: Date) {
  if (!request || !(open || halt)) return;
  const { queue, pool, budget_usd } = request;
  const order = { queue, pool, budget_usd, retry_errors: false, fail_fast: false };
  await endWork(store, run, open?.number ?? (await requestWork(store, run, order, now)), null, now);
}

/** Does what is left of a run. `loaded` is the suite of a command that named one, whose pins must then agree. */
export async function goOn(workspace: Workspace, run: Resumable, options: ResumeOptions, loaded?: LoadedSuite) {
  const store = await workspace.store();
  const state = await readWorkState(store.db, run);
  const { retryErrors: retry_errors = false, failFast: fail_fast = false, budgetUsd, revision } = options;
  if (loaded) changesOf(run, loaded, options);
  // With no request for work, the command that made the run was stopped before it recorded the plan's.
  const listing = loaded?.config ?? (state.request ? undefined : run.plan.suite);
  if (listing && !state.cancelled && isGated(run)) await recordListedExemptions(workspace, run, listing);
  if (state.cancelled || !(await hasAnyWorkLeft(store.db, run, retry_errors, workspace.clock()))) {
    if (!state.cancelled) await closeFinishedWork(store, run, state, workspace.clock());
    return follow(workspace, run, options);
  }

  const last = state.request;
  const budgetOf = (suite?: LoadedSuite) => budgetUsd ?? suite?.config.budget_usd ?? last?.budget_usd ?? null;
  if (last?.pool && !loaded && options.queue === undefined && options.suite === undefined) {
    const { queue, changed_pins, changed_systems } = last;
    const order = { queue, pool: true, changed_pins, changed_systems, retry_errors, fail_fast, budget_usd: budgetOf() };
    return work(workspace, run, order, options);
  }

  const [{ loadSuite }, { openResources }] = await Promise.all([
    import('../../suite/load'),
    import('../../engine/resources'),
  ]);
  const suite =
    loaded ??
    (await loadSuite(options.suite ?? suiteFileOf(workspace, run), {
      ...workspace,
      revision,
      needsCandidate: isGated(run),
    }));
  const changes = changesOf(run, suite, options);
  const budget_usd = budgetOf(changes.changed_pins || !last ? suite : undefined);
  const order = {
    ...queueFor(store, run.id, suite.pins.digest, options),
    ...changes,
    retry_errors,
    fail_fast,
    budget_usd,
  };
  const resources = await openResources(store.db, suite, run.plan, changes, workspace.say);
  // Not awaited: a function that waits keeps the cases in memory for the whole run.
  return Promise.resolve(order.pool ? undefined : resources.check(options.signal))
    .then(() => work(workspace, run, order, options, resources))
    .finally(resources.close);
}

/** Goes on after any stop, to a decision that reflects all evidence. Only work that is left needs the suite file. */
export async function resume(workspace: Workspace, id: string, options: ResumeOptions = {}): Promise<Resumable> {
  checkQueue(workspace, options);
  const { run } = await durableRun(workspace, id);
  if (options.failFast && !isGated(run))
    throw new InputError('A ranking has no block to stop at. Leave out --fail-fast.');
  await goOn(workspace, run, options);
  if (run.plan.format < PLAN_FORMAT) {
    workspace.say(
      `Run ${id} keeps the rules of the version that began it. For today's: ${commandLine('regrade', run.id)}`,
    );
  }
  return run;
}
