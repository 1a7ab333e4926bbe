import { createDateReader } from '../reading/dates';
import type { ConfigOf } from '../schema';
import { decide, quote } from '../verdict-draft';
import type { Check } from './check';

const ambiguous = (days: string[]) => `could be ${days.join(' or ')}; give the grader a locale or an order`;

export function date({ locale, order }: ConfigOf<'date'>): Check {
  const read = createDateReader(locale, order);
  return {
    expect(expected) {
      const meant = read(expected);
      const [wanted] = meant;
      if (wanted === undefined) throw new Error(`The expected value ${quote(expected)} is not a date`);
      if (meant.length > 1) throw new Error(`The expected date ${quote(expected)} ${ambiguous(meant)}`);
      return (actual) => {
        const days = read(actual);
        if (days.length === 0) return decide(false, `The output ${quote(actual)} is not one date.`);
        if (!days.includes(wanted)) return decide(false, `The date is ${days.join(' or ')}, not ${wanted}.`);
        if (days.length > 1) return { verdict: 'error', reason: `${quote(actual)} ${ambiguous(days)}.` };
        return decide(true, `The date is ${wanted}.`);
      };
    },
  };
}
