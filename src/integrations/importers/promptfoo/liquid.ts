import { canonicalJson, isJsonObject, type Json, type JsonObject } from '../../../common/json';
import { promptTemplate } from '../../../systems/providers/prompt';
import { type ProviderConfig, systemSchema } from '../../../systems/schema';
import { jsonIn, structureIn } from './prompts';

const PARTS = /\{%-?\s*raw\s*-?%\}.*?\{%-?\s*endraw\s*-?%\}|\{#.*?#\}|\{\{.*?\}\}|\{%.*?%\}/gs;
const FILTERS: Record<string, string> = {
  upper: 'upcase',
  lower: 'downcase',
  trim: 'strip',
  length: 'size',
  safe: 'raw',
};
/** Docket's own variables hide a case's of the same name. */
const HIDDEN = /(?<![\w.'"])(input|id|metadata|fixtures)(?![\w'"])/g;

/** Nunjucks in Liquid's spelling, as far as that is a matter of words. With `lenient`, a missing variable is empty. */
function respelt(source: string, lenient: boolean): string {
  return source.replace(PARTS, (part) => {
    if (part.startsWith('{#')) return '';
    if (/^\{%-?\s*raw\b/.test(part)) return part;
    const liquid = part
      .replace(HIDDEN, 'input.$1')
      .replace(/\|\s*(\w+)(?:\(([^()]*)\))?/g, (_, name: string, given?: string) => {
        return `| ${Object.hasOwn(FILTERS, name) ? FILTERS[name] : name}${given ? `: ${given}` : ''}`;
      })
      .replace(/^(\{%-?\s*)elif\b/, '$1elsif')
      .replace(/^(\{%-?\s*)set\b/, '$1assign')
      .replace(/\bloop\./g, 'forloop.');
    return lenient ? liquid.replace(/^(\{\{-?\s*[\w.]+)/, "$1 | default: '', allow_false: true") : liquid;
  });
}

const asMessages = (prompt: Json) => (Array.isArray(prompt) ? prompt : [{ role: 'user', content: prompt }]);

/** One case's variables, and what promptfoo would send for them. */
export interface Filled {
  id: string;
  vars: JsonObject;
  sent: Json;
}

function givesTheSame(prompt: Json, cases: Filled[]): boolean {
  if (!systemSchema.safeParse({ type: 'openai', model: 'any', prompt }).success) return false;
  try {
    const fill = promptTemplate(prompt as ProviderConfig['prompt']);
    return cases.every(({ id, vars, sent }) => {
      const messages = fill({ repeat: 0, history: [], ...vars, input: vars, metadata: {}, id, fixtures: {} });
      return canonicalJson(messages) === canonicalJson(asMessages(sent));
    });
  } catch {
    return false;
  }
}

/** The prompt as a template of Docket's, if one is found that gives every case just what promptfoo would send. */
export function asLiquid(source: string, cases: Filled[]): Json | undefined {
  const messages = jsonIn(source) ?? structureIn(source);
  const spellings = [false, true].map((lenient): Json => {
    if (!Array.isArray(messages)) return respelt(source, lenient);
    return messages.map((one) =>
      isJsonObject(one) && typeof one.content === 'string' ? { ...one, content: respelt(one.content, lenient) } : one,
    );
  });
  return spellings.find((prompt) => givesTheSame(prompt, cases));
}
