import { pushTo } from '../../common/collections';
import { canonicalJson, type Json } from '../../common/json';
import type { PlanFormat } from '../../model/experiment';
import { withReasoningApart } from '../../model/reasoning';
import type { Answered, Reply } from '../../model/response';
import { withToolCalls } from '../../systems/program-tools';
import { isModel, type SystemConfig, systemDefinition } from '../../systems/schema';

/** The raw responses of each turn. A model that calls tools, or continues its answer, gives several in one. */
export function rawByTurn({ raw, attempts }: Answered): Json[][] {
  const answered = attempts.filter(({ error }) => !error);
  if (answered.length <= 1) return [[raw]];
  if (!Array.isArray(raw) || raw.length !== answered.length) throw new Error('Not one response for each call.');
  const turns = new Map<number | undefined, Json[]>();
  for (const [call, { turn }] of answered.entries()) pushTo(turns, turn, raw[call] as Json);
  return [...turns.values()];
}

/** What was read from a system's spans is in no raw response. It may only fill in what the response leaves out. */
function withSpanFields(read: Reply, graded: Reply | undefined): Reply {
  const { from_spans } = graded ?? {};
  const fields = (['tool_calls', 'retrieved'] as const).filter((field) => from_spans?.includes(field));
  return { ...Object.fromEntries(fields.map((field) => [field, graded?.[field]])), ...read, from_spans };
}

/** Format 1 did not read them. */
const withoutToolErrors = (reply: Reply): Reply => ({
  ...reply,
  tool_calls: reply.tool_calls?.map(({ error: _, ...call }) => call),
});

type Replies = Pick<Answered, 'reply' | 'turns'>;

function derive(config: SystemConfig, answer: Answered, format: PlanFormat): Replies {
  const { raw, turns, reply } = answer;
  const { readReply, readTurns } = systemDefinition(config);
  // Format 1 read no reasoning or state beside an output.
  const asRead = (one: Reply) =>
    format === 1 ? { ...withoutToolErrors(one), reasoning: undefined, state: undefined } : one;
  const tools = isModel(config) ? undefined : answer.environment?.tools;
  const replies = rawByTurn(answer).map((raws, turn) => {
    const graded = turns ? turns[turn] : reply;
    const read = withSpanFields(readReply(config, raws, graded, format), graded);
    // Only the sample's hash vouches for what the environment saw.
    const seen = graded?.tool_calls?.filter(({ name }) => tools?.includes(name)) ?? [];
    return tools ? withToolCalls(read, seen, tools) : read;
  });
  return { reply: asRead(replies.at(-1) as Reply), turns: turns && (readTurns?.(raw) ?? replies).map(asRead) };
}

/**
 * Whether the reply that was graded is what this system's raw response says; `undefined` if it is not such a response.
 * `mayBeOld`: 0.1.0 may have made the sample. Its reasoning is then still in the output, or was set apart for reuse.
 */
export function replyAgrees(config: SystemConfig, answer: Answered, mayBeOld = false): boolean | undefined {
  try {
    const old = mayBeOld ? [derive(config, answer, 1)] : [];
    const readings = [...[derive(config, answer, 2), ...old].map(withReasoningApart), ...old];
    return readings.map(canonicalJson).includes(canonicalJson({ reply: answer.reply, turns: answer.turns }));
  } catch {
    return undefined;
  }
}
