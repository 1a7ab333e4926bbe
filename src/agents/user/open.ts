import type { Json } from '../../common/json';
import { reasoningApart } from '../../model/reasoning';
import type { Response } from '../../model/response';
import { openModuleProgram } from '../../process/modules';
import { openPythonProgram } from '../../process/python/program';
import { Attempts } from '../../systems/attempts';
import { surroundingsOf } from '../../systems/process-keys';
import { requestTurn } from '../../systems/program';
import { completeWhole } from '../../systems/providers/continuation';
import { replyOf } from '../../systems/providers/reply';
import { respond } from '../../systems/respond';
import { readResult } from '../../systems/result';
import type { Turn } from '../../systems/turns';
import type { CallSettings, SampleRequest } from '../../systems/types';
import { agentSpan } from '../../telemetry/genai';
import { isScripted, type ModelUserConfig, type ScriptedUserConfig, type UserConfig } from '../settings';
import { messagesOf, systemPrompt } from './prompt';

export interface SimulatedUser {
  /** Its next message. It is told the scenario and what was said, and nothing of what is expected. */
  speak(request: SampleRequest, history: Turn['history']): Promise<Response>;
  close(): Promise<void>;
}

async function openModelUser(config: ModelUserConfig, settings: CallSettings): Promise<SimulatedUser> {
  const provider = await (await import('../../systems/providers/provider')).openProvider(config, settings);
  return {
    speak: (request, history) =>
      respond(provider.loop, request, async (call) => {
        const system = systemPrompt(request.case.scenario as Json, config.instructions);
        const { completion, served } = await completeWhole(provider, call, { system, messages: messagesOf(history) });
        return { reply: reasoningApart(replyOf([completion])), ...served };
      }),
    close: provider.close,
  };
}

async function openScriptedUser(config: ScriptedUserConfig, settings: CallSettings): Promise<SimulatedUser> {
  const program = await (config.type === 'python'
    ? openPythonProgram(config, 'system', surroundingsOf(config, settings), settings)
    : openModuleProgram(config, 'system', settings));
  const loop = new Attempts({ span: agentSpan(config.type, config.file), timesItself: true }, settings);
  return {
    speak: (request, history) =>
      respond(loop, request, async (call) => {
        const asked = { ...request, case: { ...request.case, metadata: {} }, fixtures: {} };
        const turn = { input: request.case.scenario as Json, number: history.length, history };
        const { reply } = await call(async (attempt) => {
          // Without a trace, so that its own spans are not taken for the system's.
          const { reply, duration_ms } = await requestTurn(program, asked, turn, {
            ...attempt,
            traceparent: undefined,
          });
          const result = readResult(reply.output ?? null, 'Return the message as text.');
          return { ...result, cost_usd: result.cost_usd ?? (result.usage ? null : 0), duration_ms };
        });
        return { reply: reasoningApart(reply) };
      }),
    close: program.close,
  };
}

/** Makes it ready without calling it. Throws `InputError` for what is wrong before any call. */
export const openUser = (config: UserConfig, settings: CallSettings) =>
  isScripted(config) ? openScriptedUser(config, settings) : openModelUser(config, settings);
