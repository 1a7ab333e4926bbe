import { percent } from '../common/words';
import type { MetricInfo } from '../compare/metrics/catalogue';
import type { Paired } from '../compare/types';
import type { Decision } from '../gate/types';
import type { Interval } from '../stats/types';

// Figures and decisions in words, the same in every format.

export const DECISION_WORDS: Record<Decision, string> = {
  pass: 'PASS',
  blocked: 'BLOCKED',
  awaiting_review: 'AWAITING REVIEW',
  inconclusive: 'INCONCLUSIVE',
};

export const FINDING_WORDS: Record<Paired['finding'], string> = {
  better: 'better',
  worse: 'worse',
  no_clear_difference: 'no clear difference',
  no_case_changed: 'no case changed',
  not_tested: 'not tested',
};

/** One case among thousands must not read as none. What a sum's rounding leaves over does. */
function pointsIn(share: number): string {
  const size = Math.abs(share * 100);
  return size < 0.05 && size > 1e-6 ? size.toPrecision(1) : size.toFixed(1);
}

/** The size of a difference of two shares. */
export const inPoints = (share: number) => `${pointsIn(share)} points`;

/** A difference of two shares, in percentage points. */
export function points(difference: number): string {
  return `${difference < 0 ? '-' : '+'}${pointsIn(difference)}`;
}

const pointsInterval = ([low, high]: Interval) => `[${points(low)}, ${points(high)}]`;

export const percentInterval = ([low, high]: Interval) => `[${percent(low)}, ${percent(high)}]`;

export const pValue = (p: number) => (p < 0.0001 ? 'p < 0.0001' : `p = ${Number(p.toPrecision(2))}`);

export function usd(amount: number | null): string {
  if (amount === null) return 'unknown';
  return `$${amount === 0 || amount >= 0.1 ? amount.toFixed(2) : amount.toFixed(Math.min(8, 1 - Math.floor(Math.log10(amount))))}`;
}

/** Such as `+12.0 points [+4.1, +20.9], p = 0.0075: better`. */
export function describeDifference({ difference, interval, p_value, finding, note, regressed }: Paired): string {
  if (difference === null) return note ?? 'no pairs to compare';
  const estimate = `${points(difference)} points${interval ? ` ${pointsInterval(interval)}` : ''}`;
  // What is lost since the release regresses in both roles.
  const found = finding === 'no_case_changed' && regressed > 0 ? 'the roles do not differ' : FINDING_WORDS[finding];
  const words = finding === 'not_tested' && note ? note : found;
  return `${estimate}${p_value === null ? '' : `, ${pValue(p_value)}`}: ${words}`;
}

/** A name such as `grader_wrong`, as words. */
export const spaced = (name: string) => name.replaceAll('_', ' ');

/** Such as `2026-03-01 14:05 UTC`. */
export const moment = (at: string) => `${minute(at)} UTC`;

export const minute = (at: string) => at.slice(0, 16).replace('T', ' ');

export function inUnit(value: number | null, unit: MetricInfo['unit']): string {
  if (value === null) return 'unknown';
  if (unit === 'share') return percent(value);
  if (unit === 'usd') return (value < 0 ? '-' : '') + usd(Math.abs(value));
  const digits = Math.abs(value) >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 };
  return value.toLocaleString('en-US', digits) + (unit === 'seconds' ? ' s' : '');
}
