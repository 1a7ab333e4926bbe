import { isJsonObject, type Json } from '../../common/json';
import { tableSettings } from '../../common/schemas';
import { defineSystem } from '../define';
import { readResult } from '../result';
import { text } from '../shared-keys';
import type { System } from '../types';

const replyIn = (result: Json) => readResult(result, '').reply;

export const recordedSystem = defineSystem({
  type: 'recorded',
  description: 'Stored results, matched to cases by id.',
  keys: {
    file: text.describe('The file of results. Several lines for an id are its repeats.'),
    output: text.optional().describe('The path of the output in a line. Without it each line is a result.'),
    id: text.optional().describe("The field that holds the case's id. Default: id."),
    encoding: text.optional().describe("The file's encoding, when it is not UTF-8."),
    ...tableSettings,
  },
  isOwnCode: false,
  isService: false,
  readsMetadata: 'none',
  program: () => undefined,
  storedResults: ({ file, output }) => ({ file, output }),
  open: async (config, settings): Promise<System> => (await import('./open')).openRecorded(config, settings),
  estimate: async () => ({ calls: 0, cost_usd: 0 }),
  readReply: ({ output }, [raw = null]) => (output === undefined ? replyIn(raw) : { output: raw }),
  readTurns: (raw) => (isJsonObject(raw) && Array.isArray(raw.turns) ? raw.turns.map(replyIn) : undefined),
});
