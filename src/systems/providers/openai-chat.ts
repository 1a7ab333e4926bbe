import type { JsonObject } from '../../common/json';
import { readArguments } from '../../process/checked-json';
import { usageFrom } from '../spend';
import { type Dialect, dataUrl, isImage, joinParts, objectOf, objectsOf, textOf, withOutputLimit } from './dialect';
import { openaiFormat } from './response-schema';

const OPENAI_HOST = /(^|\.)(openai|azure)\.com$/;

export const openaiChat: Dialect = {
  path: '/chat/completions',

  // Ollama ignores the newer name, and OpenAI's reasoning models refuse the older.
  params: (params, { hostname }) => ({
    store: false,
    ...withOutputLimit(params, OPENAI_HOST.test(hostname) ? 'max_completion_tokens' : 'max_tokens'),
  }),

  body: ({ system, messages, schema, tools }, params) => ({
    messages: system === undefined ? messages : [{ role: 'system', content: system }, ...messages],
    ...(tools && { tools: tools.map((tool) => ({ type: 'function', function: tool as JsonObject })) }),
    ...(schema && { response_format: { type: 'json_schema', json_schema: openaiFormat(schema) } }),
    ...params,
  }),

  parts: (text, files) => [
    ...files.map(
      (file): JsonObject =>
        isImage(file)
          ? { type: 'image_url', image_url: { url: dataUrl(file) } }
          : { type: 'file', file: { filename: file.name, file_data: dataUrl(file) } },
    ),
    { type: 'text', text },
  ],

  toolResults: (results) => results.map(({ id, text }) => ({ role: 'tool', tool_call_id: id, content: text })),

  read(body) {
    const [choice = {}] = objectsOf(body.choices);
    const { content = null, refusal, tool_calls = [], role } = objectOf(choice.message);
    const finish_reason = textOf(choice.finish_reason);
    const refused = Boolean(refusal) || finish_reason === 'content_filter';
    const calls = objectsOf(tool_calls).map(({ id, function: called }) => ({
      id: textOf(id) ?? '',
      name: textOf(objectOf(called).name) ?? '',
      arguments: readArguments(objectOf(called).arguments),
    }));
    const saysNothing = content === null && role === undefined && calls.length === 0 && !refused;
    const isText = content === null || typeof content === 'string' || Array.isArray(content);
    if (saysNothing || !isText || finish_reason === 'error') return undefined;
    const usage = objectOf(body.usage);
    return {
      text: textOf(content) || joinParts(content, 'text') || (textOf(refusal) ?? ''),
      calls,
      ended: refused ? 'refused' : finish_reason === 'length' ? 'truncated' : undefined,
      finish_reason,
      usage: usageFrom({
        input_tokens: usage.prompt_tokens,
        output_tokens: usage.completion_tokens,
        total_tokens: usage.total_tokens,
        cache_read_tokens: objectOf(usage.prompt_tokens_details).cached_tokens || undefined,
      }),
      messages: [{ role: 'assistant', content, tool_calls }],
    };
  },
};
