import { messageOf } from '../common/errors';
import type { Case } from '../model/case';
import { GuardedRegex } from '../privacy/guarded-regex';
import { fieldQuestions, isJudge, judgeOf } from './judges/settings';
import { EMPTY_REPLY } from './needs';
import { expectationsOf, PROPERTY_FIELDS } from './properties/expectations';
import { LooseText } from './reading/text';
import type { ConfigOf, GraderConfig } from './schema';
import { graderNamed, stepOf } from './settle';
import type { GradingConfig } from './types';

interface GraderProblem {
  path: (string | number)[];
  message: string;
}

const NO_JUDGE = 'needs a judge, and the suite sets none; add one such as judge: { type: openai, model: … }';

function faultOf(work: () => unknown): string | undefined {
  try {
    work();
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

function categoriesFault({ categories, passing }: ConfigOf<'judge'>): string | undefined {
  if (!categories && !passing) return undefined;
  if (!categories || !passing) return 'categories and passing go together';
  const names = Object.keys(categories);
  if (new Set(names.map((name) => name.trim().toLowerCase())).size < names.length) {
    return 'two categories differ only in letter case';
  }
  const unknown = passing.find((name) => !names.includes(name));
  if (unknown !== undefined) return `${unknown} is not one of the categories: ${names.join(', ')}`;
  return names.every((name) => passing.includes(name)) ? 'every category passes, so it could never fail' : undefined;
}

/** Each fault, with the key that it is about. */
function* faultsOfGrader(
  config: GradingConfig,
  name: string,
  grader: GraderConfig,
): Generator<[string[], string | undefined]> {
  if ([...PROPERTY_FIELDS, EMPTY_REPLY].includes(name) || (name === 'human' && grader.type !== 'human')) {
    yield [[], `${name} is the name of a built-in grader of cases; choose another`];
  }
  if (isJudge(grader) && !judgeOf(config, name)) yield [[], `${name} ${NO_JUDGE}`];
  if (grader.type === 'judge') yield [['passing'], categoriesFault(grader)];
  if (grader.type === 'pairwise' && config.baseline === undefined)
    yield [[], `${name} compares with the baseline, and the suite has none`];
  const hasValue = 'value' in grader && grader.value !== undefined;
  if (hasValue && grader.reference !== undefined) yield [['value'], 'give value or reference, not both'];
  if (grader.type === 'sum' && grader.total !== undefined && (hasValue || grader.reference !== undefined)) {
    yield [['total'], 'give total, value or reference, not two of them'];
  }
  const extract = 'extract' in grader ? grader.extract : undefined;
  const badExtract = extract === undefined ? undefined : faultOf(() => new GuardedRegex(extract));
  if (badExtract) return yield [['extract'], badExtract];
  if (grader.type === 'json_schema' && typeof grader.schema === 'string') return;
  const fault = faultOf(() => stepOf(config, name));
  const key = fault?.includes('known locale') ? 'locale' : grader.type === 'json_schema' ? 'schema' : 'value';
  yield [key in grader ? [key] : [], fault];
}

/** What is wrong with a suite's graders and patterns, beyond their form. */
export function checkGraders(config: GradingConfig): GraderProblem[] {
  const problems: GraderProblem[] = [];
  for (const [name, grader] of Object.entries(config.graders)) {
    for (const [keys, message] of faultsOfGrader(config, name, grader)) {
      if (message) problems.push({ path: ['graders', name, ...keys], message });
    }
  }
  for (const [name, source] of Object.entries(config.patterns ?? {})) {
    const message = faultOf(() => new GuardedRegex(source, 'i'));
    if (message) problems.push({ path: ['patterns', name], message });
  }
  return problems;
}

/** What a case lacks that its graders need. The suite must have passed `checkGraders`. */
export function checkCase(config: GradingConfig, testCase: Case, graders: string[]): string[] {
  return graders.flatMap((name) => {
    const field = graderNamed(config, name) ? undefined : PROPERTY_FIELDS.find((known) => known === name);
    if (field && expectationsOf(testCase, field).some(({ text }) => new LooseText(text).isEmpty)) {
      return `${name} has an empty item`;
    }
    if (!config.judge && fieldQuestions(testCase, name) > 0) return `${name} ${NO_JUDGE}`;
    const fault = faultOf(() => stepOf(config, name).vet?.(testCase));
    return fault ? `grader ${name}: ${fault}` : [];
  });
}

/** A model that judges itself tends to favour its own answers. */
export function graderWarnings(config: GradingConfig): string[] {
  const models = [config.judge, ...Object.keys(config.graders).map((name) => judgeOf(config, name))];
  // A dated snapshot, or the same model through a gateway, is still that model.
  const family = (model: string) => model.toLowerCase().replace(/^.*\/|-(?:\d{4}-?\d\d-?\d\d|latest)$/g, '');
  const judges = new Set(models.flatMap((judge) => (judge ? family(judge.model) : [])));
  return Object.entries(config.systems).flatMap(([name, system]) =>
    (name === config.candidate || name === config.baseline) && 'model' in system && judges.has(family(system.model))
      ? `The judge is the model under test (${system.model}, in system ${name}), and may favour its own answers.`
      : [],
  );
}
