import { closest } from 'fastest-levenshtein';
import { isJsonObject, type Json } from '../common/json';
import { KnownNames } from '../files/names';
import { quoted } from '../files/problems';
import type { Expectation } from '../model/case';
import { type Complain, type Fields, jsonInCell, readExpectation } from './expectation';
import { EXPECTATION_FIELDS } from './fields';

const TURN_FIELDS = ['input', 'user', ...EXPECTATION_FIELDS];
const names = new KnownNames(TURN_FIELDS);

function readTurn(turn: Json, complain: Complain): { input: Json; expected: Expectation } {
  const fields: Fields = {};
  for (const [key, value] of Object.entries(isJsonObject(turn) ? turn : { input: turn })) {
    const field = names.find(key);
    if (field) fields[field] = value;
    else complain(`unknown field ${quoted(key)}. The nearest known one is "${closest(key.slice(0, 60), TURN_FIELDS)}"`);
  }
  const input = fields.input ?? fields.user ?? null;
  if (input === null) complain('there is no "input"');
  if (fields.input !== undefined && fields.user !== undefined) complain('give "input" or "user", not both');
  return { input, expected: readExpectation(fields, complain) };
}

/** Parts a conversation into what the system is sent and what is expected of it, so that no check reaches it. */
export function readTurns(value: Json, complain: Complain): { input: Json[]; turns: Expectation[] } {
  const list = typeof value === 'string' ? jsonInCell(value, complain) : value;
  if (!Array.isArray(list) || list.length === 0) {
    complain('turns must be a list of at least one turn, such as ["Hello", {"input": "Refund?", "action": "answer"}]');
    return { input: [], turns: [] };
  }
  const turns = list.map((turn, index) => readTurn(turn, (message) => complain(`turn ${index + 1}: ${message}`)));
  return { input: turns.map(({ input }) => input), turns: turns.map(({ expected }) => expected) };
}
