import { InputError } from '../../common/errors';
import type { Json } from '../../common/json';
import { scoresOf } from '../../compare/scores';
import { leftOutNotice, underBlindVote } from '../../decisions/blind-guard';
import type { PlannedCase } from '../../model/plan';
import { type TryModel, tryModel } from '../../report/try/model';
import { notesOf, type TryNotes } from '../../report/try/notes';
import { type TriedCase, triedCaseReader, tryResults } from '../../report/try/results';
import { countReuse } from '../../report/try/reuse';
import { runMeans } from '../../store/run-means';
import { listExperiments, type StoredExperiment, type StoredRun } from '../../store/runs';
import { saveTrySummary } from '../../store/try-summary';
import { loadSuite } from '../../suite/load';
import { noSuch } from '../../suite/names';
import type { Plan } from '../../suite/plan';
import { RELEASED } from '../../suite/schema';
import type { LoadedSuite } from '../../suite/types';
import { InterruptedError } from '../errors';
import { LATEST, NotFoundError, type Workspace } from '../workspace';
import { PREVIOUS } from './against';
import { askCases } from './ask';
import { failuresIn, isWrong } from './failures';
import { casesInGroups } from './groups';
import { checkSystemName, storeTry, type TryRequest } from './plan';
import type { Selection } from './select';

const MOST_TYPED_IN_A_ROW = 200;

export interface TryOptions extends Omit<Selection, 'failed'> {
  /** The suite file. Default: `docket.yaml`. */
  suite?: string;
  /** Default: the candidate. */
  system?: string;
  /** Only the cases that failed or had an error in this run, try or ranking. */
  failedIn?: string;
  /** Only these groups of failures of `failedIn`, or of the latest run or try. A grader stands for all its groups. */
  groups?: string[];
  /** An input that stands in no case file. */
  input?: Json;
  /** A system, `previous`, `released` or a run. Default: the baseline. */
  against?: string;
  /** Reuse no answer of a system that can be asked, and no judge's reply. */
  fresh?: boolean;
  note?: string;
}

export interface TryEvents {
  signal?: AbortSignal;
  onStart?(started: { run: StoredRun } & TryNotes): void;
  /** Gets each case as soon as it is graded. */
  onCase?(tried: TriedCase): void;
}

async function runNamed(workspace: Workspace, suite: string, id: string): Promise<StoredExperiment> {
  const store = id === LATEST ? await workspace.existingStore() : undefined;
  const [newest] = store ? await listExperiments(store.db, { suite, limit: 1 }) : [];
  if (!newest && id === LATEST) throw new NotFoundError(`The suite ${suite} has no run or try yet.`);
  return newest ?? (await workspace.experiment(id)).run;
}

/** A typed input that was tried in between says nothing of the suite's cases. */
async function runWithCases(workspace: Workspace, suite: string, id: string): Promise<StoredExperiment> {
  const named = await runNamed(workspace, suite, id);
  const hasCases = ({ plan }: StoredExperiment) => !(plan as Plan).tried?.only_typed;
  if (id !== LATEST || hasCases(named)) return named;
  const { db } = await workspace.store();
  return (await listExperiments(db, { suite, limit: MOST_TYPED_IN_A_ROW })).find(hasCases) ?? named;
}

async function againstNamed(workspace: Workspace, { config }: LoadedSuite, name: string | undefined) {
  const names = [...Object.keys(config.systems), PREVIOUS, RELEASED];
  if (name === undefined || names.includes(name)) return name;
  return runNamed(workspace, config.name, name).catch((error) => {
    if (!(error instanceof NotFoundError) || name === LATEST) throw error;
    throw new InputError(`To try against, ${noSuch('system or run', name, names)}.`);
  });
}

async function failuresToTry(workspace: Workspace, run: StoredExperiment, system: string, groups?: string[]) {
  const withheld = await underBlindVote((await workspace.store()).db, run);
  if (withheld.size > 0) workspace.say(leftOutNotice(withheld.size));
  const ids = await (groups ? casesInGroups(workspace, run, groups) : failuresIn(workspace, run, system));
  for (const id of withheld.keys()) ids.delete(id);
  if (ids.size === 0 && withheld.size > 0) {
    throw new InputError(
      `No case failed in ${run.id}, apart from any under an open blind vote, so there is nothing to try.`,
    );
  }
  return { run: run.id, ids };
}

/** Looks up the runs that the options name, once, since `latest` moves on with each try. */
export async function requestFor(workspace: Workspace, suite: LoadedSuite, options: TryOptions): Promise<TryRequest> {
  const { system = suite.config.candidate, cases, where, sample, input, note, fresh = false } = options;
  const { groups, failedIn = groups && LATEST } = options;
  checkSystemName(suite, system);
  const earlier = failedIn === undefined ? undefined : await runWithCases(workspace, suite.config.name, failedIn);
  return {
    ...{ system, cases, where, sample, input, note },
    failed: earlier && (await failuresToTry(workspace, earlier, system, groups)),
    against: await againstNamed(workspace, suite, options.against),
    fresh: { baseline: fresh, judges: fresh },
  };
}

export interface TryControls extends TryEvents {
  /** Once it aborts, the cases in flight finish and no more begin. */
  draining?: AbortSignal;
  /** The cases that went wrong the last time, which go first. It is kept up to date. */
  failing?: Set<string>;
}

/** Asks, grades and compares, in this process. Throws `InterruptedError` when the signal aborts. */
export async function makeTry(
  workspace: Workspace,
  suite: LoadedSuite,
  request: TryRequest,
  controls: TryControls = {},
) {
  const { signal = new AbortController().signal, draining, failing, onStart, onCase } = controls;
  const { run, cases, resources } = await storeTry(workspace, suite, request, signal);
  const { db } = await workspace.store();
  const isFirst = (id: string) => Number(failing?.has(id) ?? false);
  const ordered = cases.toSorted((a, b) => isFirst(b.case.id) - isFirst(a.case.id));
  const readCase = triedCaseReader(db, run);
  async function onDone(planned: PlannedCase) {
    const tried = await readCase(planned);
    if (isWrong(tried.candidate)) failing?.add(planned.case.id);
    else failing?.delete(planned.case.id);
    onCase?.(tried);
  }
  try {
    onStart?.({ run, ...notesOf(run.plan) });
    const halt = await askCases({ db, run, resources, signal, draining }, ordered, onDone).catch((error) =>
      signal.aborted ? null : Promise.reject(error),
    );
    const results = await tryResults(db, run, halt);
    const { metrics, paired } = results.evaluation;
    const means = runMeans(metrics.pass_rate, scoresOf(results.evaluation));
    const { fixed, regressed } = paired;
    await saveTrySummary(db, run, { ...means, fixed, regressed, reuse: await countReuse(db, run), halt });
    if (signal.aborted) throw new InterruptedError(run.id, false);
    return await tryModel(db, run, results);
  } finally {
    await resources.close();
  }
}

/** One try of one system. */
export async function trySuite(workspace: Workspace, options: TryOptions & TryEvents = {}): Promise<TryModel> {
  const suite = await loadSuite(options.suite, { ...workspace, needsCandidate: options.system === undefined });
  return makeTry(workspace, suite, await requestFor(workspace, suite, options), options);
}
