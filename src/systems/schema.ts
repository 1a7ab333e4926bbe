import { z } from 'zod';
import type { Json } from '../common/json';
import { tableSettings } from '../common/schemas';
import { withoutKeys } from './key-arguments';
import { holdsLiteralKey, isVariableName, urlHoldsKey } from './key-references';
import { holdsKey } from './written-keys';

// Not `z.json()`, which would refuse an exact number.
const json = z.unknown() as z.ZodType<Json>;
const jsonObject = z.record(z.string(), json);
const text = z.string().min(1);

const KEY_IN_SUITE = 'a suite may not hold a key: put it in an environment variable';
const keyless = text.refine((url) => !urlHoldsKey(url), `${KEY_IN_SUITE}, and take it out of the URL`);

const pace = {
  requests_per_minute: z.number().positive().optional().describe('Most calls a minute, over the whole run.'),
};

const perMillion = z.number().nonnegative();

const provider = {
  model: text.describe("The model's name at the provider."),
  params: jsonObject
    .refine((params) => !holdsKey(params), `${KEY_IN_SUITE}, and name that in api_key_env`)
    .optional()
    .describe('Further fields of the request, such as max_tokens.'),
  base_url: keyless
    .regex(/^https?:\/\/\S+$/i, 'must start with http:// or https://')
    .optional()
    .describe('The address of a compatible server.'),
  api_key_env: text
    .refine(isVariableName, `must be the name of a variable, such as OPENAI_API_KEY; ${KEY_IN_SUITE}`)
    .optional()
    .describe('The name of the environment variable that holds the key.'),
  price: z
    .strictObject({
      input: perMillion.describe('USD per million input tokens.'),
      output: perMillion.describe('USD per million output tokens.'),
      cached_input: perMillion.optional().describe('USD per million tokens read from the cache. Default: input.'),
      cache_write: perMillion.optional().describe('USD per million tokens written to the cache. Default: input.'),
    })
    .optional()
    .describe('Replaces the built-in price table.'),
  ...pace,
};

const message = z.strictObject({
  role: z.enum(['system', 'developer', 'user', 'assistant']).describe('Who speaks.'),
  content: z.string().describe('A template.'),
});

const tool = z.strictObject({
  name: text.describe('The name that the model calls.'),
  description: z.string().optional().describe('What the model is told about it.'),
  parameters: jsonObject.optional().describe('The JSON Schema of its arguments.'),
});

const prompting = {
  prompt: z
    .union([text, z.array(message).min(1)])
    .optional()
    .describe('A template, or a list of messages. Default: the input.'),
  system: text.optional().describe('The system prompt, a template.'),
  response_schema: jsonObject.optional().describe('The JSON Schema that the answer should follow.'),
  tools: z.array(tool).min(1).optional().describe('Tools that the model may call.'),
  tool_results: jsonObject
    .optional()
    .describe("What each tool answers: a value whose strings are templates, or one of the case's fixtures."),
  max_tool_rounds: z.int().min(1).max(100).optional().describe('Most rounds of tool results in a turn. Default: 8.'),
};

const openaiModel = z.strictObject({
  type: z.literal('openai').describe('OpenAI, or a compatible server.'),
  ...provider,
  api: z.enum(['chat', 'responses']).optional().describe('Chat Completions (the default) or Responses.'),
});

const anthropicModel = z.strictObject({ type: z.literal('anthropic').describe('Anthropic Messages.'), ...provider });

const headers = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])).superRefine((all, context) => {
  for (const [name, value] of Object.entries(all)) {
    if (!holdsLiteralKey(name, String(value))) continue;
    context.addIssue({ code: 'custom', path: [name], message: `${KEY_IN_SUITE}, and write {{ env.NAME }} here` });
  }
});

const httpSystem = z.strictObject({
  type: z.literal('http').describe('A service that is called over HTTP.'),
  url: keyless.describe('A template; values are encoded. {{ env.NAME }} reads an environment variable.'),
  method: z.enum(['POST', 'PUT', 'PATCH', 'GET']).optional().describe('Default: POST.'),
  headers: headers.optional().describe('Templates. {{ env.NAME }} reads an environment variable.'),
  body: json
    .refine((body) => !holdsKey(body), `${KEY_IN_SUITE}, and send it in a header or from a module system`)
    .optional()
    .describe('JSON whose strings are templates. Default: { "input": … }.'),
  output: text.optional().describe('The path of the output in the response. Without it the response is a result.'),
  ...pace,
});

const moduleSystem = z.strictObject({
  type: z.literal('module').describe('A function in TypeScript or JavaScript.'),
  file: text.describe('A file whose default export is (input, context) => result.'),
  ...pace,
});

const commandSystem = z.strictObject({
  type: z.literal('command').describe('A long-lived process that speaks JSON Lines.'),
  run: z
    .array(z.string())
    .min(1)
    .overwrite(withoutKeys)
    .describe('The program and its arguments. No shell reads them.'),
  ...pace,
});

const recordedSystem = z.strictObject({
  type: z.literal('recorded').describe('Stored results, matched to cases by id.'),
  file: text.describe('The file of results. Several lines for an id are its repeats.'),
  output: text.optional().describe('The path of the output in a line. Without it each line is a result.'),
  id: text.optional().describe("The field that holds the case's id. Default: id."),
  encoding: text.optional().describe("The file's encoding, when it is not UTF-8."),
  ...tableSettings,
});

export const modelSchema = z.discriminatedUnion('type', [openaiModel, anthropicModel]);

export const systemSchema = z.discriminatedUnion('type', [
  openaiModel.extend(prompting),
  anthropicModel.extend(prompting),
  httpSystem,
  moduleSystem,
  commandSystem,
  recordedSystem,
]);

export type ModelConfig = z.infer<typeof modelSchema>;
export type SystemConfig = z.infer<typeof systemSchema>;
export type ConfigOf<Type extends SystemConfig['type']> = Extract<SystemConfig, { type: Type }>;
export type ProviderConfig = ConfigOf<'openai' | 'anthropic'>;

/** The files that a system names, from the suite's folder. A command's arguments may or may not be files. */
export function filesOfSystem(config: SystemConfig): string[] {
  if (config.type === 'command') return config.run.filter((argument) => /^[^-\n][^\n]{0,254}$/.test(argument));
  return 'file' in config ? [config.file] : [];
}
