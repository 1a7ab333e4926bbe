import { distance } from 'fastest-levenshtein';
import { z } from 'zod';
import { asText } from '../../common/json';
import { expectedTexts } from '../code/check';
import { defineGrader } from '../define';
import { comparing, exact, ignoreCase, share } from '../keys';
import { comparable, normalise } from '../reading/text';
import { decide, quote } from '../verdict-draft';

/** Edit distance takes time in the product of the two lengths. */
const MOST_CHARACTER_PAIRS = 2.5e9;
const UNSPACED_SCRIPTS = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const WORD = new RegExp(
  String.raw`[${UNSPACED_SCRIPTS}\p{Extended_Pictographic}]|(?:(?![${UNSPACED_SCRIPTS}])[\p{L}\p{N}\p{M}])+`,
  'gu',
);

function edits(a: string, b: string): number {
  if (a.length * b.length <= MOST_CHARACTER_PAIRS) return distance(a, b);
  throw new Error('The texts are too long to compare by characters; use measure: words');
}

function sharedWords(a: string, b: string): number {
  const [ours, theirs] = [a.match(WORD) ?? [], b.match(WORD) ?? []];
  const unused = new Map<string, number>();
  for (const word of ours) unused.set(word, (unused.get(word) ?? 0) + 1);
  let shared = 0;
  for (const word of theirs) {
    const left = unused.get(word) ?? 0;
    if (left > 0) shared++;
    unused.set(word, left - 1);
  }
  return shared && (2 * shared) / (ours.length + theirs.length);
}

function containment(a: string, b: string): number {
  const [ours, theirs] = [a, b].map((text) =>
    (normalise(text, true).match(WORD) ?? []).filter((word) => !/^(a|an|the)$/.test(word)).join(' '),
  );
  return Number(
    Boolean(ours && theirs) && (` ${ours} `.includes(` ${theirs} `) || ` ${theirs} `.includes(` ${ours} `)),
  );
}

function sharedCharacters(a: string, b: string): number {
  const longer = Math.max(a.length, b.length);
  return (longer - edits(a, b)) / longer;
}

const MEASURES = { characters: sharedCharacters, words: sharedWords, containment };

export const similarityGrader = defineGrader({
  type: 'similarity',
  description: 'The output is close to the expected text, or to one of a list.',
  keys: {
    ...comparing,
    measure: z.enum(['characters', 'words', 'containment']).optional().describe('Default: characters.'),
    threshold: share.describe('The lowest score that passes, from 0 to 1. Default: 0.8.'),
    max_distance: z.int().min(0).optional().describe('The most character edits that pass, in place of a threshold.'),
    ignore_case: ignoreCase,
    exact,
  },
  by: 'code',
  passedBySilence: false,
  check(config) {
    const { measure = 'characters', threshold = 0.8, max_distance } = config;
    if (max_distance !== undefined && (measure !== 'characters' || config.threshold !== undefined)) {
      throw new Error('max_distance counts character edits, and goes with neither a threshold nor another measure');
    }
    const prepare = (text: string) => comparable(config.exact ? text : text.trim(), config);
    return {
      expect(expected) {
        const wanted = expectedTexts(expected).map(prepare);
        return (actual) => {
          const text = prepare(asText(actual));
          if (text === '') return decide(false, 'The output is empty.');
          if (max_distance !== undefined) {
            const fewest = Math.min(...wanted.map((one) => edits(text, one)));
            const reason = `Edits from the output to ${quote(expected)}: ${fewest}, and up to ${max_distance} are allowed.`;
            return decide(fewest <= max_distance, reason);
          }
          const score = Math.max(...wanted.map((one) => (one === text ? 1 : MEASURES[measure](text, one))));
          const shown = Number(score.toFixed(4));
          return decide(
            score >= threshold,
            `The similarity to ${quote(expected)} is ${shown}, and ${threshold} is needed.`,
          );
        };
      },
    };
  },
});
