import type { JsonObject } from '../../common/json';
import { valueAt } from '../../common/path';
import { joinReasoning } from '../../model/reasoning';
import { alternatingTurns, splitParams, unlessEmpty } from '../providers/cloud-requests';
import { countAt, type Dialect, objectOf, objectsOf, textOf, textsAt, withOutputLimit } from '../providers/dialect';
import { usageFrom } from '../spend';

/** As in the SDK's `config`, any other setting is one of generation. */
const REQUEST_FIELDS = [
  ...['generationConfig', 'systemInstruction', 'safetySettings', 'tools', 'toolConfig'],
  ...['cachedContent', 'labels', 'serviceTier', 'store', 'modelArmorConfig'],
];
const REFUSED = /SAFETY|RECITATION|BLOCKLIST|PROHIBITED_CONTENT|SPII|LANGUAGE|MODEL_ARMOR/;

/** Each count is left out when it is 0, and thinking is not among the answer's tokens. */
function usageOf(usage: JsonObject, candidate: JsonObject) {
  if (usage.promptTokenCount === undefined) return null;
  const sum = (...names: string[]) => names.reduce((all, name) => all + (countAt(usage, `${name}TokenCount`) ?? 0), 0);
  const [input_tokens, output_tokens] = [sum('prompt', 'toolUsePrompt'), sum('candidates', 'thoughts')];
  const queries = valueAt(candidate, 'groundingMetadata.webSearchQueries');
  return usageFrom({
    input_tokens,
    output_tokens,
    cache_read_tokens: sum('cachedContent') || undefined,
    reasoning_tokens: sum('thoughts') || undefined,
    web_searches: (Array.isArray(queries) && queries.length) || undefined,
  });
}

export const vertexContent: Dialect = {
  path: ':generateContent',
  hasModelInPath: true,
  stream: { format: 'gemini' },

  params(params) {
    const [fields, generation] = splitParams(withOutputLimit(params, 'maxOutputTokens'), REQUEST_FIELDS);
    return { ...fields, generationConfig: { ...generation, ...objectOf(fields.generationConfig) } };
  },

  body(prompt, { generationConfig, tools: builtIn, ...params }) {
    const { instructions, turns } = alternatingTurns(prompt);
    const { schema, continuationToken } = prompt;
    const functionDeclarations = prompt.tools?.map(({ parameters, ...tool }) => ({
      ...tool,
      ...(parameters && { parametersJsonSchema: parameters }),
    }));
    const tools = [...(functionDeclarations ? [{ functionDeclarations }] : []), ...objectsOf(builtIn)];
    return {
      contents: turns.map(({ role, parts }) => ({ role: role === 'assistant' ? 'model' : role, parts })),
      ...(instructions && { systemInstruction: { role: 'user', parts: [{ text: instructions }] } }),
      ...(tools.length > 0 && { tools }),
      ...params,
      ...(continuationToken && { continuationToken }),
      ...unlessEmpty('generationConfig', {
        ...(schema && { responseMimeType: 'application/json', responseJsonSchema: schema }),
        ...objectOf(generationConfig),
      }),
    };
  },

  parts: (text, files) => [
    ...files.map(({ media_type, base64 }) => ({ inlineData: { mimeType: media_type, data: base64 } })),
    { text },
  ],

  toolResults: (results) => [
    {
      role: 'user',
      content: results.map(({ id, name, text }) => ({
        functionResponse: { ...(id && { id }), name, response: { output: text } },
      })),
    },
  ],

  read(body) {
    const [candidate = {}] = objectsOf(body.candidates);
    const blocked = textOf(valueAt(body, 'promptFeedback.blockReason'));
    const finish_reason = blocked ?? textOf(candidate.finishReason);
    if (finish_reason === undefined) return undefined;
    const parts = objectsOf(objectOf(candidate.content).parts);
    const [thoughts, said] = [true, false].map((thought) => parts.filter((part) => Boolean(part.thought) === thought));
    const sources = objectsOf(valueAt(candidate, 'groundingMetadata.groundingChunks'));
    const isRefused = blocked !== undefined || REFUSED.test(finish_reason);
    return {
      text: textsAt(said, 'text').join(''),
      beside: {
        reasoning: joinReasoning(textsAt(thoughts, 'text')),
        citations: ['web.uri', 'retrievedContext.uri'].flatMap((path) => textsAt(sources, path)),
        retrieved: sources.flatMap(({ retrievedContext }) => retrievedContext ?? []),
        media: objectsOf(said?.map(({ inlineData }) => inlineData ?? null)).map(
          ({ mimeType, data }) => `data:${mimeType};base64,${data}`,
        ),
      },
      calls: objectsOf(parts.map(({ functionCall }) => functionCall ?? null)).map(({ id, name, args }) => ({
        id: textOf(id) ?? '',
        name: textOf(name) ?? '',
        arguments: args ?? {},
      })),
      ended: isRefused ? 'refused' : finish_reason === 'STOP' ? undefined : 'truncated',
      finish_reason,
      ...(finish_reason === 'CONTINUATION' && { continues: { token: textOf(candidate.continuationToken) } }),
      model: textOf(body.modelVersion),
      usage: usageOf(objectOf(body.usageMetadata), candidate),
      // Gemini refuses a tool's result unless the call comes back with its `thoughtSignature`.
      messages: [{ role: 'assistant', content: parts }],
    };
  },
};

/** The Gemini API keeps a project's requests unless it is told not to. Vertex AI has no such field. */
export const geminiContent: Dialect = {
  ...vertexContent,
  params: (params, ...rest) => vertexContent.params({ store: false, ...params }, ...rest),
};
