import { z } from 'zod';
import type { Answered } from '../../model/response';
import { defineGrader } from '../define';
import { asNumber, common, scope } from '../keys';
import { decide } from '../verdict-draft';

const limit = z.preprocess(asNumber, z.number().min(0)).optional();

const FIGURES = [
  { key: 'latency_s', name: 'time', unit: 's', of: ({ latency_ms: ms }: Answered) => (ms === null ? null : ms / 1000) },
  { key: 'tokens', name: 'usage', unit: 'tokens', of: ({ usage }: Answered) => usage?.total_tokens },
  { key: 'cost_usd', name: 'cost', unit: 'USD', of: (answer: Answered) => answer.cost_usd },
] as const;

export const budgetGrader = defineGrader({
  type: 'budget',
  description: 'The sample stayed within its limits. An unknown figure is an error.',
  keys: {
    ...scope,
    not: common.not,
    latency_s: limit.describe('The most seconds.'),
    tokens: limit.describe('The most tokens, input and output together.'),
    cost_usd: limit.describe('The most US dollars.'),
  },
  by: 'code',
  check(config) {
    const limits = FIGURES.flatMap((figure) => {
      const limit = config[figure.key];
      return limit === undefined ? [] : [{ ...figure, limit: Number(limit) }];
    });
    if (limits.length === 0) throw new Error('A budget needs latency_s, tokens or cost_usd');
    const expected = Object.fromEntries(limits.map(({ key, limit }) => [key, limit]));
    return {
      test(_, { answer }) {
        const spent = limits.map((figure) => {
          const value = figure.of(answer) ?? null;
          // A cost is a sum of doubles, whose last digits are noise.
          return { ...figure, value: value === null ? null : Number(value.toPrecision(12)) };
        });
        const seen = { expected, actual: Object.fromEntries(spent.map(({ key, value }) => [key, value])) };
        const over = spent.find(({ value, limit }) => value !== null && value > limit);
        if (over)
          return decide(
            false,
            `The ${over.name} was ${over.value} ${over.unit}, over the limit of ${over.limit}.`,
            seen,
          );
        const unknown = spent.find(({ value }) => value === null);
        if (unknown) return { verdict: 'error', reason: `The ${unknown.name} of this sample is unknown.`, ...seen };
        return decide(true, 'The sample stayed within its budget.', seen);
      },
    };
  },
});
