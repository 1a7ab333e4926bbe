import { pushTo } from '../../common/collections';
import { canonicalJson, type Json } from '../../common/json';
import type { Answered, Reply } from '../../model/response';
import { type SystemConfig, systemDefinition } from '../../systems/schema';

/** The raw responses of each turn. A model that calls tools gives several in one. */
function rawByTurn({ raw, attempts }: Answered): Json[][] {
  const answered = attempts.filter(({ error }) => !error);
  if (answered.length <= 1) return [[raw]];
  if (!Array.isArray(raw) || raw.length !== answered.length) throw new Error('Not one response for each call.');
  const turns = new Map<number | undefined, Json[]>();
  for (const [call, { turn }] of answered.entries()) pushTo(turns, turn, raw[call] as Json);
  return [...turns.values()];
}

function derive(config: SystemConfig, answer: Answered): Pick<Answered, 'reply' | 'turns'> {
  const { raw, turns, reply } = answer;
  const { readReply, readTurns } = systemDefinition(config);
  const replies = rawByTurn(answer).map((raws, turn) => readReply(config, raws, turns ? turns[turn] : reply));
  return { reply: replies.at(-1) as Reply, turns: turns && (readTurns?.(raw) ?? replies) };
}

/** Whether the reply that was graded is what this system's raw response says; `undefined` if it is not such a response. */
export function replyAgrees(config: SystemConfig, answer: Answered): boolean | undefined {
  try {
    return canonicalJson(derive(config, answer)) === canonicalJson({ reply: answer.reply, turns: answer.turns });
  } catch {
    return undefined;
  }
}
