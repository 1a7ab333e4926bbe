import { resolve } from 'node:path';
import { InputError } from '../../common/errors';
import { fingerprint } from '../../common/hash';
import { scrub } from '../../common/secrets';
import { plural } from '../../common/words';
import { sumKnown } from '../../compare/metrics/sums';
import { servedJudges } from '../../compare/tally/facts';
import { labelReaderFor } from '../../datasets/labels/label';
import { contentOf, readLabels } from '../../datasets/labels/read';
import { type CalibrationReport, reportOf, withoutOutputs } from '../../datasets/labels/report';
import { judgeNamed, routeOf } from '../../datasets/labels/subject';
import { Problems } from '../../files/problems';
import type { ReadOptions } from '../../files/types';
import { checkGraders } from '../../graders/checks';
import { type CalibrationSettings, calibrate as compare } from '../../graders/judges/calibration';
import { agreementIn, calibrateScores, inBoth } from '../../graders/judges/score-calibration';
import { scaleOfJudge } from '../../graders/judges/settings';
import { graderNamed } from '../../graders/settle';
import type { Scale, Verdict } from '../../model/verdict';
import { createMask } from '../../privacy/mask';
import { maskFields } from '../../privacy/mask-fields';
import { readSuiteFile, type SuiteFile } from '../../suite/file';
import { NotFoundError, type Workspace } from '../workspace';
import {
  type JudgedOutput,
  judgedOutputs,
  labelledItems,
  readCalibrations,
  saveCalibration,
  scoredOutputs,
} from './calibration-record';
import { correctedMeans } from './corrected-means';
import { costsOf, type JudgingOptions, prepareJudging } from './judge-labels';
import { labelledUnderVote } from './under-vote';

export interface CalibrateOptions extends JudgingOptions, Pick<ReadOptions, 'encoding' | 'sheet'> {
  /** The file of labelled outputs. */
  labels: string;
  /** Default: `docket.yaml`. */
  suite?: string;
  /** The run that you drew these outputs from, at random. Each `id` is then that of a case. */
  randomSampleOf?: string;
}

async function readSuite(workspace: Workspace, path: string | undefined): Promise<SuiteFile> {
  const problems = new Problems();
  const suite = await readSuiteFile(path, { ...workspace, needsCandidate: false }, problems);
  for (const finding of checkGraders(suite.config)) problems.add(suite.locate(finding));
  problems.throwIfAny();
  return suite;
}

/** The judge against people: in its verdicts, in its scores, or in both. */
function measure(judged: JudgedOutput[], scale: Scale | undefined, settings: CalibrationSettings) {
  const [labelled, scored] = [labelledItems(judged), scoredOutputs(judged)];
  const verdicts = compare(labelled, settings);
  if (!scale || scored.length === 0) return { ...verdicts, scores: null };
  const scores = calibrateScores(scored, scale, settings);
  const errors = judged.filter(({ verdict }) => verdict.verdict === 'error');
  return {
    ...verdicts,
    ...inBoth(scores, ...(labelled.length > 0 ? [verdicts] : [])),
    judge_errors: errors.map(({ case: { id }, verdict }) => ({ id, reason: scrub(verdict.reason) })),
    scores,
  };
}

/** Measures a grader's judge against people's labels, and stores its status, if it has one, for runs to read. */
export async function calibrateInFull(workspace: Workspace, grader: string, options: CalibrateOptions) {
  const { cwd } = workspace;
  const suite = await readSuite(workspace, options.suite);
  const { config } = suite;
  const judge = judgeNamed(config, grader);
  const settings = graderNamed(config, grader);
  const stated = options.randomSampleOf === undefined ? undefined : (await workspace.run(options.randomSampleOf)).run;

  const problems = new Problems();
  const { encoding, sheet } = options;
  const reading = { cwd, encoding, sheet, named: config.slice_by, readLabel: labelReaderFor(settings) };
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
  const result = measure(judged, scaleOfJudge(settings), { slice_by: config.slice_by, ...config.gate.calibration });
  const { status, confusion, judge_errors, scores } = result;
  const about = { suite: config.name, grader, ...judge, cost_usd: sumKnown(verdicts.flatMap(costsOf)) };
  const labels = fingerprint(items.map((item) => [contentOf(item), item.labels]));
  const store = await workspace.store();
  const corrected = await correctedMeans(store.db, about, items, stated);
  const means = corrected.flatMap(({ run, mean }) => (mean ? { run, mean } : []));
  const measured = {
    ...about,
    served_models: servedJudges(verdicts),
    confusion,
    ...(scores && { scores: agreementIn(scores) }),
    ...(means.length > 0 && { corrected: means }),
    judge_errors: judge_errors.length,
    labels,
  };
  const entry = { kind: 'calibration', run: null, at: workspace.clock().toISOString() } as const;
  const record = status && (await saveCalibration(store, { ...entry, ...measured, status }, judged));
  const left = { unlabelled_lines: unlabelled, settled_by_code: settled };
  return { report: reportOf(result, { ...about, record, corrected, ...left }, createMask(config.patterns)), items };
}

/** The same for anyone to read. That an output is not among the disagreements tells its verdict too, so none is listed. */
export async function calibrate(
  workspace: Workspace,
  grader: string,
  options: CalibrateOptions,
): Promise<CalibrationReport> {
  const { report, items } = await calibrateInFull(workspace, grader, options);
  if (!items.some(await labelledUnderVote((await workspace.store()).db, report.suite))) return report;
  workspace.say('No single output is listed, since a blind vote is open on a case among them.');
  return withoutOutputs(report);
}

/** Each output of a grader's last stored calibration, with its labels and the judge's raw replies, masked. */
export async function calibrationReplies(workspace: Workspace, grader: string, options: { suite?: string } = {}) {
  const { config } = await readSuite(workspace, options.suite);
  const store = await workspace.existingStore();
  const records = store ? await readCalibrations(store.db, config.name) : [];
  const record = records.findLast((one) => one.grader === grader);
  if (!store || !record) throw new NotFoundError(`The store holds no calibration of ${JSON.stringify(grader)}.`);
  const isUnderVote = await labelledUnderVote(store.db, config.name);
  const judged = await judgedOutputs(store.db, record);
  const shown = judged.filter((one) => !isUnderVote(one));
  if (shown.length < judged.length)
    workspace.say(`Left out: ${plural(judged.length - shown.length, 'output')} under an open blind vote.`);
  return { record, outputs: maskFields(shown, createMask(config.patterns)) };
}
