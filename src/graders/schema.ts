import { z } from 'zod';
import { ExactNumber, type Json, type JsonObject } from '../common/json';
import { whereSchema } from '../common/schemas';
import { withoutKeys } from '../systems/key-arguments';
import { modelSchema } from '../systems/schema';

const text = z.string().min(1);
const paths = z.union([text, z.array(text).min(1)]);
const flag = (description: string) => z.boolean().optional().describe(description);
const asNumber = (value: unknown) => (value instanceof ExactNumber ? Number(value.digits) : value);
const limit = z.preprocess(asNumber, z.number().min(0)).optional();
const share = z.preprocess(asNumber, z.number().min(0).max(1)).optional();

const tolerance = z
  .preprocess(
    (value) => (value instanceof ExactNumber ? value.digits : value),
    z.union([z.number().min(0), z.string().regex(/^\d+(\.\d+)?([eE][+-]?\d{1,3})?$/, 'Give a number such as 0.01.')]),
  )
  .optional()
  .describe('The largest difference that passes. Default: 0.');
const locale = text.optional().describe('How numbers and dates in text are written, such as de-DE.');
const ignoreCase = flag('Ignore letter case.');
const exact = flag('Even nothing out: not white space, Unicode form or a code block around JSON.');
const threshold = z.preprocess(asNumber, z.number()).optional().describe('The lowest score that passes.');
const judge = modelSchema.optional().describe("The model to ask, in place of the suite's judge.");

const scope = {
  where: whereSchema.optional(),
  stage: text.optional().describe('The stage of the system that a failure points to.'),
};
const common = {
  ...scope,
  not: flag('Swap pass and fail. An error stays an error.'),
  turn: z.int().min(1).optional().describe('The turn of a conversation to grade, from 1. Default: the last.'),
};
const reading = {
  ...common,
  output: text.optional().describe('A dotted path into the output, which is parsed as JSON if it is text.'),
  extract: text.optional().describe('A regular expression: group 1 of its last match is graded.'),
};
const expecting = {
  reference: text.optional().describe("A dotted path into the case's reference. Default: all of it."),
  value: (z.unknown() as z.ZodType<Json>).optional().describe('What is expected, in place of the reference.'),
};
const comparing = { ...reading, ...expecting };

const grader = <Type extends string, Keys extends z.ZodRawShape>(type: Type, description: string, keys: Keys) =>
  z.strictObject({ type: z.literal(type).describe(description), ...keys });

export const graderSchema = z.discriminatedUnion('type', [
  grader('equals', 'The output is the expected text or structure.', {
    ...comparing,
    ignore_case: ignoreCase,
    match: z.enum(['whole', 'any']).optional().describe('With `any`, one item of an expected list is enough.'),
    exact,
  }),
  grader('contains', 'The output holds the expected text.', {
    ...comparing,
    ignore_case: ignoreCase,
    match: z.enum(['all', 'any']).optional().describe('How much of an expected list is needed. Default: all.'),
    at_start: flag('The output must begin with the text.'),
    exact,
  }),
  grader('regex', 'The output matches the regular expression in `value`.', {
    ...comparing,
    flags: z
      .string()
      .regex(/^[imsu]*$/, 'Use any of i, m, s and u.')
      .optional()
      .describe('JavaScript flags: any of i, m, s and u.'),
  }),
  grader('number', 'The output is the expected number, in exact decimals.', { ...comparing, tolerance, locale }),
  grader('sum', 'Amounts in the output add up to their total.', {
    ...comparing,
    items: paths.describe('The paths of the amounts to add. `*` takes every element.'),
    minus: paths.optional().describe('The paths of the amounts to take away.'),
    total: text.optional().describe('The path of the total in the output. Default: the reference is the total.'),
    null_as_zero: flag('Count an amount that is null as 0.'),
    tolerance,
    locale,
  }),
  grader('json_schema', 'The output is JSON that fits a schema.', {
    ...reading,
    schema: z
      .union([text, z.record(z.string(), z.unknown()) as z.ZodType<JsonObject>])
      .optional()
      .describe('A JSON Schema, or the path of its file. Without one, any JSON passes.'),
    embedded: flag('A JSON object anywhere in the text is enough.'),
    exact,
  }),
  grader('one_of', 'The output is one of the list in `value`.', { ...comparing, ignore_case: ignoreCase }),
  grader('sign', 'The output has the sign of the expected number, or is `positive`, `negative` or `zero`.', {
    ...comparing,
    locale,
  }),
  grader('date', 'The output is the expected day, however it is spelt.', {
    ...comparing,
    locale,
    order: z.enum(['dmy', 'mdy', 'ymd']).optional().describe('The order of day, month and year in 01/02/2024.'),
  }),
  grader('not_invented', 'Where the reference is null, the output is null too or is flagged for review.', {
    ...comparing,
    flag: text.optional().describe('The path of the review flag in the output.'),
  }),
  grader('similarity', 'The output is close to the expected text, or to one of a list.', {
    ...comparing,
    measure: z.enum(['characters', 'words', 'containment']).optional().describe('Default: characters.'),
    threshold: share.describe('The lowest score that passes, from 0 to 1. Default: 0.8.'),
    max_distance: z.int().min(0).optional().describe('The most character edits that pass, in place of a threshold.'),
    ignore_case: ignoreCase,
    exact,
  }),
  grader('tool_calls', 'The system made the expected tool calls: a list of names, or of { name, arguments }.', {
    ...common,
    ...expecting,
    ordered: flag('The calls must come in the order given.'),
    only: flag('No other call may be made.'),
    arguments: z.enum(['subset', 'exact']).optional().describe('With `exact`, no other argument may be passed.'),
    all_turns: flag('Look at the calls of the whole conversation.'),
  }),
  grader('budget', 'The sample stayed within its limits. An unknown figure is an error.', {
    ...scope,
    not: common.not,
    latency_s: limit.describe('The most seconds.'),
    tokens: limit.describe('The most tokens, input and output together.'),
    cost_usd: limit.describe('The most US dollars.'),
  }),
  grader('citation_validity', 'Each citation names a retrieved passage that holds an expected fact.', common),
  grader('module', 'A function of yours decides.', {
    ...comparing,
    file: text.describe('A TypeScript or JavaScript file whose default export is the grader.'),
    threshold,
  }),
  grader('command', 'A process of yours decides, over JSON Lines.', {
    ...comparing,
    run: z.array(z.string()).min(1).overwrite(withoutKeys).describe('The program and its arguments.'),
    threshold,
  }),
  grader('judge', 'A model decides one property.', {
    ...comparing,
    rubric: text.describe('The property that a good output has.'),
    categories: z.record(text, text).optional().describe('Categories to choose from, each with its meaning.'),
    passing: z.array(text).min(1).optional().describe('The categories that pass.'),
    judge,
  }),
  grader('pairwise', "A model compares the candidate's output with the baseline's, in both orders.", {
    ...comparing,
    rubric: text.describe('What makes one output better than another.'),
    judge,
  }),
  grader('faithfulness', 'A model checks each claim against the retrieved passages.', {
    ...reading,
    threshold: share.describe('The share of claims that must be supported. Default: 1.'),
    judge,
  }),
  grader('human', 'A person decides.', {
    ...scope,
    rubric: text.optional().describe('What the person is asked.'),
  }),
]);

export type GraderConfig = z.infer<typeof graderSchema>;
export type GraderType = GraderConfig['type'];
export type ConfigOf<Type extends GraderType> = Extract<GraderConfig, { type: Type }>;

export const patternsSchema = z
  .record(text, text)
  .describe("The suite's own named patterns: a regular expression for each name, used as <NAME pattern>.");

const SCRIPT = /^\.\/.|^[^-].*\.(py|[cm]?[jt]s|rb|sh|pl|php|r|jl|lua|jar)$/i;
const TAKES_CODE = /^(-[cemp]|--eval)$/;

/** The files that a grader's settings name, as written. Of a command: its scripts, and what starts with `./`. */
export function filesOfGrader(config: GraderConfig): string[] {
  if (config.type === 'module') return [config.file];
  if (config.type === 'command') {
    return config.run.filter((word, at) => SCRIPT.test(word) && !TAKES_CODE.test(config.run[at - 1] ?? ''));
  }
  return config.type === 'json_schema' && typeof config.schema === 'string' ? [config.schema] : [];
}
