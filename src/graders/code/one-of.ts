import type { ConfigOf } from '../schema';
import { decide, quote, quoteAll } from '../verdict-draft';
import { type Check, expectedList } from './check';
import { sameValue } from './same';

export function oneOf(config: ConfigOf<'one_of' | 'equals'>): Check {
  return {
    expect(expected) {
      const allowed = expectedList(expected);
      const listed = quoteAll(allowed);
      return (actual) => {
        const passed = allowed.some((value) => sameValue(actual, value, config));
        return decide(passed, `The output is ${quote(actual)}, which is ${passed ? '' : 'not '}one of ${listed}.`);
      };
    },
  };
}
