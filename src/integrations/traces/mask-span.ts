import type { Attributes } from '@opentelemetry/api';
import type { StoredSpan } from '../../model/span';
import { type Mask, rememberingMask } from '../../privacy/mask';
import { isOwnWord } from '../../privacy/mask-fields';
import { maskJson } from '../../privacy/mask-json';

/** A back end finds spans by these names, so no pattern may change them. */
const OWN_NAME = /^(?:docket|gen_ai|error|server)\.[a-z_.]+$/;

function maskAttributes(attributes: Attributes, mask: Mask): Attributes {
  const entries = Object.entries(attributes).map(([name, value]) => {
    if (!OWN_NAME.test(name)) return [mask(name), maskJson(value, mask, name)];
    const isCount = typeof value === 'number' && name.endsWith('_tokens');
    return [name, isCount || isOwnWord(name.replace(/^docket\./, ''), String(value)) ? value : maskJson(value, mask)];
  });
  return Object.fromEntries(entries);
}

/** Gives a function that masks all text of a span, and leaves its ids and times. */
export function spanMask(patterns: Record<string, string> | undefined): (span: StoredSpan) => StoredSpan {
  const mask = rememberingMask(patterns);
  return (span) => ({
    ...span,
    name: mask(span.name),
    attributes: maskAttributes(span.attributes, mask),
    error: span.error && mask(span.error),
    events: span.events?.map((event) => ({
      ...event,
      name: OWN_NAME.test(event.name) ? event.name : mask(event.name),
      attributes: maskAttributes(event.attributes, mask),
    })),
  });
}
