import { turnCount } from '../cases/inputs';
import type { Case } from '../cases/types';
import type { SuiteConfig } from '../suite/schema';
import { estimateQuestion } from '../systems/estimate';
import { PROPERTY_PROMPT } from './judges/prompts';
import { estimateJudging, isJudge, judgeOf, promptOf } from './judging';
import { graderNamed } from './settle';

/** The most calls that one grader makes for one sample, and their cost. `undefined` when it asks no judge. */
export async function estimateGrader(config: SuiteConfig, testCase: Case, name: string) {
  const model = judgeOf(config, name);
  const calls = model ? estimateJudging(config, testCase, [name]) : 0;
  if (!model || calls === 0) return undefined;
  const grader = graderNamed(config, name);
  const { system, closing } = isJudge(grader) ? promptOf(grader) : PROPERTY_PROMPT;
  const rubric = (grader && 'rubric' in grader ? grader.rubric : testCase.rubric) ?? '';
  const material = [system, closing, rubric, testCase.input, testCase.reference ?? ''];
  const answers = turnCount(testCase) + Number(grader?.type === 'pairwise');
  const cost = await estimateQuestion(model, material, answers);
  return { calls, cost_usd: cost === null ? null : cost * calls };
}
