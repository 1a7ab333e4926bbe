import { mapLeaves } from './json';
import { secretNamed, secretsIn } from './secrets';

// The store holds `[NAME]` in place of a secret. Systems and graders must still work on the text as it was.

/** Such as `standard-plan-2024` or `password123`, which a good answer can hold by chance. */
const WORDS = /^[A-Za-z][a-z]{0,9}\d{1,3}$|^(?:[A-Za-z][a-z]{0,14}|\d{1,4})(?:[ ._-](?:[A-Za-z][a-z]{0,14}|\d{1,4}))*$/;
const ADDRESS_WITHOUT_LOGIN = /^\w+:\/\/[^@?]*$/;

/** Whether a reply that holds this variable's value gives a key away. */
export function isKey(name: string): boolean {
  const value = secretNamed(name) ?? '';
  const isNamedKey = /API_?KEY|SECRET_?(ACCESS_)?KEY/i.test(name) || /^sk[-_]/.test(value);
  return isNamedKey || !(WORDS.test(value) || ADDRESS_WITHOUT_LOGIN.test(value));
}

/** Those of `names` whose value this process does not have. */
export const unknownSecrets = (names: string[]) => names.filter((name) => secretNamed(name) === undefined);

/** `names` are the secrets that were taken out of this very value. Any other `[NAME]` in it is only text. */
export function reveal<Value>(value: Value, names: string[] = []): Value {
  if (names.length === 0) return value;
  const putBack = (text: string, name: string) => text.replaceAll(`[${name}]`, (mark) => secretNamed(name) ?? mark);
  return mapLeaves(value, (leaf) => (typeof leaf === 'string' ? names.reduce(putBack, leaf) : leaf)) as Value;
}

/** For text that goes to a judge, which is another party. */
export function hideKeys(text: string): string {
  const keys = secretsIn([text]).filter(isKey);
  return keys.reduce((hidden, name) => hidden.replaceAll(secretNamed(name) as string, `[${name}]`), text);
}
