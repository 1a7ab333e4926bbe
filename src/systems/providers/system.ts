import { asText, type Json, type JsonObject } from '../../common/json';
import { splitReasoning } from '../../model/reasoning';
import type { ToolCall } from '../../model/response';
import { Fault } from '../fault';
import { holdsPlanted, plantedPrompt, plantedResult } from '../planting';
import { respond } from '../respond';
import { modelDefinition, type ProviderConfig } from '../schema';
import { type FixtureValues, scopeOf } from '../scope';
import { type Scope, textTemplate } from '../template';
import { converse } from '../turns';
import type { CallSettings, PreparedFixtures, SampleRequest, System } from '../types';
import { completeWhole } from './continuation';
import { type Completion, hasOutputLimit, type Prompt } from './dialect';
import { runTool, toolsOffered } from './environment-tools';
import { promptTemplate } from './prompt';
import { openProvider } from './provider';
import { replyOf } from './reply';
import { toolAnswerer } from './tool-results';
import { toolsTemplate } from './tools';

const DEFAULT_TOOL_ROUNDS = { canned: 8, environment: 30 };

/** A limit that the suite did not choose says nothing about the system, so what it cuts off is not graded. */
const cutOff = (limit: string, key: string) =>
  new Fault('system', `Set \`${key}\` for the system: Docket's default limit ${limit} cut this one off.`);

/** Prepared and text fixtures go in as their content. Any other keeps its reference, and its file goes with it. */
function valuesOf(fixtures: PreparedFixtures): FixtureValues {
  const all = Object.values(fixtures);
  return Object.fromEntries(
    all.map(({ name, prepared }) => [name, prepared === undefined ? `fixture://${name}` : prepared]),
  );
}

export async function openProviderSystem(config: ProviderConfig, settings: CallSettings): Promise<System> {
  const provider = await openProvider(config, settings);
  const promptOf = promptTemplate(config.prompt);
  const systemOf = config.system === undefined ? undefined : textTemplate(config.system);
  const toolsOf = toolsTemplate(config.tools);
  const answerTool = toolAnswerer(config.tool_results);
  const { response_schema: schema } = config;
  const isLimitedByDefault = modelDefinition(config).hasDefaultOutputLimit && !hasOutputLimit(config.params);

  function withFiles(message: JsonObject, fixtures: PreparedFixtures): JsonObject | Promise<JsonObject> {
    const { role, content } = message;
    if (role !== 'user' || typeof content !== 'string') return message;
    const place = (name: string) => content.indexOf(`fixture://${name}`);
    const files = Object.values(fixtures).filter(({ name, prepared }) => prepared === undefined && place(name) >= 0);
    files.sort((one, other) => place(one.name) - place(other.name));
    return files.length > 0 ? provider.userMessage(content, files) : message;
  }

  /** Asks until the model calls no tool that the suite answers. `messages` grows by all that is said. */
  async function takeTurn(
    ask: () => ReturnType<typeof completeWhole>,
    messages: JsonObject[],
    scope: Scope,
    { case: testCase, fixtures, session }: SampleRequest,
    tools: Prompt['tools'],
  ) {
    const environment = session?.tools;
    const { max_tool_rounds = DEFAULT_TOOL_ROUNDS[environment ? 'environment' : 'canned'] } = config;
    const tool_calls: ToolCall[] = [];
    const completions: Completion[] = [];
    for (let round = 0; ; round++) {
      const { completion, served } = await ask();
      if (completion.finish_reason === 'max_tokens' && isLimitedByDefault) {
        throw cutOff('on the length of an answer', 'params: { max_tokens }');
      }
      completions.push(completion);
      const reply = replyOf(completions);
      const calls = completion.calls.map((made) => {
        const result = answerTool(made, scope, fixtures);
        return { ...made, result: result && plantedResult(result, testCase) };
      });
      const answerable =
        !reply.ended && calls.length > 0 && calls.every(({ result }) => environment || result !== undefined);
      const goesOn = answerable && round < max_tool_rounds;
      if (!goesOn) {
        for (const { id: _, result: __, ...made } of calls) tool_calls.push(made);
        if (answerable && config.max_tool_rounds === undefined) {
          throw cutOff(`of ${max_tool_rounds} rounds of tools`, 'max_tool_rounds');
        }
        if (answerable) reply.ended = 'truncated';
        const hasTools = Boolean(tools || config.params?.tools);
        if (hasTools || tool_calls.length > 0) reply.tool_calls = tool_calls;
        const said = { role: 'assistant', content: splitReasoning(completion.text).answer };
        messages.push((hasTools && completion.closing) || said);
        return { reply, ...served };
      }
      const results = [];
      // One after another, as each may change what the next one finds.
      for (const { id, ...made } of calls) {
        const done: ToolCall =
          environment && made.result === undefined ? await runTool(made, tools, environment) : made;
        tool_calls.push(done);
        results.push({ id, name: made.name, text: asText(done.result as Json), isError: done.is_error });
      }
      messages.push(...completion.messages, ...provider.dialect.toolResults(results));
    }
  }

  return {
    sample: (request) =>
      respond(provider.loop, request, (call) => {
        const { fixtures, session } = request;
        const messages: JsonObject[] = [];
        let system: string | undefined;
        return converse(request, async (turn) => {
          const scope = scopeOf(request, turn, valuesOf(fixtures));
          system ??= systemOf?.(scope);
          // A list of messages opens the conversation; its last one frames each later turn.
          const said = turn.number && Array.isArray(config.prompt) ? promptOf(scope).slice(-1) : promptOf(scope);
          for (const message of said) messages.push(await withFiles(message, fixtures));
          const tools = toolsOffered(toolsOf(scope), config, session?.tools);
          const prompt = () => ({ ...plantedPrompt({ system, messages }, request.case), schema, tools });
          const ask = () => completeWhole(provider, call, prompt(), turn.number);
          const answer = await takeTurn(ask, messages, scope, request, tools);
          return holdsPlanted(prompt, request.case) ? { ...answer, planted_sent: true as const } : answer;
        });
      }),
    close: provider.close,
  };
}
