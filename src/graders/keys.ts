import { z } from 'zod';
import { ExactNumber, type Json } from '../common/json';
import { whereSchema } from '../common/schemas';
import type { EmbedderConfig } from '../systems/providers/settings';
import { modelSchema } from '../systems/schema';
import { SOURCES, type Source } from './reading/sources';

export const text = z.string().min(1);
export const onOff = (description: string) => z.boolean().optional().describe(description);
export const asNumber = (value: unknown) => (value instanceof ExactNumber ? Number(value.digits) : value);
export const share = z.preprocess(asNumber, z.number().min(0).max(1)).optional();

export const tolerance = z
  .preprocess(
    (value) => (value instanceof ExactNumber ? value.digits : value),
    z.union([z.number().min(0), z.string().regex(/^\d+(\.\d+)?([eE][+-]?\d{1,3})?$/, 'Give a number such as 0.01.')]),
  )
  .optional()
  .describe('The largest difference that passes. Default: 0.');
export const locale = text.optional().describe('How numbers and dates in text are written, such as de-DE.');
export const ignoreCase = onOff('Ignore letter case.');
export const exact = onOff('Take the text as written, with its white space, Unicode form and any code block.');
export const maxDrop = onOff("With `false`, the gate's `max_drop` does not test this score.");
/** The keys of a grader that measures. */
export const scoring = {
  threshold: z
    .preprocess(asNumber, z.number())
    .optional()
    .describe('The worst score that passes. Without it, the score is only kept.'),
  better: z.enum(['higher', 'lower']).optional().describe('Which way the score improves. Default: higher.'),
  max_drop: maxDrop,
};
export const scale = z
  .tuple([z.preprocess(asNumber, z.number()), z.preprocess(asNumber, z.number())])
  .refine(([lowest, highest]) => lowest < highest, 'must be the lowest score and then the highest, such as [1, 5]')
  .optional()
  .describe('The lowest and highest score. A missing one is taken to lie between them.');
export const judgeModel = modelSchema.optional().describe("The model to ask, in place of the suite's judge.");

export const scope = {
  where: whereSchema.optional(),
  stage: text.optional().describe('The stage of the system that a failure points to.'),
};
export const common = {
  ...scope,
  not: onOff('Swap pass and fail. An error stays an error.'),
  turn: z.int().min(1).optional().describe('The turn of a conversation to grade, from 1. Default: the last.'),
};
export const reading = {
  ...common,
  from: z
    .enum(Object.keys(SOURCES) as [Source])
    .optional()
    .describe('What is graded. Default: output.'),
  output: text.optional().describe('A dotted path into the output, which is parsed as JSON if it is text.'),
  extract: text.optional().describe('A regular expression: group 1 of its last match is graded.'),
};
export const expecting = {
  reference: text.optional().describe("A dotted path into the case's reference. Default: all of it."),
  value: (z.unknown() as z.ZodType<Json>).optional().describe('What is expected, in place of the reference.'),
};
export const comparing = { ...reading, ...expecting };

/** Docket reads these itself, so they mean the same in every type that takes them. */
export type SharedKeys = z.output<
  z.ZodObject<
    typeof comparing & typeof scoring & { scale: typeof scale; exact: typeof exact; judge: typeof judgeModel }
  >
> & { embedder?: EmbedderConfig };
