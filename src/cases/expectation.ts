import { asText, isJsonObject, type Json, parseJson, repeatsKey } from '../common/json';
import { kindOf } from '../files/document';
import { LIMITS, measure, TOO_DEEP } from '../files/limits';
import type { Expectation } from '../model/case';
import { LIST_FIELDS } from './fields';

export type Complain = (message: string) => void;
export type Fields = Partial<Record<string, Json>>;

const SEPARATORS = { must_include: /;/, must_cite: /;/, must_not_contain: /[;|]/, action: /\+/ };

export const isScalar = (value: Json) => value !== null && !Array.isArray(value) && !isJsonObject(value);

export function isAbsent(value: Json | undefined): value is undefined | null {
  return value === undefined || value === null || (typeof value === 'string' && value.trim() === '');
}

/** The JSON that a cell holds; `undefined` if it holds none. */
export function jsonInCell(text: string, complain: Complain): Json | undefined {
  let value: Json;
  try {
    value = parseJson(text);
  } catch {
    return undefined;
  }
  if (repeatsKey(text, value)) complain('a JSON value gives a key twice. Keep one');
  if (measure(value, LIMITS.recordBytes) !== 'too deep') return value;
  complain(TOO_DEEP);
  return undefined;
}

/** The items of a real list, of a list of texts in JSON, or of text with separators. */
export function readList(field: string, value: Json, separator: RegExp, complain: Complain): string[] {
  const isWritten = typeof value === 'string' && /^\s*\[\s*["\]]/.test(value);
  const list = (isWritten ? jsonInCell(value, complain) : undefined) ?? value;
  const items = (Array.isArray(list) ? list : [list]).filter((item) => item !== null);
  const wrong = items.find((item) => !isScalar(item));
  if (wrong !== undefined) {
    complain(
      `${field} must be text or a list of texts, but holds ${kindOf(wrong)}. In YAML, put text with ": " in quotes`,
    );
  }
  const texts = Array.isArray(list) ? items.map(asText) : asText(list).split(separator);
  return texts.map((item) => item.trim()).filter(Boolean);
}

export function readExpectation(fields: Fields, complain: Complain): Expectation {
  const expectation: Expectation = {};
  const { reference, rubric } = fields;
  if (!isAbsent(reference)) expectation.reference = reference;
  for (const field of LIST_FIELDS) {
    const value = fields[field];
    const items = isAbsent(value) ? [] : readList(field, value, SEPARATORS[field], complain);
    if (items.length > 0) expectation[field] = items;
  }
  if (isAbsent(rubric)) return expectation;
  if (typeof rubric === 'string') expectation.rubric = rubric.trim();
  else complain(`rubric must be text, but is ${kindOf(rubric)}`);
  return expectation;
}
