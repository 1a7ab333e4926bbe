import type { ConfigOf } from '../schema';
import { decide, quote } from '../verdict-draft';
import type { Check } from './check';
import { oneOf } from './one-of';
import { sameValue } from './same';

export function equals(config: ConfigOf<'equals'>): Check {
  if (config.match === 'any') return oneOf(config);
  return {
    expect: (expected) => (actual) =>
      sameValue(actual, expected, config)
        ? decide(true, `The output is ${quote(expected)}.`)
        : decide(false, `The output is ${quote(actual)}, not ${quote(expected)}.`),
  };
}
