import { parse as parseYaml } from 'yaml';
import { asText, isJsonObject, type Json, type JsonObject, toPlain } from '../../../common/json';
import { holdsKey } from '../../../systems/written-keys';
import type { Assertion } from '../checks/plan';
import { Unconvertible } from '../conversion';
import type { Located } from '../located';
import {
  BUDGET_TYPES,
  CODE_TYPES,
  CONVERTED_TYPES,
  JSON_TYPES,
  LIST_TYPES,
  TEXT_TYPES,
  WHY_NOT,
} from './assertion-types';
import { templateOf } from './nunjucks';
import { isFileReference, type Project } from './project';
import type { Snippets } from './snippets';
import type { OutputForm } from './systems';
import { setting, type Test } from './tests';

/** The case that an assertion is read for. */
export interface Subject {
  id: string;
  test: Test;
  vars: JsonObject;
  /** Why the case does not run as it did, so that none of its assertions would mean the same. */
  altered: string | undefined;
  form: OutputForm;
  project: Project;
  snippets: Snippets;
}

const KEYS = 'type value threshold weight metric provider rubricPrompt transform config contextTransform description';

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

function schemaIn(value: Json): Json | undefined {
  if (value === null || value === '') return undefined;
  try {
    const schema = typeof value === 'string' ? parseYaml(value, { logLevel: 'error' }) : value;
    if (isJsonObject(schema)) return schema;
  } catch {}
  throw new Unconvertible('its value is no JSON Schema');
}

async function valueFor(type: string, given: Json, subject: Subject): Promise<Json | undefined> {
  if (BUDGET_TYPES.includes(type)) return undefined;
  if (CODE_TYPES.includes(type) && isFileReference(given)) {
    const script = subject.project.script(given);
    if (script.file.endsWith('.py') !== (type === 'python')) throw new Unconvertible('its file is in another language');
    return script;
  }
  const value = await filledValue(given, subject);
  if (JSON_TYPES.includes(type)) return schemaIn(value);
  if (value === null || (value === '' && type !== 'equals')) throw new Unconvertible('it has no value');
  if (type === 'javascript' || type === 'python') return subject.snippets.add(type, asText(value));
  if (LIST_TYPES.includes(type)) {
    const items = Array.isArray(value)
      ? value.map(asText)
      : asText(value)
          .split(',')
          .map((item) => item.trim());
    if (items.length === 0) throw new Unconvertible('its list is empty');
    return items;
  }
  if (typeof value !== 'object') return String(value);
  if (TEXT_TYPES.includes(type)) throw new Unconvertible('its value is not text');
  return value;
}

/** The test's transform and then the assertion's own, as they are written. */
export function transformsOf(item: Located, { test }: Subject): string[] {
  const shared = setting(test, 'options', 'transform').text() ?? setting(test, 'options', 'postprocess').text();
  return [shared, item.at('transform').text()].flatMap((code) => code?.trim() || []);
}

/** An assertion with its files read and its templates filled in. */
export async function readAssertion(item: Located, subject: Subject): Promise<Assertion> {
  const { project, form } = subject;
  const type = typeOf(item).replace(/^not-/, '');
  if (!CONVERTED_TYPES.includes(type)) throw new Unconvertible(WHY_NOT.get(type) ?? 'Docket knows no such type');
  project.to.listOthers(item, KEYS);
  if (holdsKey(item.at('config').value)) throw new Unconvertible('its config holds a key');
  const threshold = numberIn(item.at('threshold'));
  const isBudget = BUDGET_TYPES.includes(type);
  if (isBudget && threshold === undefined) throw new Unconvertible('it has no threshold');
  if (form === 'mixed' && !isBudget)
    throw new Unconvertible('the providers give it outputs in different forms: text, JSON or tool calls');
  const value = await valueFor(type, item.at('value').value ?? null, subject);
  return {
    type,
    ...(value !== undefined && { value }),
    ...(threshold !== undefined && { threshold }),
    ...(typeOf(item).startsWith('not-') && { not: true }),
    ...((form === 'json' || form === 'tool_calls') && !isBudget && { form }),
    ...(item.at('config').isSet && { config: item.at('config').value }),
  };
}

/** The assertion with its transforms as functions that the generated grader calls. */
export function withTransforms(assertion: Assertion, transforms: string[], { project, snippets }: Subject): Assertion {
  if (transforms.length === 0 || BUDGET_TYPES.includes(assertion.type)) return assertion;
  const transform = transforms.map((code) =>
    isFileReference(code) ? project.script(code) : snippets.add('javascript', code),
  );
  if (transform.some(({ file }) => file.endsWith('.py'))) throw new Unconvertible('its transform is Python');
  return { ...assertion, transform };
}
