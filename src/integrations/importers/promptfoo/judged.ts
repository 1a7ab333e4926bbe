import { asText, isJsonObject, type Json, type JsonObject } from '../../../common/json';
import { DEFAULT_JUDGE } from '../../templates/suite-text';
import type { Assertion } from '../checks/plan';
import { type Check, Unconvertible } from '../conversion';
import type { Located } from '../located';
import { numberIn, type Subject, transformsOf, typeOf } from './assertion';
import { SIMILAR_TYPES } from './assertion-types';
import { DEFAULT_EMBEDDER, embedderOf, isEmbedder, modelOf } from './models';
import { templateOf } from './nunjucks';
import { argumentPickedBy, pickedBy } from './paths';
import { isFileReference } from './project';
import { filledPrompt } from './prompts';
import { type Provider, providerOf } from './providers';
import { setting } from './tests';
import { asksOnlyForScore, scalesIn, showsOnlyPass } from './tracked';

const FACTUALITY = {
  subset: 'The output says part of what the reference says, and agrees with it.',
  superset: 'The output says all that the reference says and more, and agrees with it.',
  agree: 'The output says the same as the reference.',
  disagree: 'The output contradicts the reference.',
  differButFactual: 'They differ in a way that does not matter to the facts.',
};

const ABOUT_CONTEXT: Record<string, string> = {
  'context-faithfulness':
    'What share of the claims in ANSWER does CONTEXT support? What you know yourself does not count.',
  'context-recall':
    "What share of the statements in the reference's `expected` does CONTEXT support? Do not judge ANSWER.",
  'context-relevance':
    "What share of the sentences of CONTEXT is needed to answer the input's `query`? Do not judge ANSWER.",
};

/** An assertion that a model decides. */
interface Asked extends Assertion {
  item: Located;
  subject: Subject;
}
type Question = Omit<Check, 'name'>;

const own = ({ item, subject }: Pick<Asked, 'item' | 'subject'>, key: string) =>
  item.at(key).isSet ? item.at(key) : setting(subject.test, 'options', key);

/** The provider that is named for `text` or for `embedding`. */
async function providerFor(asked: Asked, job: 'text' | 'embedding'): Promise<Provider | undefined> {
  const given = own(asked, 'provider');
  const [entry] = await asked.subject.project.listed(given.at(job).isSet ? given.at(job) : given);
  if (!entry) return undefined;
  if (given.at(job).isSet) return providerOf(entry);
  if (!entry.at('id').isSet && ['text', 'embedding', 'config'].some((key) => entry.at(key).isSet)) return undefined;
  const provider = providerOf(entry);
  // One provider for all of a test's assertions does only the job that it can.
  return asked.item.at('provider').isSet || isEmbedder(provider) === (job === 'embedding') ? provider : undefined;
}

async function judgeOf(asked: Asked): Promise<JsonObject | undefined> {
  const provider = await providerFor(asked, 'text');
  const named = await (provider && modelOf(provider, asked.subject.project))?.catch((error) => {
    throw error instanceof Unconvertible ? new Unconvertible(`its judge: ${error.message}`) : error;
  });
  if (named?.tools || named?.response_schema) throw new Unconvertible('its judge has tools or a schema of its own');
  if (asked.type !== 'search-rubric') return named;
  if (named && (named.type !== 'openai' || named.base_url))
    throw new Unconvertible("its judge is not OpenAI's; give a judge of yours its tool for searching");
  return { ...DEFAULT_JUDGE, ...named, api: 'responses', params: { tools: [{ type: 'web_search' }] } };
}

function textOf(value: Json | undefined): string {
  const text = asText(value ?? '').trim();
  if (text === '') throw new Unconvertible('it has no value');
  return text;
}

function scored(threshold: number): JsonObject {
  if (threshold <= 0 || threshold > 1) throw new Unconvertible('its threshold is not above 0 and at most 1');
  return { scale: [0, 1], threshold };
}

/** A rubric and its prompt without the case's variables, whose words must not change how it is read. */
async function writtenRubric(asked: Pick<Asked, 'item' | 'subject'>): Promise<string> {
  const parts = [own(asked, 'rubricPrompt'), asked.item.at('value')];
  const loaded = await Promise.all(parts.map(({ value }) => asked.subject.project.load(value ?? '')));
  return loaded.map(asText).join('\n');
}

/** Whether it is a rubric whose own prompt has the judge score every output, and pass it. */
export async function isScoringRubric(item: Located, subject: Subject): Promise<boolean> {
  if (typeOf(item) !== 'llm-rubric' || numberIn(item.at('threshold'))) return false;
  return own({ item, subject }, 'rubricPrompt').isSet && asksOnlyForScore(await writtenRubric({ item, subject }));
}

/** promptfoo's own prompt asks for 0 to 1. Another must say what it asks for. */
async function scaleOf(asked: Asked): Promise<[number, number]> {
  const [stated, other] = scalesIn(await writtenRubric(asked));
  if (stated && !other) return stated;
  if (!own(asked, 'rubricPrompt').isSet && !stated) return [0, 1];
  throw new Unconvertible('its rubric names no one scale, such as "on a scale of 1 to 5", which a judge needs here');
}

/** A `rubricPrompt` as instructions. The judge is shown the output apart from them. */
async function instructionsOf(asked: Asked): Promise<string> {
  const written = await asked.subject.project.load(own(asked, 'rubricPrompt').value ?? null);
  const rubric = asText(asked.value ?? '');
  const filled = filledPrompt(asText(written), { ...asked.subject.vars, output: '(the output)', rubric });
  const contents = [filled].flat().map((message) => (isJsonObject(message) ? message.content : message));
  if (contents.some((content) => typeof content !== 'string'))
    throw new Unconvertible('its rubricPrompt is more than text');
  const text = contents.join('\n\n');
  if (!asked.threshold && showsOnlyPass(await writtenRubric(asked)))
    throw new Unconvertible('its rubricPrompt shows the judge only a pass, so it may be a check or only a score');
  return `${text}${text.includes(rubric) ? '' : `\n\n${rubric}`}\n\nWhere this says how to write your reply, ignore that.`;
}

async function rubricText(asked: Asked): Promise<string> {
  const { type, value } = asked;
  if (own(asked, 'rubricPrompt').isSet) return instructionsOf(asked);
  const hasCriteria = type === 'g-eval' && Array.isArray(value) && value.length > 1;
  return hasCriteria ? `Score each of these, and give the mean:\n- ${value.map(asText).join('\n- ')}` : textOf(value);
}

/** One rubric for all cases, which points to the input that the judge is shown, where it only inserts variables. */
async function rubricForAll(asked: Asked): Promise<string | undefined> {
  const { type, item, subject } = asked;
  const written = item.at('value').value ?? '';
  const isPlain = !/\{[{%#]/.test((await writtenRubric(asked)).replace(/\{\{\s*\w+\s*\}\}/g, ''));
  if (!isPlain || typeof written !== 'string' || subject.isConversation || type === 'trajectory:goal-success')
    return undefined;
  const vars = Object.fromEntries(Object.keys(subject.vars).map((name) => [name, `(the input's \`${name}\`)`]));
  const value = isFileReference(written) ? (asked.value ?? '') : templateOf(written).fill(vars);
  return rubricText({ ...asked, value, subject: { ...subject, vars } });
}

async function aboutScore(asked: Asked): Promise<Question> {
  const [text, keys] = [await rubricText(asked), { type: 'judge', scale: await scaleOf(asked) }];
  const rubric = "The reference describes a measure. The score is the output's value on it.";
  return { grader: { ...keys, rubric }, value: text, fixed: { ...keys, rubric: (await rubricForAll(asked)) ?? text } };
}

async function aboutRubric(asked: Asked): Promise<Question> {
  if (asked.tracked) return aboutScore(asked);
  const { type, threshold = type === 'g-eval' ? 0.7 : 0 } = asked;
  const text = await rubricText(asked);
  const keys = {
    type: 'judge',
    ...(type !== 'model-graded-closedqa' && (threshold || type === 'g-eval') && scored(threshold)),
  };
  const rubric = 'The output meets the requirement that the reference states.';
  return { grader: { ...keys, rubric }, value: text, fixed: { ...keys, rubric: text } };
}

function aboutFacts(asked: Asked): Question {
  const scoreOf = (kind: string) => own(asked, 'factuality').at(kind).number() ?? Number(kind !== 'disagree');
  const passing = Object.keys(FACTUALITY).filter((kind) => scoreOf(kind) > 0);
  if (passing.length % Object.keys(FACTUALITY).length === 0) throw new Unconvertible('all its answers score alike');
  const rubric = 'How do the facts of the output relate to those of the reference? Style does not count.';
  return { grader: { type: 'judge', rubric, categories: FACTUALITY, passing }, value: textOf(asked.value) };
}

/** The context is a variable, or a part of the output. For that the judge is shown all of the output. */
function aboutContext({ type, value, threshold = 0.5, item, subject }: Asked, path: string): Question {
  const code = item.at('contextTransform').text()?.trim();
  const inOutput = code && pickedBy([...(subject.outputs.transform ? [subject.outputs.transform] : []), code])?.path;
  if (code && !inOutput) throw new Unconvertible('its contextTransform is more than a path into the output');
  const context = subject.vars.context || (type === 'context-recall' && subject.sent && asText(subject.sent));
  if (!code && !context) throw new Unconvertible('its test has no variable "context"');
  const rubric = (ABOUT_CONTEXT[type] ?? '')
    .replace('ANSWER', inOutput && path ? `the output's \`${path}\`` : 'the output')
    .replace('CONTEXT', inOutput ? `the output's \`${inOutput}\`` : "the reference's `context`");
  const reference = {
    ...(!inOutput && { context: context as Json }),
    ...(type === 'context-recall' && { expected: textOf(value) }),
  };
  return {
    grader: { type: 'judge', rubric, ...scored(threshold), ...(!inOutput && path && { output: path }) },
    ...(Object.keys(reference).length > 0 && { value: reference }),
  };
}

async function questionOf(asked: Asked): Promise<Question> {
  const { type, value, threshold = 0.5, subject } = asked;
  if (type === 'is-refusal') {
    subject.project.to.notes.add('A judge decides is-refusal, where promptfoo looked for set phrases.');
    return { grader: { type: 'judge', preset: 'refusal' } };
  }
  if (type.endsWith('factuality')) return aboutFacts(asked);
  if (type.endsWith('-relevance')) {
    if (subject.vars._conversation) throw new Unconvertible('it grades the written _conversation, and no output');
    // The preset's scale runs from 1 to 5.
    const least = Number((1 + 4 * Number(scored(threshold).threshold)).toFixed(6));
    return { grader: { type: 'judge', preset: 'answer_relevance', threshold: least } };
  }
  if (type === 'trajectory:goal-success') {
    const goal = textOf(isJsonObject(value) ? value.goal : value);
    return aboutRubric({ ...asked, value: `The agent's steps and its reply show that it reached this goal: ${goal}` });
  }
  if (type !== 'select-best') return aboutRubric(asked);
  if ((subject.systems?.length ?? subject.project.to.systems.size) < 2)
    throw new Unconvertible('it needs two systems to compare');
  return { grader: { type: 'pairwise', rubric: textOf(value) } };
}

async function bySimilarity(asked: Asked): Promise<Question> {
  const { value = null, threshold = 0.75, subject } = asked;
  const provider = await providerFor(asked, 'embedding');
  const embedder = provider ? embedderOf(provider, subject.project) : DEFAULT_EMBEDDER;
  const texts =
    Array.isArray(value) && value.length > 0 ? value.map(textOf) : textOf(Array.isArray(value) ? '' : value);
  const grader = { type: 'similarity', measure: 'embedding', threshold: scored(threshold).threshold ?? null, embedder };
  return { grader, value: texts };
}

/** An assertion that a model decides, as a question to a judge or an embedder. */
export async function judgedCheck(name: string, assertion: Assertion, item: Located, subject: Subject): Promise<Check> {
  // A tracked score loses its threshold, so any that a grader takes will do.
  const asked = { ...assertion, ...(assertion.tracked && { threshold: 1 }), item, subject };
  const { type, not } = assertion;
  const transforms = transformsOf(item, subject);
  const argument = type in ABOUT_CONTEXT ? undefined : argumentPickedBy(transforms, assertion.form);
  const path = argument ?? pickedBy(transforms)?.path;
  const isSimilar = SIMILAR_TYPES.includes(type);
  const isAboutGoal = type === 'trajectory:goal-success';
  const hasCalls = ![undefined, 'json'].includes(
    assertion.form ?? (subject.outputs.tools.length > 0 ? 'calls' : undefined),
  );
  if (path === undefined || (!argument && (hasCalls || isAboutGoal) && (path || isSimilar)))
    throw new Unconvertible('a model cannot be shown what its transform or a tool call gives');
  const isOwnPrompt = own(asked, 'rubricPrompt').isSet && !isSimilar && type !== 'is-refusal';
  if (isOwnPrompt && !type.endsWith('-rubric'))
    throw new Unconvertible("it has its own rubricPrompt; write that as a judge's rubric");
  const isAboutContext = type in ABOUT_CONTEXT;
  const question = await (isSimilar
    ? bySimilarity(asked)
    : isAboutContext
      ? aboutContext(asked, path)
      : questionOf(asked));
  const judge = isSimilar ? undefined : await judgeOf(asked);
  const keys = {
    ...(not && { not }),
    ...(judge && { judge }),
    ...((hasCalls || isAboutGoal || subject.isConversation) && { from: argument ? 'tool_calls' : 'transcript' }),
    ...(path && !isAboutContext && { output: path }),
  };
  return {
    name,
    ...question,
    grader: { ...question.grader, ...keys },
    fixed: question.fixed && { ...question.fixed, ...keys },
  };
}
