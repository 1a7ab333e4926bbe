import { z } from 'zod';
import { whereSchema } from '../common/schemas';

export const reviewersSchema = z.strictObject({
  where: whereSchema.optional(),
  count: z.int().min(1).optional().describe('How many people must answer. Default: all of `names`, or else 1.'),
  names: z
    .array(z.string().trim().min(1))
    .min(1)
    .optional()
    .describe('The people whose answers count. Default: anyone.'),
  blind: z
    .boolean()
    .optional()
    .describe("At least two people give each verdict without seeing the other's; a third settles a disagreement."),
});

export type ReviewersConfig = z.output<typeof reviewersSchema>;
