import type { Json } from '../../common/json';
import type { Decimal, NumberReader } from '../reading/decimals';
import { decide, quote, type VerdictDraft } from '../verdict-draft';

/** A larger one would give a masked card number away by arithmetic. */
const LARGEST_STATED_GAP = 1e11;

export function expectedNumber(read: NumberReader, expected: Json): Decimal {
  const number = read(expected);
  if (number) return number;
  const hint = typeof expected === 'string' && /\d[.,]\d/.test(expected) ? "; check the grader's locale" : '';
  throw new Error(`The expected value ${quote(expected)} is not a number${hint}`);
}

/** `subject` begins the reason: "The output is", "The amounts add up to". */
export function compareNumbers(subject: string, actual: Decimal, expected: Decimal, tolerance: Decimal): VerdictDraft {
  if (actual.eq(expected)) return decide(true, `${subject} ${actual.toFixed()}.`);
  const gap = actual.minus(expected).abs();
  const off = gap.lt(LARGEST_STATED_GAP) ? `: ${gap.toFixed()} off` : '';
  const allowed = tolerance.isZero() ? '' : `, and up to ${tolerance.toFixed()} is allowed`;
  const reason = `${subject} ${actual.toFixed()}, not ${expected.toFixed()}${off}${allowed}.`;
  return decide(gap.lte(tolerance), reason);
}
