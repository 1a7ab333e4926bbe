import { asText, type Json, type JsonObject } from '../../common/json';
import { scrub } from '../../common/secrets';
import type { Loosening } from '../../model/suite-change';

const LONGEST_VALUE = 1000;
/** How much of a long text is kept before its first difference. */
const LEAD = 200;

function firstDifference(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return at;
}

/** The values as a plan keeps them. A long one is masked and then cut, so that no cut leaves half a card or key. */
export function shortened({ before, after }: Loosening, mask: (text: string) => string) {
  const whole = (value: Json | undefined) => mask(scrub(asText(value ?? null)));
  const cut = (own: JsonObject | null, other: JsonObject | null) =>
    own &&
    Object.fromEntries(
      Object.entries(own).map(([key, value]) => {
        if (asText(value ?? null).length <= LONGEST_VALUE) return [key, value];
        const text = whole(value);
        const from = Math.max(0, firstDifference(text, whole(other?.[key])) - LEAD);
        const to = from + LONGEST_VALUE;
        return [key, `${from > 0 ? '…' : ''}${text.slice(from, to)}${to < text.length ? '…' : ''}`];
      }),
    );
  return { before: cut(before, after), after: cut(after, before) };
}

/** Of a held-out case, a reviewer is told which fields changed, and nothing of what they hold. */
export function redacted({ before, after }: Loosening) {
  const isContent = (key: string) => !['critical', 'repeats', 'helpers', 'graders'].includes(key);
  const redact = (values: JsonObject | null, words: string) =>
    values &&
    Object.fromEntries(
      Object.entries(values).map(([key, value]) => [key, isContent(key) && value !== null ? words : value]),
    );
  return { before: redact(before, '(held out)'), after: redact(after, '(held out, and changed)') };
}
