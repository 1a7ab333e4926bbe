import { asText, isJsonObject, type Json, type JsonObject } from '../../common/json';
import { asStructure } from '../../graders/reading/json-text';

/** A leading zero marks a code, not an amount. */
const NUMBER = /^[-−]?[$€£]?(0|[1-9]\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?$/;
const LAST_NUMBER = String.raw`-?\d+(?:,\d{3})*(?:\.\d+)?`;
const SHORT_WORDS = 6;

export interface FittedGrader {
  grader: JsonObject;
  /** Completes "A reply passes when". */
  passes: string;
}

const wordCount = (text: string) => text.split(/\s+/).length;
const most = (texts: string[], test: (text: string) => boolean) => texts.filter(test).length * 2 >= texts.length;
const textsOf = (values: Json[]) => values.map((value) => asText(value).trim());

/** The cheapest grader that suits these references, and these answers if there are any yet. */
export function fitGrader(references: Json[], outputs: Json[]): FittedGrader {
  const isListed = references.some(Array.isArray) && references.flat().every((item) => typeof item === 'string');
  const [wanted, given] = [textsOf(isListed ? references.flat() : references), textsOf(outputs)];
  const any: JsonObject = isListed ? { match: 'any' } : {};
  const all = (test: (text: string) => boolean) => !isListed && wanted.every(test);
  if (all((text) => NUMBER.test(text))) {
    return most(given, (text) => NUMBER.test(text))
      ? { grader: { type: 'number' }, passes: 'it is the same number' }
      : { grader: { type: 'number', extract: LAST_NUMBER }, passes: 'its last number is the expected one' };
  }
  if (all((text) => /^\d{4}-\d\d-\d\d$/.test(text)) && most(given, (text) => wordCount(text) <= 4))
    return { grader: { type: 'date' }, passes: 'it is the same day, however it is spelt' };
  if (all((text) => isJsonObject(asStructure(text)) || Array.isArray(asStructure(text))))
    return { grader: { type: 'equals' }, passes: 'it is the same JSON, in any order of keys' };
  if (!most(wanted, (text) => wordCount(text) <= SHORT_WORDS && text.length <= 60)) {
    return {
      grader: { type: 'similarity', measure: 'words', threshold: 0.6 },
      passes: "it shares most of the reference's words. That is rough: only a judge can compare meaning",
    };
  }
  // As a substring, the label `no` would be found in "I do not know".
  const areLabels = new Set(wanted).size * 2 <= wanted.length || most(wanted, (text) => text.length <= 3);
  const longest = wanted.reduce((words, text) => Math.max(words, wordCount(text)), 0);
  const isTerse = given.length > 0 && given.every((text) => wordCount(text) <= longest);
  return areLabels || isTerse
    ? { grader: { type: 'equals', ignore_case: true, ...any }, passes: 'it is the reference, in any letter case' }
    : { grader: { type: 'contains', ignore_case: true, ...any }, passes: 'it holds the reference, in any letter case' };
}
