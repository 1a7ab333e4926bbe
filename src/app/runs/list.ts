import { underBlindVote } from '../../decisions/blind-guard';
import { readSealStatus } from '../../decisions/seal-status';
import type { Decision } from '../../gate/types';
import { conclusionOf } from '../../report/conclusion';
import { notesOf, type TryNotes } from '../../report/try/notes';
import type { DecisionHead } from '../../store/decisions';
import { readRecords } from '../../store/records';
import {
  isGated,
  listExperiments,
  listRuns,
  readCounters,
  type StoredExperiment,
  type StoredRun,
} from '../../store/runs';
import type { Db } from '../../store/store';
import type { Counters } from '../../store/tables';
import { readTrySummary } from '../../store/try-summary';
import { readWorkState } from '../../store/work';
import type { Plan } from '../../suite/plan';
import type { Workspace } from '../workspace';
import type { WaitsFor } from './unattended';

export interface RunSummary {
  run: string;
  suite: string;
  created_at: string;
  /** `working`: its work has been asked for and is not decided yet. */
  state: 'working' | 'stopped' | 'decided' | 'cancelled';
  /** The last sealed decision. */
  decision: Decision | null;
  /** A sealed pass of the whole set that still stands, and no measurement of noise. */
  may_ship: boolean;
  /** Why that decision no longer stands. */
  stale: string | null;
  waiting: number | null;
  released: boolean;
  /** The schedule that it is a turn of. */
  schedule: string | null;
  baseline: string | null;
  candidate: string;
  dataset: Plan['dataset'];
  pass_rate: DecisionHead['pass_rate'];
  /** Each grader's mean score, if any gave one. A gated run's are without its judges'. */
  scores?: DecisionHead['scores'];
  progress: Omit<Counters, 'revision'> & { planned: number };
}

export async function summarise(db: Db, run: StoredRun, now: Date): Promise<RunSummary> {
  const { plan } = run;
  const { head, stale } = await readSealStatus(db, run, now);
  const { request, open, halt, cancelled } = await readWorkState(db, run);
  const { revision, ...counters } = await readCounters(db, run);
  const isDeciding = request !== undefined && !halt && head?.revision !== revision;
  // A judge's mean could tell a blind voter its score of the case.
  const scores = Object.entries(head?.scores ?? {}).filter(([grader]) => !plan.graders[grader]?.judge);
  return {
    run: run.id,
    suite: plan.suite.name,
    created_at: plan.created_at,
    state: cancelled ? 'cancelled' : open || isDeciding ? 'working' : halt || !head ? 'stopped' : 'decided',
    decision: head?.decision ?? null,
    may_ship: head !== undefined && conclusionOf({ ...head, stale, dataset: plan.dataset }).may_ship,
    stale: head ? stale : null,
    waiting: cancelled ? 0 : (head?.waiting ?? null),
    released: (await readRecords(db, { run }, ['release'])).length > 0,
    schedule: plan.schedule ?? null,
    baseline: plan.systems.baseline?.name ?? null,
    candidate: plan.systems.candidate.name,
    dataset: plan.dataset,
    pass_rate: head?.pass_rate ?? { baseline: null, candidate: null },
    ...(scores.length > 0 && { scores: Object.fromEntries(scores) }),
    progress: { planned: run.planned, ...counters },
  };
}

/** A try or a ranking, in the keys of a gated run. */
export interface UndecidedSummary extends Omit<RunSummary, 'state' | 'candidate'> {
  purpose: 'try' | 'rank';
  state: 'working' | 'stopped' | 'finished' | 'cancelled';
  /** A ranking has none. */
  candidate: string | null;
  /** The names of its systems. */
  systems: string[];
  /** Only of a try. Its counts are `null` when it was killed. */
  tried?: TryNotes & { fixed: number | null; regressed: number | null };
}

async function summariseUndecided(db: Db, run: StoredExperiment): Promise<UndecidedSummary> {
  const { plan } = run;
  const { open, cancelled } = await readWorkState(db, run);
  const { revision: _, ...counters } = await readCounters(db, run);
  const tried = plan.purpose === 'try' ? (run as StoredRun) : undefined;
  const ended = tried && (await readTrySummary(db, tried));
  // Its totals could be those of one case.
  const figures = ended && (await underBlindVote(db, run)).size === 0 ? ended : undefined;
  const { fixed = null, regressed = null } = figures ?? {};
  return {
    run: run.id,
    purpose: plan.purpose as UndecidedSummary['purpose'],
    suite: plan.suite.name,
    created_at: plan.created_at,
    state: cancelled ? 'cancelled' : open ? 'working' : counters.graded < run.planned ? 'stopped' : 'finished',
    decision: null,
    may_ship: false,
    stale: null,
    waiting: null,
    released: false,
    schedule: null,
    baseline: plan.systems.baseline?.name ?? null,
    candidate: plan.systems.candidate?.name ?? null,
    systems: Object.values(plan.systems).flatMap((system) => system?.name ?? []),
    dataset: plan.dataset,
    pass_rate: figures?.pass_rate ?? { baseline: null, candidate: null },
    ...(figures?.scores && { scores: figures.scores }),
    progress: { planned: run.planned, ...counters },
    ...(tried && { tried: { ...notesOf(tried.plan), fixed, regressed } }),
  };
}

export type ListedRun = ((RunSummary & { purpose: null }) | UndecidedSummary) & {
  /** Set when it is `stopped` because its command was killed, or no worker takes it. */
  waits_for: WaitsFor | null;
};

/** Unlike a page, a list is not read again a moment later, so it waits longer for Temporal. */
const PATIENCE_MS = 8000;

/** The store cannot tell that a command was killed. Only a run that it has as working costs a call to Temporal. */
async function withLiveState(workspace: Workspace, run: StoredExperiment, summary: ListedRun): Promise<ListedRun> {
  if (summary.state !== 'working') return summary;
  const waits_for = await (await import('./unattended')).unattended(workspace, run, PATIENCE_MS);
  return waits_for ? { ...summary, state: 'stopped', waits_for } : summary;
}

export interface RunsOptions {
  suite?: string;
  /** Only gated runs, only tries or only rankings. */
  kind?: 'run' | 'try' | 'rank';
  /** Default: 50. */
  limit?: number;
  /** Only runs older than this one. */
  before?: string;
}

/** Newest first. */
export async function runs(
  workspace: Workspace,
  { suite, kind, limit = 50, before }: RunsOptions = {},
): Promise<ListedRun[]> {
  const store = await workspace.existingStore();
  if (!store) return [];
  const older = before === undefined ? undefined : (await workspace.experiment(before)).run.number;
  const summaries: Promise<ListedRun>[] = [];
  const filter = { suite, limit, before: older };
  const listed = kind === 'run' ? listRuns(store.db, filter) : listExperiments(store.db, { ...filter, purpose: kind });
  for (const run of await listed) {
    const summary = isGated(run)
      ? { ...(await summarise(store.db, run, workspace.clock())), purpose: null }
      : await summariseUndecided(store.db, run);
    summaries.push(withLiveState(workspace, run, { ...summary, waits_for: null }));
  }
  return Promise.all(summaries);
}
