import { wholeReference } from '../../cases/fixtures/references';
import { messageOf } from '../../common/errors';
import type { Json, JsonObject } from '../../common/json';
import type { ToolCall } from '../../model/response';
import { Fault } from '../fault';
import { type Scope, structureTemplate } from '../template';
import type { PreparedFixtures } from '../types';

function fromFixture(value: Json, fixtures: PreparedFixtures): Json {
  const name = typeof value === 'string' ? wholeReference(value) : undefined;
  if (name === undefined) return value;
  // The model chose the name, and asking for what does not exist is its answer, not an error.
  if (!Object.hasOwn(fixtures, name)) return null;
  const prepared = fixtures[name]?.prepared;
  if (prepared !== undefined) return prepared;
  throw new Fault('fixture', `fixture://${name} is not text, so it cannot answer a tool without \`prepare\`.`);
}

/** Answers a tool call from the suite's `tool_results`; `undefined` for a tool that has none. */
export function toolAnswerer(results: JsonObject = {}) {
  const templates = new Map(Object.entries(results).map(([name, result]) => [name, structureTemplate(result)]));
  return (call: ToolCall, scope: Scope, fixtures: PreparedFixtures): Json | undefined => {
    const template = templates.get(call.name);
    try {
      return template && fromFixture(template({ ...scope, arguments: call.arguments }), fixtures);
    } catch (error) {
      // Likewise for an argument that it left out, or a key that it made up.
      if (messageOf(error).startsWith('undefined variable')) return null;
      throw error;
    }
  };
}
