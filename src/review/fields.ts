import { InputError } from '../common/errors';
import type { Person } from '../model/records';

const LONGEST_NAME = 200;
const LONGEST_TEXT = 10_000;

/** A name as somebody gave it. Only a sign-in proves one. */
export const stated = (name: string): Person => ({ name: name.trim(), identity: 'stated' });

export function readPerson({ name, identity }: Person): Person {
  if (!/[\p{L}\p{N}]/u.test(name)) throw new InputError("This needs a person's name, with a letter or a digit in it.");
  if (name.length > LONGEST_NAME) throw new InputError(`A name has at most ${LONGEST_NAME} characters.`);
  return { name: name.trim(), identity };
}

export function readText(field: string, text: string): string {
  if (text.trim() === '') throw new InputError(`The ${field} must not be empty.`);
  if (text.length > LONGEST_TEXT) throw new InputError(`The ${field} can have at most ${LONGEST_TEXT} characters.`);
  return text.trim();
}

export const readNote = (note: string | undefined) => (note?.trim() ? readText('note', note) : undefined);

/** The last day of a waiver or quarantine. `03/04/2027` is refused, as it names two days. */
export function readExpiry(typed: string, now: Date): string {
  const date = typed.trim();
  if (!/^\d{4}-\d\d-\d\d$/.test(date) || new Date(date).toJSON()?.slice(0, 10) !== date) {
    throw new InputError(`The expiry must be a date written as YYYY-MM-DD, not ${JSON.stringify(date.slice(0, 40))}.`);
  }
  const today = now.toISOString().slice(0, 10);
  if (date < today) throw new InputError(`The expiry ${date} is in the past: today is ${today} in UTC.`);
  return date;
}
