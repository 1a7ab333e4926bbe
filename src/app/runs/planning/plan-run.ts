import { relative } from 'node:path';
import { secretsIn } from '../../../common/secrets';
import type { LoadedCase } from '../../../model/case';
import { PLAN_FORMAT } from '../../../model/experiment';
import type { Role } from '../../../model/role';
import type { StoredRun } from '../../../store/runs';
import type { Plan, PlannedSystem } from '../../../suite/plan';
import type { LoadedSuite } from '../../../suite/types';
import type { Workspace } from '../../workspace';
import { suiteChangesOf } from './earlier-suites';
import { askedForExtraSamples } from './extra-samples';
import { newRunId } from './ids';
import { releasedRun } from './last-release';
import { lastPass } from './recent';

/** A role whose samples a stored run already holds. It keeps the description of the system that made them. */
export function reusedSystem(source: StoredRun, role: Role): PlannedSystem | undefined {
  const planned = source.plan.systems[role];
  if (!planned) return undefined;
  const { asked_again: _, ...system } = planned;
  return { ...system, reuses: { run: source.id, role } };
}

export interface PlanOptions<Systems = Plan['systems']>
  extends Pick<Plan, 'schedule' | 'ci' | 'purpose' | 'merge_base' | 'first_run'> {
  id?: string;
  tier?: string;
  revision?: string;
  systems: Systems;
  regrades?: string[];
}

export function makePlan<Systems>(
  workspace: Workspace,
  suite: LoadedSuite,
  cases: LoadedCase[],
  options: PlanOptions<Systems>,
): Omit<Plan, 'systems'> & { systems: Systems } {
  const now = workspace.clock();
  const { merge_base, first_run } = options;
  const used = new Set(cases.flatMap((loaded) => loaded.graders));
  const secrets = secretsIn([suite.config, options.systems]);
  return {
    format: PLAN_FORMAT,
    run: options.id ?? newRunId(now),
    created_at: now.toISOString(),
    seed: suite.config.seed,
    suite: suite.config,
    pins: suite.pins,
    file: { from_home: relative(workspace.home, suite.path), absolute: suite.path, origin: suite.origin },
    ...(options.revision !== undefined && { revision_stated: true }),
    dataset: {
      version: suite.pins.cases,
      cases: cases.length,
      total_cases: suite.cases.length,
      tier: options.tier === undefined || options.tier === 'full' ? null : options.tier,
    },
    systems: options.systems,
    graders: Object.fromEntries(Object.entries(suite.graders).filter(([name]) => used.has(name))),
    // Only a decision needs more samples than are planned.
    extra_samples_of: options.purpose
      ? undefined
      : askedForExtraSamples(suite.config.gate, options.systems as Plan['systems']),
    regrades: options.regrades ?? [],
    warnings: [...(first_run ? [`${first_run}, so this is a first run: nothing is compared.`] : []), ...suite.warnings],
    ...(merge_base && { merge_base }),
    ...(first_run && { first_run }),
    ...(secrets.length > 0 && { secrets }),
    ...(suite.changelog && { changelog: suite.changelog }),
    ...(options.schedule !== undefined && { schedule: options.schedule }),
    ...(options.ci && { ci: options.ci }),
  };
}

/** Adds what the suite's past says of this plan: its last release, and the changes since that could hide a loss. */
export async function withHistory(workspace: Workspace, suite: LoadedSuite, plan: Plan): Promise<Plan> {
  const { db } = await workspace.store();
  const released = await releasedRun(db, plan.suite.name);
  const last_pass = !released && (await lastPass(db, plan));
  const suite_changes = await suiteChangesOf(workspace, suite, plan);
  const changed = suite_changes.filter(({ subject, since }) => subject === 'grader' && since.kind === 'release');
  const graders = Object.keys(released?.plan.graders ?? {}).filter((name) => !changed.some((one) => one.name === name));
  return {
    ...plan,
    ...(released && { release: { run: released.id, graders } }),
    ...(last_pass && { last_pass }),
    ...(suite_changes.length > 0 && { suite_changes }),
  };
}
