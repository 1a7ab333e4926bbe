import { isHeldOut } from '../../cases/splits';
import { InputError } from '../../common/errors';
import { countingMask } from '../../datasets/intake/masking';
import { quoted } from '../../files/problems';
import type { PlannedCase } from '../../model/plan';
import { probeKindOf } from '../../model/probe';
import type { Person } from '../../model/records';
import { readPerson } from '../../review/fields';
import type { StoredRun } from '../../store/runs';
import type { LoadedSuite } from '../../suite/types';
import { caseOf, checkNotBlind, currentResults } from '../runs/results';
import { suiteFileOf } from '../runs/resume';
import { recordLook } from '../runs/show';
import type { Workspace } from '../workspace';
import { type CaseEdits, editedCase, joinSet } from './add';
import { markProbeCritical } from './critical-probe';
import { changeIntake } from './queue';
import { changeCaseSet } from './set';

export interface FromRunOptions {
  by: Person;
  /** The suite file that gets the case. Default: the run's own. */
  suite?: string;
  edits?: CaseEdits;
  /** For the changelog, or for the reviewer. */
  note?: string;
}

/** What comes from another suite's run is masked on the way. A suite's own cases keep their planted test data. */
function copyOf({ config, cases }: LoadedSuite, run: StoredRun, planned: PlannedCase, edits?: CaseEdits) {
  const { masked, findings } = countingMask({ ...run.plan.suite.patterns, ...config.patterns })(planned.case);
  const copy = config.name === run.plan.suite.name ? planned.case : masked;
  const id = cases.some((one) => one.case.id === copy.id) ? `${copy.id}-${run.id}` : copy.id;
  const source = `run ${run.id}, case ${copy.id}`;
  return {
    case: editedCase({ ...copy, id, metadata: { ...copy.metadata, derived_from: source } }, edits),
    source,
    findings,
  };
}

/** Makes a case of a failure in a run, in one step. */
export async function caseFromRun(workspace: Workspace, runId: string, caseId: string, options: FromRunOptions) {
  const { by, suite, edits, note } = options;
  const { store, run } = await workspace.run(runId);
  const planned = await caseOf(store.db, run, caseId);
  await checkNotBlind(store.db, run, [planned.case.id], by);
  const { candidate, review } = await (await currentResults(workspace, run)).caseAt(planned.position);
  if (candidate.failed_graders.length === 0 && review !== 'rejected') {
    throw new InputError(`Case ${quoted(caseId)} is no failure in run ${run.id}: its outcome is ${candidate.outcome}.`);
  }
  return changeCaseSet(workspace, suite ?? suiteFileOf(workspace, run), async (set) => {
    const copy = copyOf(set.suite, run, planned, edits);
    if (!isHeldOut(copy.case)) await recordLook(workspace, run, planned, by);
    const reason = note?.trim() || `Failed ${candidate.failed_graders.join(', ') || 'a review'} in ${copy.source}.`;
    const { id } = planned.case;
    const isOwnProbe = probeKindOf(planned.case) && set.suite.cases.some((one) => one.case.id === id);
    if (isOwnProbe && edits?.critical && !edits.id) return markProbeCritical(workspace, set, id, edits, { by, reason });
    return joinSet(workspace, set, [copy.case], { by, reason });
  });
}

/** Proposes a run's case as a new one, which then waits for a privacy review. */
export async function proposeCase(workspace: Workspace, runId: string, caseId: string, options: FromRunOptions) {
  const { by, suite, edits, note } = options;
  readPerson(by);
  const { store, run } = await workspace.run(runId);
  const planned = await caseOf(store.db, run, caseId);
  if (isHeldOut(planned.case)) {
    throw new InputError(
      `Case ${quoted(caseId)} is held out, and every reviewer could read the proposal. Rotate it first.`,
    );
  }
  return changeIntake(workspace, suite ?? suiteFileOf(workspace, run), async (set, queue) => {
    const copy = copyOf(set.suite, run, planned, edits);
    const { id } = copy.case;
    if ([...queue.waiting, ...set.suite.cases].some((one) => one.case.id === id)) {
      throw new InputError(
        `There is a case ${quoted(id)} already, in the set or waiting for review. Give this one another id.`,
      );
    }
    const masked = countingMask(set.suite.config.patterns)(note ?? '').masked;
    queue.waiting.push({ ...copy, signals: [], note: `Proposed by ${by.name}. ${masked}`.trim() });
    return { id };
  });
}
