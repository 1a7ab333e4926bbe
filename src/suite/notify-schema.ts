import { z } from 'zod';
import { isVariableName } from '../systems/key-references';

const EVENTS = ['blocked', 'waiting', 'decided', 'failed'] as const;

export type NoticeEvent = (typeof EVENTS)[number];

const variable = z.string().refine(isVariableName, 'must be the name of an environment variable, not its value');

const webhookSchema = z.strictObject({
  url_env: variable.describe("The environment variable that holds the receiver's address."),
  secret_env: variable.optional().describe('The environment variable that holds the signing secret, whsec_….'),
  events: z.array(z.enum(EVENTS)).min(1).optional().describe('What to tell. Default: all.'),
  runs: z.enum(['all', 'scheduled']).optional().describe('Which runs to tell of. Default: all.'),
});

export const notifySchema = z
  .array(webhookSchema)
  .max(20)
  .refine((hooks) => new Set(hooks.map(({ url_env }) => url_env)).size === hooks.length, 'names one `url_env` twice')
  .optional()
  .describe('Webhooks that tell people when a run is blocked, waits for them or is decided.');

export type Webhook = z.output<typeof webhookSchema>;
