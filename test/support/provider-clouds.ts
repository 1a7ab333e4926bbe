// Gemini's generateContent and Bedrock's Converse, for the loopback server of `provider.ts`.

export function cloudRequest(path, body) {
  const [, gemini, method] = /\/models\/([^/:]+):(generateContent|streamGenerateContent)/.exec(path) ?? [];
  const [, bedrock, streamed] = /\/model\/([^/]+)\/converse(-stream)?$/.exec(path) ?? [];
  if (!gemini && !bedrock) return undefined;
  const texts = (parts = []) => parts.flatMap((part) => part.text ?? []).join('\n');
  const said = (body.contents ?? body.messages ?? []).filter(({ role }) => role === 'user');
  return {
    api: gemini ? 'gemini' : 'bedrock',
    model: decodeURIComponent(gemini ?? bedrock),
    text: said.map(({ parts, content }) => texts(parts ?? content)).findLast(Boolean) ?? '',
    system: texts(body.systemInstruction?.parts ?? body.system),
    streams: method === 'streamGenerateContent' || Boolean(streamed),
  };
}

const GOOGLE_STATUS = {
  400: 'INVALID_ARGUMENT',
  403: 'PERMISSION_DENIED',
  404: 'NOT_FOUND',
  429: 'RESOURCE_EXHAUSTED',
};

const GOOGLE_DETAIL = { retryDelay: 'RetryInfo', reason: 'ErrorInfo', violations: 'QuotaFailure' };

const typed = (detail) => ({
  '@type': `type.googleapis.com/google.rpc.${GOOGLE_DETAIL[Object.keys(detail)[0]]}`,
  ...detail,
});

/** A `google.rpc.Status`, which has no `type`. */
export const googleError = (code, { message, details }) => ({
  error: { code, message, status: GOOGLE_STATUS[code] ?? 'INTERNAL', details: details?.map(typed) },
});

const BEDROCK_ERROR = {
  400: 'Validation',
  403: 'AccessDenied',
  404: 'ResourceNotFound',
  408: 'ModelTimeout',
  424: 'ModelError',
  429: 'Throttling',
  503: 'ServiceUnavailable',
};

/** Bedrock names an error in a header alone, and Gemini's request id is in its body. */
export const CLOUD_HEADERS = {
  gemini: () => ({}),
  bedrock: (id, status) => ({
    'x-amzn-requestid': id,
    ...(status >= 400 && { 'x-amzn-errortype': `${BEDROCK_ERROR[status] ?? 'InternalServer'}Exception` }),
  }),
};

export const CLOUD_BODIES = {
  gemini({ text, reasoning, calls, ended, usage, model }) {
    const parts = [
      ...(reasoning ? [{ text: reasoning, thought: true }] : []),
      ...(text && ended !== 'refused' ? [{ text }] : []),
      ...calls.map((call, at) => ({
        functionCall: { name: call.name, args: call.arguments },
        ...(at === 0 && { thoughtSignature: 'c2VhbGVk' }),
      })),
    ];
    const finishReason = { truncated: 'MAX_TOKENS', refused: 'SAFETY' }[ended] ?? 'STOP';
    return {
      candidates: [{ content: { role: 'model', parts }, finishReason, index: 0 }],
      usageMetadata: {
        promptTokenCount: usage.input,
        candidatesTokenCount: usage.output - (usage.reasoning ?? 0) || undefined,
        thoughtsTokenCount: usage.reasoning,
        cachedContentTokenCount: usage.cached || undefined,
        totalTokenCount: usage.input + usage.output,
      },
      modelVersion: model,
      responseId: 'answer',
    };
  },

  bedrock: ({ text, reasoning, calls, ended, usage }) => ({
    output: {
      message: {
        role: 'assistant',
        content: [
          ...(reasoning ? [{ reasoningContent: { reasoningText: { text: reasoning, signature: 'sealed' } } }] : []),
          ...(text ? [{ text }] : []),
          ...calls.map((call) => ({ toolUse: { toolUseId: call.id, name: call.name, input: call.arguments } })),
        ],
      },
    },
    stopReason:
      { truncated: 'max_tokens', refused: 'guardrail_intervened' }[ended] ?? (calls.length ? 'tool_use' : 'end_turn'),
    usage: {
      inputTokens: usage.input - usage.cached,
      cacheReadInputTokens: usage.cached,
      outputTokens: usage.output,
      totalTokens: usage.input + usage.output,
    },
    metrics: { latencyMs: 1 },
  }),
};

const GEMINI_FIELDS =
  /^(contents|systemInstruction|tools|toolConfig|safetySettings|generationConfig|cachedContent|continuationToken)$/;

export const CLOUD_RULES = {
  gemini(body, path) {
    const isVertex = path.includes('/publishers/');
    const unknown = Object.keys(body).find((name) => (name === 'store' ? isVertex : !GEMINI_FIELDS.test(name)));
    if (unknown) return `Invalid JSON payload received. Unknown name "${unknown}": Cannot find field.`;
    for (const { role, parts } of body.contents) {
      if (role !== 'user' && role !== 'model') return 'Please use a valid role: user, model.';
      if (!parts?.length) return 'contents.parts must not be empty.';
      const call = parts.find((part) => part.functionCall);
      if (call && !call.thoughtSignature) return 'Function call is missing a thought_signature in functionCall parts.';
      if (parts.some(({ functionResponse }) => functionResponse && !functionResponse.name))
        return 'Name cannot be empty.';
    }
  },

  bedrock({ messages, toolConfig }) {
    const blocks = messages.flatMap(({ content }) => content);
    const names = blocks.flatMap(({ document }) => document?.name ?? []);
    if (messages.some(({ role }, at) => role !== (at % 2 ? 'assistant' : 'user'))) {
      return 'A conversation must alternate between user and assistant roles.';
    }
    if (blocks.some(({ text }) => text?.trim() === '')) return 'The text field in the ContentBlock object is blank.';
    if (blocks.some(({ toolUse }) => toolUse) && !toolConfig) return 'The toolConfig field must be defined.';
    if (names.some((name) => /[^a-z\d\s()[\]-]|\s\s/i.test(name))) return 'The document file name is invalid.';
    if (new Set(names).size < names.length) return "Messages can't contain duplicate document names.";
  },
};
