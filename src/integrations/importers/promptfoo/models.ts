import { isJsonObject, type JsonObject, toPlain } from '../../../common/json';
import { checkModel } from '../../../systems/providers/params';
import { type ModelConfig, systemSchema } from '../../../systems/schema';
import { Unconvertible } from '../conversion';
import type { Located } from '../located';
import { addressOf } from './address';
import { modelHeaders } from './headers';
import type { Project } from './project';
import { loadedSettings, type Provider } from './providers';
import { EMBEDDING_VENDORS, VENDORS } from './vendors';

const OWN_KEYS = 'model apiBaseUrl apiHost apiKeyEnvar apiKey headers passthrough';
/** With these, only an API's name stands between the vendor and the model. Others have colons in a model's name. */
const NAMES_AN_API = /^(openai|azure|azureopenai|anthropic|google|vertex):(?!(chat|responses|messages|ft):)[\w-]+:/;
const APIS = ['chat', 'responses', 'messages', 'converse'];
/** OpenAI serves these only through Responses. */
const RESPONSES_ONLY = /^(o\d|gpt-)[\w.-]*-(pro|codex|deep-research)\b|^(codex-mini|computer-use)/;
const OTHER_APIS =
  /^(assistant|completion|embeddings?|image|realtime|moderation|agents|transcription|video|tts|speech|audio|voice|live|kb|chatkit|foundry-agent|claude-(agent-sdk|code)|codex(?!-mini).*|.*nova-sonic.*)$/;

function listKey({ config }: Provider, { type, api_key_env }: JsonObject, { to }: Project): void {
  const key = config.at('apiKey');
  if (!key.isSet || key.text()?.includes('{{')) return;
  const usual = { azure: 'AZURE_OPENAI_API_KEY', bedrock: 'AWS_BEARER_TOKEN_BEDROCK' }[String(type)];
  const variable = api_key_env ?? usual ?? `${String(type).toUpperCase()}_API_KEY`;
  to.list('setting', 'apiKey', `a suite holds no key. Put it in ${variable}`, key.place);
}

/** A vendor's model with its request's settings. Those in `more` win. */
export async function modelOf(provider: Provider, project: Project, more?: Located): Promise<JsonObject> {
  const { to } = project;
  const [name = '', second = '', ...rest] = provider.id.split(':');
  const vendor = VENDORS.get(name);
  if (!vendor || OTHER_APIS.test(second) || NAMES_AN_API.test(provider.id))
    throw new Unconvertible('Docket has no such system; a module, command or http system can call it');
  const named = APIS.includes(second) ? second : undefined;
  const api = named ?? (name === 'openai' && RESPONSES_ONLY.test(second) ? 'responses' : undefined);
  const model = (named ? rest : [second, ...rest]).join(':') || provider.config.at('model').text();
  if (!model) throw new Unconvertible('it names no model');
  if (provider.config.at('functionToolCallbacks').isSet)
    throw new Unconvertible('its functionToolCallbacks make the output; a module system can call the model and them');
  const written: JsonObject = {};
  for (const config of [provider.config, ...(more ? [more] : [])]) {
    // Docket never grades the reasoning with the reply.
    const asHere = config.at('showThinking').value === false ? 'showThinking' : '';
    to.listOthers(config, `${vendor.reads} ${OWN_KEYS} stream ${asHere}`);
    for (const [group, keys] of Object.entries(vendor.within ?? {})) to.listOthers(config.at(group), keys);
    for (const key of vendor.reads.split(' ')) if (config.at(key).isSet) written[key] = config.at(key).value ?? null;
    Object.assign(written, config.at('passthrough').object());
  }
  const { type } = vendor;
  const { params = {}, ...keys } = toPlain(
    vendor.keys(await loadedSettings(written, project), model, api),
  ) as JsonObject;
  const headers = modelHeaders((more?.at('headers').isSet ? more : provider.config).at('headers'), to);
  const address = { ...vendor.address, ...addressOf(provider, type, project), ...headers };
  const system: JsonObject = { type, model, ...(api === 'responses' && { api }), ...address, ...keys };
  if (provider.config.at('stream').value === true) system.stream = true;
  listKey(provider, system, project);
  const taken = isJsonObject(params) ? params : {};
  for (const { path, message } of checkModel({ type, model, params } as ModelConfig)) {
    const key = path.at(-1) ?? '';
    to.list('setting', key, message.split('. ')[0] ?? '', provider.config.at(key).place);
    delete taken[key];
  }
  if (Object.keys(taken).length > 0) system.params = taken;
  const [fault] = systemSchema.safeParse(system).error?.issues ?? [];
  if (fault) throw new Unconvertible(`as a system, its ${fault.path.join('.')} is refused: ${fault.message}`);
  return system;
}

export const DEFAULT_EMBEDDER = { type: 'openai', model: 'text-embedding-3-large' };

export const isEmbedder = ({ id }: Provider) => /^\w+:embeddings?:|^voyage:|^transformers:feature-extraction:/.test(id);

/** The model that `similar` asks. */
export function embedderOf(provider: Provider, project: Project): JsonObject {
  const [, name = '', model] = /^(\w+):(?:embeddings?:)?(.+)/.exec(provider.id) ?? [];
  const isAzure = /^azure/.test(name) && ['apiHost', 'apiBaseUrl'].some((key) => provider.config.at(key).text());
  const vendor = EMBEDDING_VENDORS.get(name);
  if (!model || !isEmbedder(provider) || !(vendor || isAzure))
    throw new Unconvertible("its embeddings do not come by OpenAI's API");
  project.to.listOthers(provider.config, OWN_KEYS);
  const address = { ...vendor?.address, ...addressOf(provider, isAzure ? 'azure' : 'openai', project) };
  const azure = isAzure && {
    base_url: `${String(address.base_url).replace(/\/$/, '')}/openai/v1`,
    api_key_env: address.api_key_env ?? 'AZURE_OPENAI_API_KEY',
  };
  const headers = modelHeaders(provider.config.at('headers'), project.to);
  const embedder = { type: 'openai', model, ...address, ...azure, ...headers };
  listKey(provider, embedder, project);
  return embedder;
}
