import { asText, type Json, type JsonObject } from '../../../common/json';
import { valueAt } from '../../../common/path';
import { Unconvertible } from '../conversion';
import type { Located } from '../located';

const VARIABLE = /\{\{\s*(.*?)\s*\}\}/s;

/** Text, and between it the dotted paths that a hosted eval's template reads, such as `item.answers.0`. */
export function partsOf(template: string): (string | { path: string })[] {
  return template
    .split(VARIABLE)
    .map((part, index) => (index % 2 ? { path: part.replace(/\[(\d+)\]/g, '.$1') } : part))
    .filter((part) => part !== '');
}

export const pathsIn = (template: string) =>
  partsOf(template).flatMap((part) => (typeof part === 'string' ? [] : part.path));

export function itemValue(item: JsonObject, path: string): Json {
  if (!/^item(\.|$)/.test(path)) throw new Unconvertible(`Docket cannot fill in {{${path}}}`);
  const value = valueAt({ item }, path);
  if (value === undefined) throw new Unconvertible(`the row has no ${path}`);
  return value;
}

/** The role and text of each message of a template. */
export function messagesOf(list: Located): { role: string; content: string }[] {
  return list.items().map((message) => {
    const texts = message
      .at('content')
      .items()
      .map((part) => (typeof part.value === 'string' ? part.value : part.at('text').value));
    if (texts.length === 0 || texts.includes(undefined)) throw new Unconvertible('a message holds more than text');
    return { role: message.at('role').text() ?? 'user', content: texts.map((text) => asText(text ?? '')).join('\n') };
  });
}
