import { isSafeNumber, parse, stringify } from 'lossless-json';

let exactNumbersWritten = 0;

/** A number whose digits a double would change, such as `12.50` or `12345678901234567890`. */
export class ExactNumber {
  constructor(readonly digits: string) {}

  toString(): string {
    return this.digits;
  }

  toJSON(): string {
    exactNumbersWritten++;
    return this.digits;
  }
}

export type Json = null | boolean | number | string | ExactNumber | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof ExactNumber);
}

/** The number that a JSON number literal stands for, with every digit. */
export function readNumber(digits: string): number | ExactNumber {
  const value = Number(digits);
  return String(value) === digits ? value : new ExactNumber(digits);
}

// Also matches inside strings, which costs only the slower parser.
const DOUBTFUL_NUMBER = /(?:^|[:,[])\s*(-?\d+[.eE][\d.eE+-]+|-?\d{16,})(?=\s*(?:[,\]}]|$))/g;

const MINUS_ZERO = /-0\s*[,\]}]/;
const LONG_STRING = 10_000;

/** Of valid JSON. Finding a string's end is many times quicker than searching it for numbers. */
function emptyingLongStrings(text: string): string {
  let [kept, from] = ['', 0];
  for (let at = text.indexOf('"'); at >= 0 && at < text.length - LONG_STRING; ) {
    const end = closingQuote(text, at);
    if (end - at > LONG_STRING) [kept, from] = [kept + text.slice(from, at + 1), end];
    at = text.indexOf('"', end + 1);
  }
  return kept + text.slice(from);
}

function losesDigits(text: string): boolean {
  const short = emptyingLongStrings(text);
  // Only the slower parser keeps the sign of `-0`, so stored hashes depend on which one reads it.
  const searched = short !== text && MINUS_ZERO.test(short) ? text : short;
  for (const [, digits] of searched.matchAll(DOUBTFUL_NUMBER)) if (String(Number(digits)) !== digits) return true;
  return false;
}

/** `JSON.parse` that keeps every digit. Throws `SyntaxError`. */
export function parseJson<T = Json>(text: string): T {
  const value = JSON.parse(text);
  if (!losesDigits(text)) return value;
  return parse(text, null, { parseNumber: readNumber, onDuplicateKey: ({ newValue }) => newValue }) as T;
}

/** Each key of valid JSON has one colon outside the strings. */
function keysWritten(text: string): number {
  let keys = 0;
  for (let at = 0; at < text.length; at++) {
    if (text[at] === ':') keys++;
    else if (text[at] === '"') at = closingQuote(text, at);
  }
  return keys;
}

function closingQuote(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text[at - backslashes - 1] === '\\') backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return text.length;
}

/** Whether the text that `value` was parsed from gives a key twice, of which parsing keeps the last. */
export function repeatsKey(text: string, value: Json): boolean {
  let keys = 0;
  const open = [value];
  for (let next = open.pop(); next !== undefined; next = open.pop()) {
    const items = Array.isArray(next) ? next : isJsonObject(next) ? Object.values(next) : [];
    if (items !== next) keys += items.length;
    for (const item of items) if (typeof item === 'object') open.push(item);
  }
  return keys < keysWritten(text);
}

const EXACT = [{ test: (value: unknown) => value instanceof ExactNumber, stringify: String }];

/** `JSON.stringify` that writes an `ExactNumber` as a number. */
export function stringifyJson(value: unknown, indent?: number): string {
  const before = exactNumbersWritten;
  const text = JSON.stringify(value, null, indent);
  // The native writer is several times faster, and right unless it met an exact number.
  return exactNumbersWritten === before ? text : (stringify(value, null, indent, EXACT) as string);
}

export const jsonLines = (rows: unknown[]) => rows.map((row) => `${stringifyJson(row)}\n`).join('');

/** Rebuilds a value with `change` applied to everything that is neither a list nor an object. */
export function mapLeaves(value: unknown, change: (leaf: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, change));
  if (!isJsonObject(value)) return change(value);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapLeaves(item, change)]));
}

/** A copy for users' code: an exact number becomes a number, or its digits as text where a double cannot hold it. */
export function toPlain(value: unknown): unknown {
  return mapLeaves(value, (leaf) => {
    if (!(leaf instanceof ExactNumber)) return leaf;
    return isSafeNumber(leaf.digits) ? Number(leaf.digits) : leaf.digits;
  });
}

/** Text as it is, and anything else as JSON. */
export function asText(value: Json): string {
  return typeof value === 'string' ? value : stringifyJson(value);
}

/** JSON with sorted keys, so that equal content gives equal text. */
export function canonicalJson(value: unknown): string {
  if (value instanceof ExactNumber) return value.digits;
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(',')}]`;
  if (!isJsonObject(value)) return JSON.stringify(value) ?? 'null';
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  return `{${keys
    .sort()
    .map((key) => `${JSON.stringify(key)}:${canonicalJson(value[key])}`)
    .join(',')}}`;
}
