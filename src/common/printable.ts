// Controls, and the marks that reorder or break a line.
const UNPRINTABLE = /[^\P{Cc}\n\t]|[\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Text from cases, models and people, with whatever a terminal would act on spelled out. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export const oneLine = (text: string) => printable(text.replace(/\s+/g, (gap) => (/[\r\n\t]/.test(gap) ? ' ' : gap)));

export const percentEncoded = (text: string) => Buffer.from(text).toString('hex').replace(/../g, '%$&');
