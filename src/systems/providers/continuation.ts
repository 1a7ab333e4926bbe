// Gemini gives a very long reply in pieces. As in Google's SDK, each next one is the same request with the last one's token.
import { joinReasoning } from '../../model/reasoning';
import { Fault } from '../fault';
import type { Call } from '../respond';
import type { Completion, Prompt } from './dialect';
import type { Completed, Provider } from './provider';

/** The SDK has no limit, and a model that repeats itself would be paid for without end. */
const MOST_PIECES = 16;

/** It ends as the later one does. Spend is counted by call, and not from here. */
function joined(earlier: Completion, later: Completion): Completion {
  const [one, other] = [earlier.beside, later.beside];
  return {
    ...later,
    text: earlier.text + later.text,
    beside: {
      reasoning: joinReasoning([one.reasoning, other.reasoning]),
      citations: [...(one.citations ?? []), ...(other.citations ?? [])],
      retrieved: [...(one.retrieved ?? []), ...(other.retrieved ?? [])],
      media: [...(one.media ?? []), ...(other.media ?? [])],
    },
    calls: [...earlier.calls, ...later.calls],
    messages: [...earlier.messages, ...later.messages],
  };
}

/** One completion for each reply, of however many pieces. */
export function wholeCompletions(pieces: Completion[]): Completion[] {
  const whole: Completion[] = [];
  for (const piece of pieces) whole.push(whole.at(-1)?.continues ? joined(whole.pop() as Completion, piece) : piece);
  return whole;
}

/** Asks for a reply to its end. Each piece is a call, with its own time limit, retries and cost. */
export async function completeWhole(
  provider: Provider,
  call: Call,
  prompt: Prompt,
  turn?: number,
): Promise<Pick<Completed, 'completion' | 'served'>> {
  let { completion, served } = await call(provider.complete(prompt), turn);
  const tokens: string[] = [];
  while (completion.continues) {
    const { token } = completion.continues;
    if (!token || tokens.includes(token))
      throw new Fault('provider', 'Gemini says that the answer goes on, and gave no new token to fetch the rest with.');
    if (tokens.push(token) === MOST_PIECES)
      throw new Fault(
        'system',
        `Gemini's answer still goes on after ${MOST_PIECES} requests, and Docket fetches no more.`,
      );
    const next = await call(provider.complete({ ...prompt, continuationToken: token }), turn);
    [completion, served] = [joined(completion, next.completion), next.served];
  }
  return { completion, served };
}
