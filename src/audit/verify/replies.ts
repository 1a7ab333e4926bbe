import { pushTo } from '../../common/collections';
import { canonicalJson, isJsonObject, type Json } from '../../common/json';
import { valueAt } from '../../common/path';
import type { Answered, Reply } from '../../model/response';
import { anthropicMessages } from '../../systems/providers/anthropic-messages';
import type { Dialect } from '../../systems/providers/dialect';
import { openaiChat } from '../../systems/providers/openai-chat';
import { openaiResponses } from '../../systems/providers/openai-responses';
import { readResult } from '../../systems/result';
import type { SystemConfig } from '../../systems/schema';

/** The raw responses of each turn. A model that calls tools gives several in one. */
function rawByTurn({ raw, attempts }: Answered): Json[][] {
  const answered = attempts.filter(({ error }) => !error);
  if (answered.length <= 1) return [[raw]];
  if (!Array.isArray(raw) || raw.length !== answered.length) throw new Error('Not one response for each call.');
  const turns = new Map<number | undefined, Json[]>();
  for (const [call, { turn }] of answered.entries()) pushTo(turns, turn, raw[call] as Json);
  return [...turns.values()];
}

/** `graded` gives what the suite added: the results of tools, and the end of a turn that called them too often. */
function modelReply(dialect: Dialect, raws: Json[], graded: Reply | undefined): Reply {
  const completions = raws.map((raw) => (isJsonObject(raw) ? dialect.read(raw) : undefined));
  const last = completions.at(-1);
  if (!last) throw new Error('Not a reply of this API.');
  const tool_calls = completions
    .flatMap((completion) => completion?.calls ?? [])
    .map(({ name, arguments: given }, place) => ({
      name,
      arguments: given,
      result: graded?.tool_calls?.[place]?.result,
    }));
  const stopped = last.calls.length > 0 && graded?.ended === 'truncated' ? 'truncated' : undefined;
  const called = tool_calls.length > 0 || graded?.tool_calls !== undefined;
  return { output: last.text, ended: last.ended ?? stopped, tool_calls: called ? tool_calls : undefined };
}

function turnReply(config: SystemConfig, raws: Json[], graded: Reply | undefined): Reply {
  if (config.type === 'anthropic') return modelReply(anthropicMessages, raws, graded);
  if (config.type === 'openai')
    return modelReply(config.api === 'responses' ? openaiResponses : openaiChat, raws, graded);
  const raw = raws.at(-1) as Json;
  if (config.type === 'recorded' && config.output !== undefined) return { output: raw };
  if (config.type !== 'http' || config.output === undefined) return readResult(raw, '').reply;
  const output = valueAt(raw, config.output);
  if (output === undefined) throw new Error('Nothing at the path.');
  return { output };
}

function derive(config: SystemConfig, answer: Answered): Pick<Answered, 'reply' | 'turns'> {
  const { raw, turns, reply } = answer;
  const replies = rawByTurn(answer).map((raws, turn) => turnReply(config, raws, turns ? turns[turn] : reply));
  const last = replies.at(-1) as Reply;
  if (!turns) return { reply: last };
  const recorded = config.type === 'recorded' && isJsonObject(raw) && Array.isArray(raw.turns) ? raw.turns : undefined;
  return { reply: last, turns: recorded?.map((turn) => readResult(turn, '').reply) ?? replies };
}

/** Whether the reply that was graded is what this system's raw response says; `undefined` if it is not such a response. */
export function replyAgrees(config: SystemConfig, answer: Answered): boolean | undefined {
  try {
    return canonicalJson(derive(config, answer)) === canonicalJson({ reply: answer.reply, turns: answer.turns });
  } catch {
    return undefined;
  }
}
