import type { Spend, Usage } from '../model/response';

const COUNTS = ['input_tokens', 'output_tokens', 'total_tokens', 'cache_read_tokens', 'cache_write_tokens'] as const;

/** Usage with its total, from whatever counts are known. Without any it is unknown. */
export function usageFrom(counts: { [Count in keyof Usage]?: unknown }): Usage | null {
  const usage: Usage = {};
  for (const name of COUNTS) {
    const count = counts[name];
    if (typeof count === 'number' && count >= 0) usage[name] = count;
  }
  if (usage.input_tokens !== undefined && usage.output_tokens !== undefined) {
    usage.total_tokens ??= usage.input_tokens + usage.output_tokens;
  }
  return Object.keys(usage).length > 0 ? usage : null;
}

function addUsage(one: Usage, other: Usage): Usage | null {
  const sums = COUNTS.map((name) => {
    // Providers leave a cache count out when it is zero.
    const absent = name.startsWith('cache') && (name in one || name in other) ? 0 : Number.NaN;
    return [name, (one[name] ?? absent) + (other[name] ?? absent)];
  });
  return usageFrom(Object.fromEntries(sums));
}

/** The sum over several calls, which is unknown when any part is. */
export function totalSpend([first, ...rest]: Spend[]): Spend {
  return rest.reduce(
    (sum, { usage, cost_usd }) => ({
      usage: sum.usage && usage && addUsage(sum.usage, usage),
      cost_usd: sum.cost_usd === null || cost_usd === null ? null : sum.cost_usd + cost_usd,
    }),
    { usage: first?.usage ?? null, cost_usd: first?.cost_usd ?? null },
  );
}
