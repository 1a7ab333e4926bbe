import { createNumberReader, type Decimal } from '../reading/decimals';
import type { ConfigOf } from '../schema';
import { decide, quote } from '../verdict-draft';
import type { Check } from './check';
import { expectedNumber } from './number';

const SIGNS = ['positive', 'negative', 'zero'];

const signOf = (number: Decimal) => (number.isZero() ? 'zero' : number.isNegative() ? 'negative' : 'positive');

export function sign({ locale }: ConfigOf<'sign'>): Check {
  const read = createNumberReader(locale);
  return {
    expect(expected) {
      const named = SIGNS.find((name) => typeof expected === 'string' && name === expected.trim().toLowerCase());
      const wanted = named ?? signOf(expectedNumber(read, expected));
      return (actual) => {
        const given = read(actual);
        if (!given) return decide(false, `The output ${quote(actual)} is not one number.`);
        const found = signOf(given);
        return decide(found === wanted, `${given.toFixed()} is ${found}${found === wanted ? '' : `, not ${wanted}`}.`);
      };
    },
  };
}
