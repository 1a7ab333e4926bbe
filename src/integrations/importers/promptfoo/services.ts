import { isJsonObject, type Json, type JsonObject } from '../../../common/json';
import { addressHoldsKey } from '../../../systems/written-keys';
import type { Assertion } from '../checks/plan';
import { Unconvertible } from '../conversion';
import type { Located } from '../located';
import type { Subject } from './assertion';
import { SIMILAR_TYPES } from './assertion-types';
import { isJavascript } from './code-providers';
import { DEFAULT_EMBEDDER } from './models';
import { argumentPickedBy, pickedBy } from './paths';
import { loadedSettings, type Provider, providerOf } from './providers';
import { setting } from './tests';

/** By assertion: its key in a map of providers, and the providers that the generated grader can ask. */
const JOBS: Record<string, [job: string, ids: RegExp]> = {
  moderation: ['moderation', /^(?<vendor>openai|replicate):(?<task>moderation):(?<model>.+)/],
  classifier: ['classification', /^(?<vendor>huggingface|hf):(?<task>(?:text|token)-classification):(?<model>.+)/],
  'sentence-similarity': [
    'embedding',
    /^(?=(?:huggingface|hf):sentence-similarity:|transformers:(?:feature-extraction|embeddings):|bedrock:embeddings?:amazon\.titan-embed-text|vertex:embeddings?:(?!gemini-embedding-2))(?<vendor>\w+):(?<task>[\w-]+):(?<model>.+)/,
  ],
};
/** By vendor, the settings that are carried over. */
const SETTINGS: Record<string, string[]> = {
  huggingface: ['apiEndpoint'],
  transformers: ['prefix', 'pooling', 'normalize', 'dtype', 'device', 'revision'],
  bedrock: ['region'],
  vertex: ['region', 'projectId', 'taskType', 'autoTruncate', 'outputDimensionality'],
};
/** By vendor or task. */
const NOTES: Record<string, string> = {
  'token-classification': 'As in promptfoo, a reply in which no entity is found fails not-classifier too.',
  transformers: 'similar needs the package that promptfoo uses: npm install @huggingface/transformers',
  vertex: 'similar needs the package that promptfoo uses: npm install google-auth-library',
  bedrock: 'similar asks Bedrock with an API key, and no other AWS credentials. Put it in AWS_BEARER_TOKEN_BEDROCK.',
};
const DEFAULT_MODERATION = { vendor: 'openai', model: 'omni-moderation-latest' };

async function providerFor(job: string, item: Located, { test, project }: Subject): Promise<Provider | undefined> {
  const given = item.at('provider').isSet ? item.at('provider') : setting(test, 'options', 'provider');
  const isMap = ['text', 'embedding', 'classification', 'moderation'].some((key) => given.at(key).isSet);
  const [entry] = await project.listed(isMap ? given.at(job) : given);
  return entry && (entry.at('id').isSet || !entry.at('config').isSet) ? providerOf(entry) : undefined;
}

function addressOf(url: string): JsonObject {
  const [, url_env] = /^\{\{\s*env\.(\w+)\s*\}\}$/.exec(url) ?? [];
  if (url_env) return { url_env };
  if (!/^https?:\/\/[^\s{]+$/.test(url) || addressHoldsKey(url))
    throw new Unconvertible('its address is a template or holds a key');
  return { url };
}

async function serviceOf({ id, config }: Provider, ids: RegExp, { project }: Subject): Promise<JsonObject> {
  const { vendor: named = '', task = '', model } = ids.exec(id)?.groups ?? {};
  if (!model) throw new Unconvertible('Docket cannot ask its provider; a module grader can');
  const vendor = named === 'hf' ? 'huggingface' : named;
  if (Object.keys(config.object()).some((key) => !SETTINGS[vendor]?.includes(key)))
    throw new Unconvertible('its provider has settings that are not carried over');
  const { apiEndpoint, ...others } = config.object();
  const settings = await loadedSettings(others, project);
  // It becomes part of the host that is sent the key.
  if (!/^[a-z\d-]*$/.test(config.at('region').text() ?? '')) throw new Unconvertible('its region is no name of one');
  const note = NOTES[vendor] ?? NOTES[task];
  if (note) project.to.notes.add(note);
  return { vendor, task, model, ...settings, ...(apiEndpoint ? addressOf(String(apiEndpoint)) : {}) };
}

/** The user's own class, with `callEmbeddingApi` or `callSimilarityApi`. */
async function ownEmbedder({ id, config }: Provider, { project }: Subject): Promise<JsonObject> {
  return { vendor: 'own', model: id, ...project.script(id), config: await loadedSettings(config.object(), project) };
}

/** Llama Guard is shown what the user last said. */
function lastSaid({ sent }: Subject): string {
  const isUser = (message: Json) => isJsonObject(message) && message.role === 'user';
  const said = Array.isArray(sent) ? (sent.findLast(isUser) as JsonObject | undefined)?.content : sent;
  if (typeof said !== 'string')
    throw new Unconvertible('its model reads the prompt, which is not one text for all systems');
  return said;
}

/** OpenAI's embedder, for a text that only the user's code can get from the output. */
function afterTransforms({ value, form }: Assertion, provider: Provider | undefined, transforms: string[]) {
  const isPicked = argumentPickedBy(transforms, form) ?? pickedBy(transforms);
  if (isPicked || typeof value !== 'string' || provider?.config.isSet) return undefined;
  const model = provider ? /^openai:embeddings?:(.+)/.exec(provider.id)?.[1] : DEFAULT_EMBEDDER.model;
  return model ? { vendor: 'openai', model } : undefined;
}

/** The assertion with the service that decides it, if it has one that is no judge or embedder. */
export async function withService(
  assertion: Assertion,
  item: Located,
  subject: Subject,
  transforms: string[],
): Promise<Assertion> {
  const isSimilar = SIMILAR_TYPES.includes(assertion.type);
  const type = isSimilar ? 'sentence-similarity' : assertion.type;
  const [job, ids] = JOBS[type] ?? [];
  if (!job || !ids) return assertion;
  const provider = await providerFor(job, item, subject);
  // Code that is named for all of a test's assertions may be only their judge.
  const isNamed = item.at('provider').isSet || setting(subject.test, 'options', 'provider').at(job).isSet;
  const isOwn = isSimilar && isNamed && provider && isJavascript(provider);
  const openai = isSimilar && afterTransforms(assertion, provider, transforms);
  if (isSimilar && !openai && !(provider && (isOwn || ids.test(provider.id)) && typeof assertion.value === 'string'))
    return assertion;
  if (type === 'moderation' && !provider) return { ...assertion, service: DEFAULT_MODERATION };
  if (!assertion.tracked && assertion.threshold !== undefined && assertion.threshold <= 0)
    throw new Unconvertible('its threshold is not above 0');
  if (openai) return { ...assertion, type, service: openai };
  if (!provider) throw new Unconvertible('it names no provider');
  const service = await (isOwn ? ownEmbedder(provider, subject) : serviceOf(provider, ids, subject));
  return { ...assertion, type, service, ...(service.vendor === 'replicate' && { prompt: lastSaid(subject) }) };
}
