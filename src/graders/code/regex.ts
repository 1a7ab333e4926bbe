import { asText } from '../../common/json';
import { GuardedRegex } from '../../privacy/guarded-regex';
import type { ConfigOf } from '../schema';
import { decide, quote } from '../verdict-draft';
import type { Check } from './check';

export function regex({ flags }: ConfigOf<'regex'>): Check {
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
}
