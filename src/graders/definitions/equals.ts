import { z } from 'zod';
import { sameAsAny, sameValue } from '../code/same';
import { defineGrader } from '../define';
import { comparing, exact, ignoreCase } from '../keys';
import { decide, quote } from '../verdict-draft';

export const equalsGrader = defineGrader({
  type: 'equals',
  description: 'The output is the expected text or structure.',
  keys: {
    ...comparing,
    ignore_case: ignoreCase,
    match: z.enum(['whole', 'any']).optional().describe('With `any`, one item of an expected list is enough.'),
    exact,
  },
  by: 'code',
  passedBySilence: false,
  isWordForWord: true,
  check(config) {
    if (config.match === 'any') return sameAsAny(config);
    return {
      expect: (expected) => (actual) =>
        sameValue(actual, expected, config)
          ? decide(true, `The output is ${quote(expected)}.`)
          : decide(false, `The output is ${quote(actual)}, not ${quote(expected)}.`),
    };
  },
});
