import ms from 'ms';
import type { RuleConfig } from '../schema';

export const TESTS = ['above', 'below', 'rises', 'drops'] as const;

export type Test = (typeof TESTS)[number];

export const PERCENT = /^-?(\d+(\.\d+)?|\.\d+) ?%$/;

const LONGEST_MS = ms('10y');

/** Sums are compensated, so a difference this small beside its operands can only come from rounding. */
const ROUNDING = 1e-12;

/** A number as it is, and `25%` as 0.25. */
export function numberOf(limit: number | string): number {
  return typeof limit === 'number' ? limit : Number.parseFloat(limit) / 100;
}

/** `null` for text that is no duration. A bare number is none: its unit would be a guess. */
export function durationMs(text: string): number | null {
  const length = /[a-z]$/i.test(text) ? ms(text as ms.StringValue) : 0;
  return length > 0 && length <= LONGEST_MS ? length : null;
}

/** A strict `>` that rounding cannot tip. `scale` is the size of the numbers that the two were computed from. */
export function exceeds(value: number, limit: number, scale = 0): boolean {
  if (!Number.isFinite(value) || !Number.isFinite(limit)) return value > limit;
  return value - limit > ROUNDING * Math.max(Math.abs(value), Math.abs(limit), scale);
}

export function testOf(rule: RuleConfig): { test: Test; limit: number | string } {
  for (const test of TESTS) {
    const limit = rule[test];
    if (limit !== undefined) return { test, limit };
  }
  throw new Error(`The rule on ${rule.metric} has no test.`);
}

export function isChange(test: Test): boolean {
  return test === 'rises' || test === 'drops';
}
