import { z } from 'zod';
import { asText } from '../../common/json';
import { GuardedRegex } from '../../privacy/guarded-regex';
import { defineGrader } from '../define';
import { comparing } from '../keys';
import { decide, quote } from '../verdict-draft';

export const regexGrader = defineGrader({
  type: 'regex',
  description: 'The output matches the regular expression in `value`.',
  keys: {
    ...comparing,
    flags: z
      .string()
      .regex(/^[imsu]*$/, 'Use any of i, m, s and u.')
      .optional()
      .describe('JavaScript flags: any of i, m, s and u.'),
  },
  by: 'code',
  passedBySilence: false,
  check({ flags }) {
    return {
      expect(source) {
        if (typeof source !== 'string' || source === '') {
          throw new Error(`A regular expression must be text that is not empty, and ${quote(source)} is not`);
        }
        const pattern = new GuardedRegex(source, flags);
        return (actual) => {
          const passed = pattern.test(asText(actual));
          return decide(passed, `The output ${passed ? 'matches' : 'does not match'} ${pattern}.`);
        };
      },
    };
  },
});
