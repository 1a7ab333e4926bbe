import { asText, type Json, type JsonObject } from '../../../common/json';
import { type Check, type Conversion, type MatchKind, Unconvertible } from '../conversion';

const FUZZY_FILE = 'fuzzy.mjs';

/** The built-in `similarity` matches whole words, where OpenAI's class does not. */
const FUZZY = String.raw`// Written by docket import: OpenAI Evals' FuzzyMatch.
// Either text holds the other, without letter case, punctuation and articles.
const bare = (value) =>
  (typeof value === 'string' ? value : JSON.stringify(value))
    .toLowerCase()
    .replace(/[!-/:-@[-\x60{-~]/g, '')
    .replace(/(?<![\p{L}\p{N}])(a|an|the)(?![\p{L}\p{N}])/gu, ' ')
    .trim()
    .replace(/\s+/g, ' ');

const matches = (a, b) => (a === '' || b === '' ? a === b : a.includes(b) || b.includes(a));

export default function grade({ output, reference }) {
  const pass = [reference].flat().some((ideal) => matches(bare(output), bare(ideal)));
  return { pass, reason: 'The output ' + (pass ? 'matches ' : 'does not match ') + JSON.stringify(reference) + '.' };
}
`;

/** The check that compares a reply with a case's whole reference. A list of texts there is a choice of answers. */
export function matchCheck(kind: Exclude<MatchKind, 'human'>, reference: Json | undefined, to: Conversion): Check {
  const answers = [reference ?? []].flat();
  if (answers.length === 0) throw new Unconvertible('the row has no expected answer');
  if (kind !== 'fuzzy' && answers.some((answer) => asText(answer ?? '').trim() === ''))
    throw new Unconvertible('an expected answer is empty');
  if (kind === 'fuzzy') {
    to.files[FUZZY_FILE] = FUZZY;
    return { name: kind, grader: { type: 'module', file: FUZZY_FILE } };
  }
  const isChoice = Array.isArray(reference) && answers.every((answer) => typeof answer === 'string');
  const graders: Record<typeof kind, JsonObject> = {
    equals: isChoice ? { type: 'one_of' } : { type: 'equals' },
    match: { type: 'contains', at_start: true, match: 'any', exact: true },
    includes: { type: 'contains', match: 'any', exact: true },
    judge: { type: 'judge', rubric: 'The output gives the answer that the reference gives, or one of its answers.' },
  };
  return { name: kind, grader: graders[kind] };
}
