import { extname, resolve } from 'node:path';
import { asText, isJsonObject, type Json, type JsonObject, toPlain } from '../../../common/json';
import { holdsKey } from '../../../systems/written-keys';
import type { Assertion, Script } from '../checks/plan';
import { Unconvertible } from '../conversion';
import type { Located } from '../located';
import {
  BUDGET_TYPES,
  CODE_TYPES,
  CONVERTED_TYPES,
  JSON_TYPES,
  JUDGED_TYPES,
  ROUGE_TYPES,
  RUBRIC_TYPES,
  SAMPLE_TYPES,
  SIMILAR_TYPES,
  VALID_CALL_TYPES,
  WHY_NOT,
} from './assertion-types';
import { templateOf } from './nunjucks';
import type { Outputs } from './outputs';
import { isFileReference, type Project } from './project';
import { fieldsReadBy, needFields } from './response';
import { withService } from './services';
import type { Language, Snippets } from './snippets';
import { setting, type Test } from './tests';
import { plainValue } from './values';

/** The case that an assertion is read for. */
export interface Subject {
  id: string;
  test: Test;
  vars: JsonObject;
  /** What the systems are sent, if that is the same for all. */
  sent: Json | undefined;
  /** Why the case does not run as it did, so that none of its assertions would mean the same. */
  altered: string | undefined;
  /** The systems that it is for, if not all. */
  systems: string[] | undefined;
  /** Whether a simulated user leads it. */
  isConversation: boolean;
  outputs: Outputs;
  project: Project;
  snippets: Snippets;
}

const KEYS =
  'type value threshold weight metric provider rubricPrompt transform config contextTransform description reason normalizeUnicode';
const READS_CONTEXT =
  /(?:\bcontext(?:\??\.|\[['"]|\.get\(['"])|\b(?=providerResponse))(prompt|provider|providerResponse|logProbs|trace|metadata)\b/g;
const RESPONSE_NAMES = ['providerResponse', 'metadata'];
/** promptfoo writes such lines into an output for the tools that a vendor runs. */
const HOSTED_TOOL_LINE = /MCP (Tool|Approval)|Web Search Call|Code Interpreter/i;

export const typeOf = (item: Located) => item.at('type').text() ?? item.complain('this assertion has no type');

export function numberIn(at: Located): number | undefined {
  if (at.text()?.includes('{{')) throw new Unconvertible('its threshold is a template');
  return at.number();
}

/** A file's content is taken as it is, and other text is a template. */
async function filledValue(value: Json, { vars, project }: Subject): Promise<Json> {
  const fill = async (one: Json) =>
    typeof one !== 'string' || isFileReference(one) ? project.load(one) : templateOf(one).fill(vars);
  return toPlain(Array.isArray(value) ? await Promise.all(value.map(fill)) : await fill(value)) as Json;
}

const languageOf = ({ file }: Script) =>
  ({ '.py': 'python', '.rb': 'ruby', '.go': 'go', '.sh': 'sh' })[extname(file)] ?? 'javascript';

function refuseHostedLines(text: string, { outputs }: Subject): void {
  if (outputs.hasHostedTools && HOSTED_TOOL_LINE.test(text))
    throw new Unconvertible("it looks for promptfoo's own account of a hosted tool, which no output holds here");
}

type Given = Pick<Assertion, 'value' | 'prompt' | 'response'>;

/** The function that is called, with the prompt and the fields of the response that its code reads. */
async function codeOf(type: string, given: Json, subject: Subject): Promise<Given> {
  const { project, snippets, sent } = subject;
  const prompt = sent ? asText(sent) : undefined;
  const script = isFileReference(given) ? project.script(given) : undefined;
  if (script && languageOf(script) !== type) throw new Unconvertible('its file is in another language');
  const code = script
    ? await project.text(resolve(project.to.dir, script.file))
    : asText((await filledValue(given, subject)) ?? '');
  refuseHostedLines(code, subject);
  const read = [...code.matchAll(READS_CONTEXT)].map(([, name = '']) => name);
  const fields = type === 'ruby' || !read.some((name) => RESPONSE_NAMES.includes(name)) ? [] : fieldsReadBy(code);
  const known = [prompt === undefined ? [] : 'prompt', fields.length > 0 ? RESPONSE_NAMES : []].flat();
  const lacking = read.find((name) => !known.includes(name));
  if (lacking) throw new Unconvertible(`its code reads context.${lacking}, which a grader is not given`);
  return {
    ...(fields.length > 0 && { response: needFields(fields, subject) }),
    value: script ?? snippets.add(type as Language, code),
    ...(read.includes('prompt') && { prompt }),
  };
}

async function valueFor(type: string, given: Json, subject: Subject): Promise<Given> {
  if (type === 'guardrails') return { response: needFields([type], subject) };
  if ([...BUDGET_TYPES, ...VALID_CALL_TYPES].includes(type)) return {};
  if (CODE_TYPES.includes(type)) return codeOf(type, given, subject);
  const filled = await filledValue(given, subject);
  refuseHostedLines(asText(filled), subject);
  const value = [...JUDGED_TYPES, ...SIMILAR_TYPES].includes(type) ? filled : plainValue(type, filled);
  if (type === 'skill-used') return { value, response: needFields(['metadata'], subject) };
  return value === undefined ? {} : { value };
}

/** The providers' transform, the test's and then the assertion's own, as they are written. */
export function transformsOf(item: Located, { test, outputs }: Subject): string[] {
  if (SAMPLE_TYPES.includes(typeOf(item).replace(/^not-/, ''))) return [];
  const shared = setting(test, 'options', 'transform').text() ?? setting(test, 'options', 'postprocess').text();
  return [outputs.transform, shared, item.at('transform').text()].flatMap((code) => code?.trim() || []);
}

function formFor(type: string, item: Located, subject: Subject): Assertion['form'] {
  const { form } = subject.outputs;
  if (SAMPLE_TYPES.includes(type)) return undefined;
  if (form !== 'mixed') return form;
  const readsAnyForm = JUDGED_TYPES.includes(type) || (JSON_TYPES.includes(type) && subject.outputs.tools.length === 0);
  if (readsAnyForm && transformsOf(item, subject).length === 0) return undefined;
  throw new Unconvertible('the providers give it outputs in different forms: text, JSON or tool calls');
}

/** An assertion with its files read and its templates filled in. */
export async function readAssertion(item: Located, subject: Subject, isTracked = false): Promise<Assertion> {
  const type = typeOf(item).replace(/^not-/, '');
  if (!CONVERTED_TYPES.includes(type)) throw new Unconvertible(WHY_NOT.get(type) ?? 'Docket knows no such type');
  if (subject.isConversation && (!RUBRIC_TYPES.includes(type) || transformsOf(item, subject).length > 0))
    throw new Unconvertible("it reads promptfoo's own text of a conversation; a grader can read from: transcript");
  subject.project.to.listOthers(item, KEYS);
  if (typeOf(item).startsWith('not-trace-')) throw new Unconvertible('promptfoo ignores not- before this type');
  if (item.at('normalizeUnicode').value) throw new Unconvertible('it normalizes Unicode first');
  if (holdsKey(item.at('config').value)) throw new Unconvertible('its config holds a key');
  const threshold = numberIn(item.at('threshold'));
  if (isTracked && typeOf(item) === 'cost' && threshold === undefined) return { type: 'spend', tracked: true };
  if (BUDGET_TYPES.includes(type) && threshold === undefined) throw new Unconvertible('it has no threshold');
  if (type === 'finish-reason' && !subject.outputs.areModels)
    throw new Unconvertible("only a vendor's model says why it finished");
  if (type === 'guardrails' && item.at('config').at('purpose').text() === 'redteam')
    throw new Unconvertible('with the purpose redteam, a flag makes its whole test pass');
  const bounds = item.at('value');
  if (
    typeOf(item) === 'not-skill-used' &&
    isJsonObject(bounds.value) &&
    (bounds.at('min').isSet || bounds.at('max').value)
  )
    throw new Unconvertible('promptfoo refuses a count under not-');
  const needed = type === 'is-sql' ? 'node-sql-parser' : ROUGE_TYPES.includes(type) && 'js-rouge';
  if (needed) subject.project.to.notes.add(`${type} needs the package that promptfoo uses: npm install ${needed}`);
  const form = formFor(type, item, subject);
  const assertion: Assertion = {
    type,
    ...(await valueFor(type, item.at('value').value ?? null, subject)),
    ...(threshold !== undefined && { threshold }),
    ...(typeOf(item).startsWith('not-') && { not: true }),
    ...(isTracked && { tracked: true }),
    ...(form && { form }),
    ...(item.at('config').isSet && { config: item.at('config').value }),
  };
  return withService(assertion, item, subject, transformsOf(item, subject));
}

/** The assertion with its transforms as functions that the generated grader calls. */
export function withTransforms(assertion: Assertion, transforms: string[], { project, snippets }: Subject): Assertion {
  if (transforms.length === 0) return assertion;
  const transform = transforms.map((code) =>
    isFileReference(code) ? project.script(code) : snippets.add('javascript', code),
  );
  if (transform.some((script) => !['javascript', 'python'].includes(languageOf(script))))
    throw new Unconvertible('its transform is neither JavaScript nor Python');
  return { ...assertion, transform };
}
