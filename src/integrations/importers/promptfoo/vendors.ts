import { asText, isJsonObject, type Json, type JsonObject } from '../../../common/json';
import { valueAt } from '../../../common/path';
import { Unconvertible } from '../conversion';
import { functionsIn } from './tools';

/** How the providers of one of promptfoo's vendors are written in a suite. */
export interface Vendor {
  type: string;
  /** The keys of `config` that are read. */
  reads: string;
  /** For those that hold further settings, the ones that are read. */
  within?: Record<string, string>;
  address?: JsonObject;
  /** The system's keys beside its model and address. */
  keys(given: JsonObject, model: string, api: string | undefined): JsonObject;
}

const CHAT_PARAMS =
  'temperature max_tokens max_completion_tokens max_output_tokens top_p top_k frequency_penalty presence_penalty stop stop_sequences seed response_format reasoning_effort reasoning verbosity thinking tools tool_choice parallel_tool_calls service_tier instructions logit_bias user store';
const OPENAI_KEYS = `${CHAT_PARAMS} functions function_call omitDefaults`;
/** By family, so that a later model is known too: o1 and on, GPT-5 and on, and their fine-tunes. */
const REASONING_MODEL = /(^|\/)(ft:)?(o\d|gpt-([5-9]|1\d)|codex-)/;

const present = (keys: Record<string, Json | undefined>) =>
  Object.fromEntries(Object.entries(keys).filter(([, value]) => value !== undefined)) as JsonObject;
const objectIn = (value: Json | undefined) => (isJsonObject(value) ? value : {});

/** OpenAI's older `functions` as tools, of which a reply calls one at most. */
function asTools({ functions, function_call: choice, ...given }: JsonObject): JsonObject {
  if (!functions) return given;
  if (given.tools) throw new Unconvertible('it has both functions and tools');
  return present({
    ...given,
    tools: [functions].flat().map((one) => ({ type: 'function', function: one })),
    tool_choice: isJsonObject(choice) ? { type: 'function', function: choice } : choice,
    parallel_tool_calls: false,
  });
}

/** promptfoo sends its own defaults, leaves out what a reasoning model refuses, and respells for Responses. */
function openAiParams(
  { isReasoningModel, omitDefaults, ...given }: JsonObject,
  model: string,
  api?: string,
): JsonObject {
  if (api === 'responses' && given.functions) throw new Unconvertible('Responses takes no functions');
  const usual = omitDefaults ? {} : { temperature: 0, max_tokens: 1024 };
  const { temperature = usual.temperature, max_tokens = usual.max_tokens, ...rest } = asTools(given);
  const reasons = isReasoningModel === true || REASONING_MODEL.test(model);
  if (api !== 'responses') return reasons ? rest : present({ temperature, max_tokens, ...rest });
  const { response_format: format, reasoning_effort: effort, verbosity, ...others } = rest;
  const { json_schema: schema, ...kind } = objectIn(format);
  const text = { ...(format && { format: { ...kind, ...objectIn(schema) } }), ...(verbosity && { verbosity }) };
  return {
    ...(!reasons && present({ temperature, max_output_tokens: usual.max_tokens })),
    ...(effort && { reasoning: { effort } }),
    ...(Object.keys(text).length > 0 && { text }),
    ...others,
  };
}

const openai: Vendor = { type: 'openai', reads: OPENAI_KEYS, keys: (...all) => ({ params: openAiParams(...all) }) };

/** A vendor that speaks OpenAI's API, with the further parameters that it takes. */
const compatible = (base_url: string, api_key_env?: string, more = ''): Vendor => ({
  ...openai,
  reads: `${OPENAI_KEYS} ${more}`,
  address: present({ base_url, api_key_env }),
});

const vercel: Vendor = {
  ...compatible('https://ai-gateway.vercel.sh/v1', 'VERCEL_AI_GATEWAY_API_KEY'),
  reads: 'temperature maxTokens topP',
  keys: ({ temperature, maxTokens: max_tokens, topP: top_p }) => ({
    params: present({ temperature, max_tokens, top_p }),
  }),
};

/** Kimi's models refuse promptfoo's defaults. */
const moonshot: Vendor = {
  ...compatible('https://api.moonshot.ai/v1', 'MOONSHOT_API_KEY'),
  keys: (given, model, api) => openai.keys({ omitDefaults: /^kimi-/i.test(model), ...given }, model, api),
};

/** Its models reason, yet take a temperature, and promptfoo sets them no limit of tokens. */
const meta: Vendor = {
  ...compatible('https://api.meta.ai/v1', 'MODEL_API_KEY'),
  keys({ max_tokens, max_completion_tokens, max_output_tokens, ...given }, model, api = 'responses') {
    if (api === 'messages') throw new Unconvertible("Docket calls it only by OpenAI's APIs");
    const most = max_completion_tokens ?? max_tokens;
    const limit = api === 'chat' ? { max_completion_tokens: most } : { max_output_tokens: max_output_tokens ?? most };
    const settings = present({
      ...(!given.omitDefaults && { temperature: 0 }),
      ...given,
      ...limit,
      omitDefaults: true,
    });
    return { ...(api === 'responses' && { api }), params: openAiParams(settings, model, api) };
  },
};

const anthropic: Vendor = {
  type: 'anthropic',
  reads: `${CHAT_PARAMS} output_format effort`,
  keys: ({ output_format: format, effort, ...params }) =>
    present({
      params: { ...params, ...(effort && { output_config: { effort } }) },
      response_schema: objectIn(format).schema,
    }),
};

const azure: Vendor = {
  type: 'azure',
  reads: `${OPENAI_KEYS} apiVersion isReasoningModel`,
  keys: ({ apiVersion, ...given }, model, api) =>
    present({ api_version: apiVersion && asText(apiVersion), params: openAiParams(given, model, api) }),
};

const ollama: Vendor = {
  ...compatible('http://localhost:11434/v1'),
  reads: 'temperature top_p seed stop num_predict tools',
  keys: ({ num_predict: max_tokens, ...params }) => ({ params: present({ ...params, max_tokens }) }),
};

function geminiKeys(given: JsonObject, model: string): JsonObject {
  if (!/^gem(ini|ma)/.test(model)) throw new Unconvertible("Docket calls only Google's own models there");
  if (/-(tts|image)\b/.test(model)) throw new Unconvertible('it makes speech or pictures, and Docket reads text');
  const { systemInstruction: system, responseSchema: schema, generationConfig, tool_config, ...params } = given;
  const tools = params.tools && [params.tools].flat();
  return {
    params: present({
      toolConfig: tool_config,
      ...params,
      tools,
      systemInstruction: typeof system === 'string' ? { parts: [{ text: system }] } : system,
      ...(schema && { responseMimeType: 'application/json', responseSchema: schema }),
      ...objectIn(generationConfig),
    }),
  };
}

const google: Vendor = {
  type: 'gemini',
  reads:
    'temperature maxOutputTokens topP topK stopSequences generationConfig safetySettings systemInstruction responseSchema tools toolConfig tool_config',
  keys: geminiKeys,
};

const vertex: Vendor = {
  type: 'gemini',
  reads: `${google.reads} projectId region`,
  keys: ({ projectId: project, region: location = 'us-central1', ...given }, model) =>
    present({ project, location, ...geminiKeys(given, model) }),
};

const BEDROCK_SPELLINGS = {
  max_tokens: 'max_tokens maxTokens max_new_tokens max_gen_len max_completion_tokens maxTokenCount',
  temperature: 'temperature',
  top_p: 'top_p topP',
  stop_sequences: 'stop stopSequences stop_sequences',
  thinking: 'thinking',
  guardrailIdentifier: 'guardrailIdentifier',
};
const BEDROCK_GROUPS = ['inferenceConfig', 'interfaceConfig', 'textGenerationConfig'];

/** Each family of models has its own spelling there, and the Converse API has one for all. */
const bedrock: Vendor = {
  type: 'bedrock',
  reads: [
    ...Object.values(BEDROCK_SPELLINGS),
    ...BEDROCK_GROUPS,
    'region tools toolConfig guardrailVersion inferenceModelType anthropic_version',
  ].join(' '),
  within: {
    ...Object.fromEntries(BEDROCK_GROUPS.map((group) => [group, Object.values(BEDROCK_SPELLINGS).join(' ')])),
    toolConfig: 'tools toolChoice',
  },
  keys(given) {
    const flat: JsonObject = Object.assign({}, given, ...BEDROCK_GROUPS.map((group) => objectIn(given[group])));
    const spelt = (names: string) => names.split(' ').flatMap((name) => (name in flat ? [flat[name]] : []))[0];
    const { guardrailIdentifier, ...params } = present(
      Object.fromEntries(Object.entries(BEDROCK_SPELLINGS).map(([ours, theirs]) => [ours, spelt(theirs)])),
    );
    if (guardrailIdentifier)
      params.guardrailConfig = { guardrailIdentifier, guardrailVersion: asText(given.guardrailVersion ?? 'DRAFT') };
    const tools = functionsIn(given.tools ?? valueAt(given, 'toolConfig.tools'));
    const { toolChoice } = objectIn(given.toolConfig);
    if (toolChoice && tools.length > 0) params.toolConfig = { toolChoice };
    return present({ region: given.region, params, tools: tools.length > 0 ? tools : undefined });
  },
};

export const VENDORS = new Map<string, Vendor>(
  Object.entries({
    openai,
    anthropic,
    azure,
    azureopenai: azure,
    google,
    vertex,
    bedrock,
    ollama,
    aimlapi: compatible('https://api.aimlapi.com/v1', 'AIML_API_KEY'),
    cerebras: compatible('https://api.cerebras.ai/v1', 'CEREBRAS_API_KEY'),
    cohere: compatible('https://api.cohere.ai/compatibility/v1', 'COHERE_API_KEY'),
    cometapi: compatible('https://api.cometapi.com/v1', 'COMETAPI_KEY'),
    deepseek: compatible('https://api.deepseek.com/v1', 'DEEPSEEK_API_KEY'),
    docker: compatible('http://localhost:12434/engines/v1'),
    fireworks: compatible('https://api.fireworks.ai/inference/v1', 'FIREWORKS_API_KEY'),
    groq: compatible('https://api.groq.com/openai/v1', 'GROQ_API_KEY'),
    hyperbolic: compatible('https://api.hyperbolic.xyz/v1', 'HYPERBOLIC_API_KEY'),
    litellm: compatible('http://localhost:4000', 'LITELLM_API_KEY'),
    meta,
    mistral: compatible('https://api.mistral.ai/v1', 'MISTRAL_API_KEY', 'safe_prompt random_seed'),
    moonshot,
    openrouter: compatible('https://openrouter.ai/api/v1', 'OPENROUTER_API_KEY'),
    perplexity: compatible(
      'https://api.perplexity.ai',
      'PERPLEXITY_API_KEY',
      'search_domain_filter search_recency_filter search_after_date_filter search_before_date_filter web_search_options return_related_questions',
    ),
    togetherai: compatible('https://api.together.xyz/v1', 'TOGETHER_API_KEY'),
    truefoundry: compatible('https://llm-gateway.truefoundry.com', 'TRUEFOUNDRY_API_KEY'),
    vercel,
    xai: compatible('https://api.x.ai/v1', 'XAI_API_KEY', 'search_parameters'),
  }),
);

/** For embeddings, which Docket asks for only by OpenAI's API. */
export const EMBEDDING_VENDORS = new Map([
  ...[...VENDORS].filter(([, { type }]) => type === 'openai'),
  ['google', compatible('https://generativelanguage.googleapis.com/v1beta/openai', 'GOOGLE_API_KEY')],
  ['voyage', compatible('https://api.voyageai.com/v1', 'VOYAGE_API_KEY')],
]);
