import type { Json } from '../common/json';
import type { Case } from '../model/case';

/** What the user says, turn by turn: one input, unless the case is a conversation. */
export function inputsOf({ turns, input }: Case): Json[] {
  return turns && Array.isArray(input) ? input : [input];
}

export const turnCount = (testCase: Case) => inputsOf(testCase).length;
