import { basename } from 'node:path';
import { asText, isJsonObject } from '../../common/json';
import { openCommandProgram } from '../../process/commands';
import { agentSpan } from '../../telemetry/genai';
import { faultOfThrow } from '../http-faults';
import { withKeys } from '../key-arguments';
import { requestTurn, sampleProgram } from '../program';
import { readResult } from '../result';
import type { ConfigOf } from '../schema';
import type { CallSettings, System } from '../types';

const MEND = 'Answer with { "id": …, "output": … }, or with { "id": …, "error": … }.';

export async function openCommand(config: ConfigOf<'command'>, settings: CallSettings): Promise<System> {
  const { run, requests_per_minute } = config;
  const program = await openCommandProgram(withKeys(run), settings.dir);
  const callee = { span: agentSpan('command', basename(run[0] ?? '')), requests_per_minute, timesItself: true };
  return {
    sample: sampleProgram(callee, settings, async (request, turn, attempt) => {
      const { reply, duration_ms } = await requestTurn(program, request, turn, attempt);
      const { error } = reply;
      if (!error) return { ...readResult(reply, MEND), duration_ms };
      throw faultOfThrow({ message: asText(error), ...(isJsonObject(error) ? error : {}) });
    }),
    close: program.close,
  };
}
