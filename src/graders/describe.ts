import { fingerprint } from '../common/hash';
import { matchesWhere, scopeFields } from '../common/where';
import type { Case } from '../model/case';
import { PROBE, probeKindOf } from '../model/probe';
import type { Decider, GraderInfo } from '../model/verdict';
import { fieldQuestions, judgeFingerprint, judgeOf } from './judges/settings';
import { expectationsOf, PROPERTY_FIELDS } from './properties/expectations';
import type { GraderConfig } from './schema';
import { filesOfGrader, graderDefinition } from './schema';
import { graderNamed } from './settle';
import type { GradingConfig } from './types';

export { caseWarnings, checkCase, checkGraders, graderWarnings } from './checks';

/**
 * The names of the graders that apply to a case: its property fields, the suite's, and `human` if it asks for one.
 * The suite's expect an ordinary answer, so a probe gets only those whose `where` asks for probes.
 */
export function gradersFor(config: GradingConfig, testCase: Case): string[] {
  const names: string[] = PROPERTY_FIELDS.filter(
    (field) => (testCase.turns || testCase[field] !== undefined) && expectationsOf(testCase, field).length > 0,
  );
  const isProbe = probeKindOf(testCase) !== undefined;
  if (isProbe) names.push(PROBE);
  for (const [name, { where }] of Object.entries(config.graders)) {
    if (isProbe && where?.[PROBE] === undefined) continue;
    if (!where || matchesWhere(scopeFields(testCase), where)) names.push(name);
  }
  if (testCase.helpers?.includes('human') && !names.includes('human')) names.push('human');
  return names;
}

/** Who has the last word on a property field, or on the `human` that a case asks for. */
function deciderOfField(name: string, hasJudge: boolean): Decider {
  if (name === 'rubric') return hasJudge ? 'judge' : 'human';
  return name === 'human' ? 'human' : 'code';
}

/** `not` swaps what is wanted, and so the direction too. */
const isLowerBetter = ({ better, not }: GraderConfig) => (better === 'lower') !== Boolean(not);

/** With `cases`, a property field is given a judge only if one of them can send it a question. */
export function describeGraders(
  config: GradingConfig,
  names: Set<string>,
  fileHashes: Record<string, string>,
  cases?: Case[],
): Record<string, GraderInfo> {
  function describe(name: string): GraderInfo {
    const grader = graderNamed(config, name);
    const type = grader?.type ?? name;
    const asks = grader || !cases || cases.some((testCase) => fieldQuestions(testCase, name) > 0);
    const model = asks ? judgeOf(config, name) : undefined;
    const judge = model && { model: model.model, fingerprint: judgeFingerprint(model, grader, name) };
    const files =
      grader && filesOfGrader(grader).map((file) => (Object.hasOwn(fileHashes, file) ? fileHashes[file] : null));
    const patterns = name === 'must_not_contain' ? config.patterns : undefined;
    const scale = grader && (grader.scale ?? graderDefinition(grader).scale?.(grader));
    const measure = grader && graderDefinition(grader).measure?.(grader);
    const settings = { ...grader, judge: undefined };
    return {
      type,
      by: grader ? graderDefinition(grader).by : deciderOfField(name, judge !== undefined),
      version: fingerprint({ type, settings, files, patterns, judge }),
      ...(grader?.stage !== undefined && { stage: grader.stage }),
      ...(grader && isLowerBetter(grader) && { better: 'lower' }),
      ...(grader?.max_drop === false && { max_drop: false }),
      ...(scale && { scale }),
      ...(measure && { measure }),
      ...(judge && { judge }),
      ...(grader?.embedder && { embedder: grader.embedder.model }),
    };
  }
  return Object.fromEntries([...names].map((name) => [name, describe(name)]));
}
