import { resolve } from 'node:path';
import { InputError } from '../../common/errors';
import { plural } from '../../common/words';
import * as coverage from '../../datasets/checklist/coverage';
import * as hygiene from '../../datasets/checklist/hygiene';
import { type CheckItem, type CheckOutcome, holds, toDo } from '../../datasets/checklist/item';
import * as method from '../../datasets/checklist/method';
import { readAnyLabel } from '../../datasets/labels/label';
import { type LabelledOutput, readLabels } from '../../datasets/labels/read';
import { casesUnderBlindVote } from '../../decisions/blind-guard';
import { Problems, quoted } from '../../files/problems';
import { probeKindOf } from '../../model/probe';
import type { RecordOf } from '../../model/records';
import { lastDecision } from '../../store/decisions';
import { readRecords } from '../../store/records';
import { readResults } from '../../store/results';
import { listRuns } from '../../store/runs';
import type { Db } from '../../store/store';
import { namedBaseline } from '../../suite/schema';
import type { LoadedSuite } from '../../suite/types';
import { openSystem } from '../../systems/open';
import { storedResultsOf } from '../../systems/schema';
import { calibrationReplies } from '../judges/calibrate';
import type { Workspace } from '../workspace';
import { markFailures, openCaseSet, unexplainedEdits } from './set';
import { exposureOf } from './status';

export interface CheckOptions {
  /** Default: `docket.yaml`. */
  suite?: string;
  /** A file of outputs that people have labelled, as `calibrate` reads it. */
  labels?: string;
  /** The ids of items to leave out. */
  skip?: string[];
}

export interface Checklist {
  suite: string;
  dataset: { version: string; cases: number };
  items: CheckItem[];
  to_do: number;
  warnings: string[];
}

/** Reading stored results runs no code of the user's, so their faults can be found here too. */
async function recordedResults({ config, dir, cases }: LoadedSuite): Promise<CheckOutcome | undefined> {
  let finding: CheckOutcome | undefined;
  for (const name of new Set([config.candidate, namedBaseline(config) ?? ''])) {
    const system = config.systems[name];
    const results = storedResultsOf(system);
    if (!system || !results) continue;
    const stored = await openSystem(system, { dir, timeout_s: config.timeout_s, retries: 0, share: 1 });
    const lacking = cases.map((one) => one.case).filter(({ id }) => !stored.storedRepeats?.(id));
    await stored.close();
    if (lacking.length > 0)
      return toDo(
        `${name} has no result for ${plural(lacking.length, 'case')}.`,
        `Add them to ${results.file}.`,
        lacking,
      );
    finding = holds('Each case has a recorded result.');
  }
  return finding;
}

/** Verdicts that the suite's newest run still asks of people. */
async function pendingVerdicts(db: Db, suite: string): Promise<number> {
  const [run] = await listRuns(db, { suite, limit: 1 });
  const decision = run && (await lastDecision(db, run));
  const results = run && decision && (await readResults(db, run, decision.number));
  return results?.evaluation.waiting.filter(({ kind }) => kind === 'verdict').length ?? 0;
}

/** Labels from a file, from each judge's last calibration, and from reviews of runs. */
async function labelling(
  workspace: Workspace,
  { config, path }: LoadedSuite,
  calibrations: RecordOf<'calibration'>[],
  file?: string,
) {
  const samples = new Map<string, method.LabelledSample>();
  const add = (key: string, id: string, name: string, label: string) =>
    samples.set(key, { id, labels: (samples.get(key)?.labels ?? new Map()).set(name, label) });
  const addAll = (grader: string, outputs: Pick<LabelledOutput, 'case' | 'labels'>[]) => {
    for (const { case: one, labels } of outputs)
      for (const { labeller = '', label, score } of labels)
        add(`${grader}/${one.id}`, one.id, labeller, label ?? String(score));
  };
  const db = (await workspace.existingStore())?.db;
  let unlabelled = db ? await pendingVerdicts(db, config.name) : 0;
  if (file === undefined) {
    for (const grader of new Set(calibrations.map(({ grader }) => grader))) {
      addAll(grader, (await calibrationReplies(workspace, grader, { suite: path })).outputs);
    }
  } else {
    const problems = new Problems();
    const read = await readLabels(
      resolve(workspace.cwd, file),
      { cwd: workspace.cwd, named: [], readLabel: readAnyLabel },
      problems,
    );
    problems.throwIfAny();
    addAll('', read.outputs);
    unlabelled += read.unlabelled.length;
  }
  const withheld = db && (await casesUnderBlindVote(db, config.name));
  for (const { content, grader, output_hash, case_id, by, verdict } of db
    ? await readRecords(db, { suite: config.name }, ['label'])
    : []) {
    if (!withheld?.has(case_id)) add(`${content}/${grader}/${output_hash}`, case_id, by.name, verdict);
  }
  return method.labels([...samples.values()], unlabelled);
}

/** Goes through the checklist for an evaluation set. It calls nothing, needs no key and writes nothing. */
export async function check(workspace: Workspace, options: CheckOptions = {}): Promise<Checklist> {
  const set = await openCaseSet(workspace, options.suite, { needsCandidate: true });
  const { suite } = set;
  const { config } = suite;
  const cases = suite.cases.map((one) => one.case);
  const store = await workspace.existingStore();
  const calibrations = store ? await readRecords(store.db, { suite: config.name }, ['calibration']) : [];
  const edits = await markFailures(workspace, suite, await unexplainedEdits(workspace, set));
  // A probe repeats its original's question on purpose, and has its own criterion and expectation.
  const ordinary = suite.cases.filter((one) => !probeKindOf(one.case));
  const ordinaryCases = ordinary.map((one) => one.case);
  const findings: Record<string, CheckOutcome | undefined> = {
    size: coverage.size(cases),
    criteria: coverage.criteria(ordinaryCases, config),
    real_cases: coverage.realCases(cases),
    personal_data: hygiene.personalData(cases, config),
    slice_coverage: coverage.sliceCoverage(cases),
    slice_sizes: coverage.sliceSizes(cases, config),
    properties: coverage.properties(
      ordinaryCases,
      config,
      ordinary.map(({ graders }) => graders),
    ),
    recorded_results: await recordedResults(suite),
    labels: await labelling(workspace, suite, calibrations, options.labels),
    judges: method.judges(suite, calibrations),
    gate: method.gate(config),
    critical_cases: coverage.critical(cases),
    comparison: method.comparison(config),
    duplicates: hygiene.duplicates(ordinary),
    held_out: hygiene.heldOut(await exposureOf(workspace, suite)),
    changelog: hygiene.changelog(set.entries.length, edits),
  };
  const { skip = [] } = options;
  const unknown = skip.find((id) => !Object.hasOwn(findings, id));
  if (unknown !== undefined)
    throw new InputError(`There is no item ${quoted(unknown)}. They are ${Object.keys(findings).join(', ')}.`);
  const items = Object.entries(findings).flatMap(([id, finding]) =>
    finding && !skip.includes(id) ? { id, ...finding } : [],
  );
  return {
    suite: config.name,
    dataset: { version: suite.pins.cases, cases: cases.length },
    items,
    to_do: items.filter(({ status }) => status === 'to_do').length,
    warnings: suite.warnings,
  };
}
