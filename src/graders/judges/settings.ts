import { fingerprint, seededShare } from '../../common/hash';
import type { Case } from '../../model/case';
import { CONTROL } from '../../model/experiment';
import type { ModelConfig } from '../../systems/schema';
import { expectationsOf } from '../properties/expectations';
import { helperOf } from '../properties/hand-on';
import { type GraderConfig, graderDefinition } from '../schema';
import { graderNamed } from '../settle';
import type { GradingConfig, Subject } from '../types';
import * as prompts from './prompts';

/** What its type says of a grader that is a judge; `undefined` for any other, and for a property field. */
export function judgeDefinition(grader: GraderConfig | undefined) {
  const definition = grader && graderDefinition(grader);
  return definition?.by === 'judge' ? definition : undefined;
}

export const isJudge = (grader: GraderConfig | undefined) => judgeDefinition(grader) !== undefined;

export const needsOf = (grader: GraderConfig | undefined) => grader && judgeDefinition(grader)?.needs?.(grader);

/** Set when the judge itself is asked for a score. */
export const scaleOfJudge = (grader: GraderConfig | undefined) => (isJudge(grader) ? grader?.scale : undefined);

/** It sets the candidate's answer beside the baseline's, and so grades only the candidate. */
export const needsBaseline = (config: GradingConfig, name: string) => needsOf(graderNamed(config, name)) === 'baseline';

/** The property fields that can ask a judge. */
export const JUDGED_FIELDS = ['must_include', 'action', 'rubric'] as const;

const isJudgedField = (name: string): name is (typeof JUDGED_FIELDS)[number] =>
  JUDGED_FIELDS.some((field) => field === name);

/** The model that a grader may ask, if any. */
export function judgeOf(config: GradingConfig, name: string): ModelConfig | undefined {
  const grader = graderNamed(config, name);
  if (isJudge(grader)) return grader?.judge ?? config.judge;
  return isJudgedField(name) ? config.judge : undefined;
}

/** The most questions that a property field of this case can put to the judge. */
export function fieldQuestions(testCase: Case, name: string): number {
  if (!isJudgedField(name)) return 0;
  const helper = helperOf(testCase) ?? (name === 'rubric' ? 'judge' : undefined);
  return helper === 'judge' ? expectationsOf(testCase, name).length : 0;
}

/** The most judge calls for one of the candidate's samples, before `judge_share` and retries. */
export function estimateJudging(config: GradingConfig, testCase: Case, graders: string[]): number {
  return graders.reduce((calls, name) => {
    if (graderNamed(config, name)?.embedder) return calls + 1;
    const judge = judgeDefinition(graderNamed(config, name));
    return calls + (judge ? (judge.calls ?? 1) : fieldQuestions(testCase, name));
  }, 0);
}

export const promptOf = (grader: GraderConfig | undefined): prompts.Prompt =>
  (grader && judgeDefinition(grader)?.prompt(grader)) ?? prompts.PROPERTY_PROMPT;

/** What a calibration is bound to: all that shapes the verdict, and not where the model is served or what it costs. */
export function judgeFingerprint(
  { type, model, params }: ModelConfig,
  grader: GraderConfig | undefined,
  name: string,
): string {
  // Property fields share a prompt, but a judge that finds facts well may still misread actions.
  const instructions = isJudge(grader)
    ? [promptOf(grader), { ...grader, where: undefined, stage: undefined, judge: undefined, max_drop: undefined }]
    : [name, prompts.PROPERTY_PROMPT, prompts.ITEM_QUESTIONS, prompts.ACTION_MEANINGS];
  return fingerprint({ type, model, params, instructions });
}

/** The graders that owe this sample a verdict. */
export function gradersDue(
  config: GradingConfig,
  subject: Pick<Subject, 'case' | 'graders' | 'system'>,
  seed: number,
): string[] {
  const sparesControl = (name: string) => (graderNamed(config, name) ? needsBaseline(config, name) : name === 'human');
  const notJudge = (name: string) => !isJudge(graderNamed(config, name));
  const { judge_share: share } = config;
  const skipsJudges =
    share !== undefined &&
    !subject.case.critical &&
    subject.graders.some((name) => notJudge(name) && !sparesControl(name)) &&
    seededShare(seed, 'judge_share', subject.case.id) >= Number(share);
  const due = skipsJudges ? subject.graders.filter(notJudge) : subject.graders;
  return subject.system !== CONTROL ? due : due.filter((name) => !sparesControl(name));
}
