import { resolve } from 'node:path';
import { InputError } from '../../common/errors';
import { fingerprint } from '../../common/hash';
import { sumKnown } from '../../compare/metrics/sums';
import { servedJudges } from '../../compare/tally/facts';
import { contentOf, readLabels } from '../../datasets/labels/read';
import { type CalibrationReport, reportOf } from '../../datasets/labels/report';
import { judgeNamed, routeOf } from '../../datasets/labels/subject';
import { Problems } from '../../files/problems';
import type { ReadOptions } from '../../files/types';
import { checkGraders } from '../../graders/checks';
import { calibrate as compare } from '../../graders/judges/calibration';
import { isJudge } from '../../graders/judges/settings';
import { graderNamed } from '../../graders/settle';
import type { Verdict } from '../../model/verdict';
import { createMask } from '../../privacy/mask';
import { maskFields } from '../../privacy/mask-fields';
import { readSuiteFile, type SuiteFile } from '../../suite/file';
import { NotFoundError, type Workspace } from '../workspace';
import { judgedOutputs, labelledItems, readCalibrations, saveCalibration } from './calibration-record';
import { costsOf, type JudgingOptions, prepareJudging } from './judge-labels';

export interface CalibrateOptions extends JudgingOptions, Pick<ReadOptions, 'encoding' | 'sheet'> {
  /** The file of labelled outputs. */
  labels: string;
  /** Default: `docket.yaml`. */
  suite?: string;
}

async function readSuite(workspace: Workspace, path: string | undefined): Promise<SuiteFile> {
  const problems = new Problems();
  const suite = await readSuiteFile(path, workspace, problems);
  for (const finding of checkGraders(suite.config)) problems.add(suite.locate(finding));
  problems.throwIfAny();
  return suite;
}

/** Measures a grader's judge against people's labels, and stores its status, if it has one, for runs to read. */
export async function calibrate(
  workspace: Workspace,
  grader: string,
  options: CalibrateOptions,
): Promise<CalibrationReport> {
  const { cwd } = workspace;
  const suite = await readSuite(workspace, options.suite);
  const { config } = suite;
  const judge = judgeNamed(config, grader);
  const settings = graderNamed(config, grader);
  const inverted = isJudge(settings) && settings?.not === true;

  const problems = new Problems();
  const reading = { cwd, encoding: options.encoding, sheet: options.sheet, named: config.slice_by, inverted };
  const { outputs, unlabelled } = await readLabels(resolve(cwd, options.labels), reading, problems);
  const settled: CalibrationReport['settled_by_code'] = [];
  const items = outputs.filter((item) => {
    const route = routeOf(config, grader, item);
    if (route.fault) problems.add({ file: item.file, line: item.line, message: route.fault });
    if (route.settled) settled.push({ id: item.case.id, reason: route.settled });
    return !route.fault && !route.settled;
  });
  const judgeAll = await prepareJudging(workspace, suite, grader, items, problems);
  problems.throwIfAny();
  if (items.length === 0) {
    const message = `code settles every line, so no judge would be asked. For the first: ${settled[0]?.reason}`;
    throw new InputError({ file: options.labels, message });
  }

  const verdicts = await judgeAll(options);
  const judged = items.map(({ file: _, line: __, ...item }, at) => ({ ...item, verdict: verdicts[at] as Verdict }));
  const result = compare(labelledItems(judged), { slice_by: config.slice_by, ...config.gate.calibration });
  const { status, confusion, judge_errors } = result;
  const about = { suite: config.name, grader, ...judge, cost_usd: sumKnown(verdicts.flatMap(costsOf)) };
  const labels = fingerprint(items.map((item) => [contentOf(item), item.labels]));
  const measured = {
    ...about,
    served_models: servedJudges(verdicts),
    confusion,
    judge_errors: judge_errors.length,
    labels,
  };
  const entry = { kind: 'calibration', run: null, at: workspace.clock().toISOString() } as const;
  const record = status && (await saveCalibration(await workspace.store(), { ...entry, ...measured, status }, judged));
  const left = { unlabelled_lines: unlabelled, settled_by_code: settled };
  return reportOf(result, { ...about, record, ...left }, createMask(config.patterns));
}

/** Each output of a grader's last stored calibration, with its labels and the judge's raw replies, masked. */
export async function calibrationReplies(workspace: Workspace, grader: string, options: { suite?: string } = {}) {
  const { config } = await readSuite(workspace, options.suite);
  const store = await workspace.existingStore();
  const records = store ? await readCalibrations(store.db, config.name) : [];
  const record = records.findLast((one) => one.grader === grader);
  if (!store || !record) throw new NotFoundError(`The store holds no calibration of ${JSON.stringify(grader)}.`);
  return { record, outputs: maskFields(await judgedOutputs(store.db, record), createMask(config.patterns)) };
}
