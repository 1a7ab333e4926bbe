import { DEFAULT_MAX_TURNS, type UserConfig } from '../../agents/settings';
import { flawOf, messageIn } from '../../agents/user/message';
import { canonicalJson, type Json } from '../../common/json';
import type { Case } from '../../model/case';
import { reasoningApart } from '../../model/reasoning';
import type { Answered, Reply, Response } from '../../model/response';
import type { SuiteConfig } from '../../suite/schema';
import { recordedInputs } from '../../systems/recorded/inputs';
import { type SystemConfig, storedResultsOf, systemDefinition } from '../../systems/schema';
import { rawByTurn } from './replies';

function replyIn(user: UserConfig, call: Response): Reply {
  if (call.status !== 'answered') throw new Error('No message.');
  const config = user as SystemConfig;
  return reasoningApart(systemDefinition(config).readReply(config, rawByTurn(call).flat(), undefined, 2));
}

/** The user's messages as the simulated user's raw responses have them, if it ended where the suite says it ends. */
function inputsFrom(user: UserConfig, { input, scenario }: Case, { simulation }: Answered): Json[] | undefined {
  const said = (simulation?.calls ?? []).map((call) => replyIn(user, call));
  const stop = simulation?.ended === 'stop' ? said.pop() : undefined;
  if (said.some((one) => messageIn(one) === undefined || flawOf(one, scenario as Json, false))) return undefined;
  const inputs = [...(input === null ? [] : [input]), ...said.map((one) => messageIn(one) as Json)];
  const { max_turns = DEFAULT_MAX_TURNS } = user;
  const endsRight = stop ? messageIn(stop) === undefined && inputs.length < max_turns : inputs.length === max_turns;
  return endsRight ? inputs : undefined;
}

/** What is wrong with the conversation and the environment that a sample records, if anything. */
export function conversationFault(suite: SuiteConfig, config: SystemConfig, testCase: Case, answer: Answered) {
  const hasEnvironment = Boolean(suite.environment && systemDefinition(config).usesEnvironment);
  if (hasEnvironment !== (answer.environment !== undefined))
    return 'It and the suite differ on whether it had an environment.';
  const user = testCase.scenario === undefined ? undefined : suite.simulated_user;
  if (!user)
    return answer.inputs || answer.simulation ? 'It has a simulated user, and its case no scenario.' : undefined;
  try {
    const inputs = storedResultsOf(config) ? recordedInputs(answer.raw) : inputsFrom(user, testCase, answer);
    const isSame = inputs && canonicalJson(inputs) === canonicalJson(answer.inputs ?? null);
    if (isSame && inputs.length === answer.turns?.length) return undefined;
  } catch {
    // Not a response of that kind of user.
  }
  return "The user's messages are not what the simulated user's raw responses say.";
}
