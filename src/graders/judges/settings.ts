import { fingerprint, seededShare } from '../../common/hash';
import type { Case } from '../../model/case';
import { CONTROL } from '../../model/experiment';
import type { ModelConfig } from '../../systems/schema';
import { expectationsOf } from '../properties/expectations';
import { helperOf } from '../properties/hand-on';
import type { ConfigOf, GraderConfig } from '../schema';
import { graderNamed } from '../settle';
import type { GradingConfig, Subject } from '../types';
import * as prompts from './prompts';

export type JudgeConfig = ConfigOf<'judge' | 'pairwise' | 'faithfulness'>;

export function isJudge(grader: GraderConfig | undefined): grader is JudgeConfig {
  return grader?.type === 'judge' || grader?.type === 'pairwise' || grader?.type === 'faithfulness';
}

/** The property fields that can ask a judge. */
export const JUDGED_FIELDS = ['must_include', 'action', 'rubric'] as const;

const isJudgedField = (name: string): name is (typeof JUDGED_FIELDS)[number] =>
  JUDGED_FIELDS.some((field) => field === name);

/** The model that a grader may ask, if any. */
export function judgeOf(config: GradingConfig, name: string): ModelConfig | undefined {
  const grader = graderNamed(config, name);
  if (isJudge(grader)) return grader.judge ?? config.judge;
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
    const grader = graderNamed(config, name);
    if (!isJudge(grader)) return calls + fieldQuestions(testCase, name);
    return calls + (grader.type === 'pairwise' ? 2 : 1);
  }, 0);
}

export function promptOf(grader: JudgeConfig): prompts.Prompt {
  if (grader.type === 'pairwise') return prompts.PAIRWISE_PROMPT;
  if (grader.type === 'faithfulness') return prompts.FAITHFULNESS_PROMPT;
  return grader.categories ? prompts.categoryPrompt(Object.keys(grader.categories)) : prompts.PROPERTY_PROMPT;
}

/** What a calibration is bound to: all that shapes the verdict, and not where the model is served or what it costs. */
export function judgeFingerprint(
  { type, model, params }: ModelConfig,
  grader: GraderConfig | undefined,
  name: string,
): string {
  // Property fields share a prompt, but a judge that finds facts well may still misread actions.
  const instructions = isJudge(grader)
    ? [promptOf(grader), { ...grader, where: undefined, stage: undefined, judge: undefined }]
    : [name, prompts.PROPERTY_PROMPT, prompts.ITEM_QUESTIONS, prompts.ACTION_MEANINGS];
  return fingerprint({ type, model, params, instructions });
}

/** The graders that owe this sample a verdict. */
export function gradersDue(
  config: GradingConfig,
  subject: Pick<Subject, 'case' | 'graders' | 'system'>,
  seed: number,
): string[] {
  const sparesControl = (name: string) => {
    const grader = graderNamed(config, name);
    return grader ? grader.type === 'pairwise' : name === 'human';
  };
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
