import { isHeldOut } from '../../cases/splits';
import { InputError } from '../../common/errors';
import type { JsonObject } from '../../common/json';
import type { BacklogItem } from '../../compare/tally/types';
import { underBlindVote } from '../../decisions/blind-guard';
import { readFacts } from '../../decisions/tallies';
import type { PlannedCase } from '../../model/plan';
import { createMask } from '../../privacy/mask';
import { maskValues } from '../../privacy/mask-json';
import { rangeOf } from '../../store/cases';
import { readRecords } from '../../store/records';
import { findRun, type StoredRun } from '../../store/runs';
import type { Db } from '../../store/store';
import { caseOf, currentResults } from '../runs/results';
import { LATEST, type Workspace } from '../workspace';
import { lineOfSample, writeLines } from './draw';

export interface BacklogOptions {
  /** Only this run's. Default: that of all runs of `suite`. */
  run?: string;
  /** A suite's name. Default: that of the newest run. */
  suite?: string;
  grader?: string;
}

export interface Backlog {
  suite: string;
  /** Newest run first. `judge`: the grader asks one, and the item can be exported as a label. */
  items: (BacklogItem & { run: string; judge: boolean })[];
}

async function runsWithAnswers(db: Db, suite: string): Promise<StoredRun[]> {
  const ids = new Set((await readRecords(db, { suite }, ['label', 'review'])).flatMap(({ run }) => run ?? []));
  const runs = await Promise.all([...ids].map((id) => findRun(db, id)));
  return runs.filter((run) => run !== undefined).sort((a, b) => b.number - a.number);
}

/** The verdicts that people overruled, and the cases where they gave the cause "grader wrong". */
export async function backlog(workspace: Workspace, options: BacklogOptions = {}): Promise<Backlog> {
  const { store, run: named } = await workspace.run(options.run ?? LATEST);
  const suite = options.suite ?? (named.plan.noise_of ?? named.plan.suite).name;
  const items = new Map<string, Backlog['items'][number]>();
  for (const run of options.run === undefined ? await runsWithAnswers(store.db, suite) : [named]) {
    const results = await currentResults(workspace, run);
    const withheld = await underBlindVote(store.db, run);
    for (const item of results.evaluation.calibration_backlog.filter((one) => !withheld.has(one.case))) {
      const { grader, kind, output_hash } = item;
      if (options.grader !== undefined && grader !== options.grader) continue;
      const { content, subject } = await results.caseAt((await caseOf(store.db, run, item.case)).position);
      // An answer that carried over to later runs is still one item.
      const key = JSON.stringify([item.case, grader, kind, content, output_hash ?? subject]);
      const judge = grader !== null && run.plan.graders[grader]?.judge !== undefined;
      if (!items.has(key)) items.set(key, { ...item, run: run.id, judge });
    }
  }
  return { suite, items: [...items.values()] };
}

/** A review blames the grader for the whole case, so for each output that the judge failed. */
async function linesOf(db: Db, run: StoredRun, planned: PlannedCase, grader: string, item: BacklogItem) {
  const { cases } = await readFacts(db, run, rangeOf(planned));
  const meant = cases[0]?.samples.filter(({ role, output_hash, verdicts }) => {
    if (role !== item.role) return false;
    if (item.output_hash !== null) return output_hash === item.output_hash;
    return verdicts.some((one) => one.grader === grader && one.by === 'judge' && one.verdict === 'fail');
  });
  const lines = await Promise.all((meant ?? []).map((sample) => lineOfSample(db, run, planned, grader, sample)));
  return lines.filter((line) => line !== undefined);
}

export interface BacklogExportOptions extends BacklogOptions {
  grader: string;
  /** A new `.jsonl` or `.csv` file. */
  out: string;
  /** Leave matches of the privacy patterns as they are stored. */
  unmask?: boolean;
}

/** Writes a judge's backlog as labels for `calibrate`. They were chosen for its mistakes, so they count towards no status. */
export async function exportBacklog(workspace: Workspace, options: BacklogExportOptions) {
  const { grader, out, unmask } = options;
  const lines = new Map<string, JsonObject>();
  let held_out = 0;
  for (const item of (await backlog(workspace, options)).items.filter(({ judge }) => judge)) {
    const { store, run } = await workspace.run(item.run);
    const planned = await caseOf(store.db, run, item.case);
    if (isHeldOut(planned.case)) {
      held_out++;
      continue;
    }
    const mask = createMask(run.plan.suite.patterns);
    const said = { label: item.kind === 'miss' ? 'fail' : 'pass', chosen_by_verdict: 'yes', drawn_from: run.id };
    for (const line of await linesOf(store.db, run, planned, grader, item)) {
      const shown = { ...(unmask ? line : maskValues(line, mask)), id: line.id ?? null };
      for (const labeller of item.by) lines.set(JSON.stringify([line.id, labeller]), { ...shown, ...said, labeller });
    }
  }
  if (lines.size === 0) {
    const apart = held_out > 0 ? ', apart from held-out cases' : '';
    throw new InputError(`The backlog holds no verdict of a judge of ${JSON.stringify(grader)}${apart}.`);
  }
  await writeLines(workspace.cwd, out, [...lines.values()]);
  return { grader, file: out, labels: lines.size, held_out };
}
