import { basename } from 'node:path';
import { asText, isJsonObject, type JsonObject } from '../common/json';
import { agentSpan } from '../telemetry/genai';
import { Fault } from './fault';
import { faultOfThrow } from './http-faults';
import { openLineProcess, ProcessEnded, requireProgram } from './line-process';
import { contextOf, sampleProgram } from './program';
import { readResult } from './result';
import type { ConfigOf } from './schema';
import type { CallSettings, System } from './types';

const MEND = 'Answer with { "id": …, "output": … }, or with { "id": …, "error": … }.';

export async function openCommand(config: ConfigOf<'command'>, settings: CallSettings): Promise<System> {
  const [program = ''] = config.run;
  await requireProgram(config.run, settings.dir);
  const lines = openLineProcess(config.run, settings.dir);
  const callee = { span: agentSpan('command', basename(program)), requests_per_minute: config.requests_per_minute };
  return {
    sample: sampleProgram(callee, settings, async (request, turn, { cutoff, traceparent = null, after }) => {
      const message = { input: turn.input, ...contextOf(request, turn), traceparent } as unknown as JsonObject;
      // So that a case on which the program hangs or dies takes no other case with it twice. An error that
      // the program itself reported, such as a 429, has a status.
      const alone = after?.error !== undefined && after.status === undefined;
      const reply = await lines.request(message, cutoff.signal, { alone }).catch((error) => {
        if (!(error instanceof ProcessEnded)) throw error;
        throw new Fault('system', error.message, { retry: true, blameless: error.shared });
      });
      const { error } = reply;
      if (!error) return readResult(reply, MEND);
      throw faultOfThrow({ message: asText(error), ...(isJsonObject(error) ? error : {}) });
    }),
    close: lines.close,
  };
}
