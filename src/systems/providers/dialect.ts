import { isJsonObject, type Json, type JsonObject } from '../../common/json';
import { valueAt } from '../../common/path';
import type { Reply, Usage } from '../../model/response';
import { isSystemMessage } from '../planting';
import type { StreamFormat } from '../streams/formats';
import type { Attachment } from '../types';
import type { Tool } from './tools';

export interface Prompt {
  system?: string;
  /** In the provider's form. */
  messages: JsonObject[];
  schema?: JsonObject;
  /** The text asks for the same form, so a server that refuses the schema is asked without it. */
  isSchemaOptional?: boolean;
  tools?: Tool[];
  /** Asks for the rest of the reply that gave this token. */
  continuationToken?: string;
}

export interface Beside {
  reasoning?: string;
  citations?: string[];
  retrieved?: Json[];
  /** For a reply without text: its pictures as `data:` URLs, or the transcript of its speech. */
  media?: string[];
}

/** One reply of a model, whichever API gave it. */
export interface Completion {
  text: string;
  /** What the provider puts beside the text. */
  beside: Beside;
  calls: { id: string; name: string; arguments: Json }[];
  ended?: Reply['ended'];
  finish_reason?: string;
  /** Set if the reply reached the provider's limit for one request, and goes on in another. */
  continues?: { token: string | undefined };
  /** The model that answered, where the body does not call that `model`. */
  model?: string;
  usage: Usage | null;
  /** The reply as the messages that go before its tools' results. */
  messages: JsonObject[];
  /** The reply as later turns of a conversation with tools get it, where its text alone is not enough. */
  closing?: JsonObject;
}

/** How one API spells requests and replies. */
export interface Dialect {
  path: string;
  /** The address names the model, and the body may not. */
  hasModelInPath?: true;
  /** How its streams are read, and the fields that ask for one. */
  stream: { format: StreamFormat; fields?: JsonObject };
  /** `params` with the limit on output under the name that this server reads. */
  params(params: JsonObject, url: URL, model: string): JsonObject;
  body(prompt: Prompt, params: JsonObject): JsonObject;
  /** The parts of a user's message with files. */
  parts(text: string, files: Attachment[]): Json[];
  toolResults(results: { id: string; name: string; text: string; isError?: true }[]): JsonObject[];
  /** `undefined` for a body that holds no reply. */
  read(body: JsonObject): Completion | undefined;
}

export const isImage = (file: Attachment) => file.media_type.startsWith('image/');
export const dataUrl = (file: Attachment) => `data:${file.media_type};base64,${file.base64}`;

export const objectOf = (value: Json | undefined): JsonObject => (isJsonObject(value) ? value : {});
export const objectsOf = (value: Json | undefined) => (Array.isArray(value) ? value.filter(isJsonObject) : []);
export const textOf = (value: Json | undefined) => (typeof value === 'string' ? value : undefined);

/** The text of the parts of one type, joined. */
export function joinParts(parts: Json | undefined, type: string, field = 'text'): string {
  return objectsOf(parts)
    .map((part) => (part.type === type ? textOf(part[field]) : ''))
    .join('');
}

/** For APIs that take instructions apart from the messages. */
export function instructionsOf({ system, messages }: Prompt): string {
  const said = messages.filter(isSystemMessage).map(({ content }) => textOf(content) ?? joinParts(content, 'text'));
  return [system, ...said].filter(Boolean).join('\n\n');
}

/** The texts at a dotted path of each item. */
export const textsAt = (items: Json | undefined, path: string) =>
  objectsOf(items).flatMap((item) => textOf(valueAt(item, path)) || []);

export const countAt = (usage: Json | undefined, path: string) => {
  const count = valueAt(usage, path);
  return typeof count === 'number' && count > 0 ? count : undefined;
};

export function withOutputLimit(params: JsonObject, name: string): JsonObject {
  const { max_tokens, max_completion_tokens, max_output_tokens, ...rest } = params;
  const limit = max_tokens ?? max_completion_tokens ?? max_output_tokens;
  return limit === undefined ? rest : { ...rest, [name]: limit };
}

export const hasOutputLimit = (params: JsonObject = {}) =>
  'limit' in withOutputLimit(params, 'limit') || 'maxTokens' in { ...params, ...objectOf(params.inferenceConfig) };
