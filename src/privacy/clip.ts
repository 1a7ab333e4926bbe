const PART_OF_A_TOKEN = /[\w@.+-]/;
const PART_OF_A_NUMBER = /[\d\s-]/;

/** Cuts between words and numbers: half a card number or key would get past the masks. */
export function clipText(text: string, length: number): string {
  if (text.length <= length) return text;
  let end = length;
  while (PART_OF_A_TOKEN.test(text.charAt(end - 1))) end--;
  while (PART_OF_A_NUMBER.test(text.charAt(end - 1))) end--;
  return `${text.slice(0, end).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** The same, for the end of a text. */
export function clipStart(text: string, length: number): string {
  return text.length <= length ? text : `…${text.slice(-length).replace(/^[\udc00-\udfff]?[\w@.+-]*[\d\s-]*/, '')}`;
}
