import { z } from 'zod';
import { asText, type Json } from '../../common/json';
import { embedderSchema } from '../../systems/providers/settings';
import { expectedTexts } from '../code/check';
import { defineGrader } from '../define';
import { comparing, exact, ignoreCase, maxDrop, share } from '../keys';
import { containment, edits, rougeL, sharedCharacters, sharedWords } from '../measures/overlap';
import { bleu, chrf } from '../measures/translation';
import { comparable } from '../reading/text';
import { byScore, forNoAnswer } from '../score';
import { decide, quote, type VerdictDraft } from '../verdict-draft';

const bestOf = (measure: (text: string, wanted: string) => number) => (text: string, wanted: string[]) =>
  Math.max(...wanted.map((one) => (one === text ? 1 : measure(text, one))));

const OF_TEXTS = {
  characters: bestOf(sharedCharacters),
  words: bestOf(sharedWords),
  containment: bestOf(containment),
  chrf: bestOf(chrf),
  bleu,
  rouge_l: bestOf(rougeL),
};

/** No threshold suits these in general, so they have none by default. */
const NAMES: Record<string, string> = {
  chrf: 'sentence chrF',
  bleu: 'sentence BLEU',
  rouge_l: 'ROUGE-L',
  embedding: 'cosine',
};

function cosine(a: Float32Array, b: Float32Array): number {
  const dot = (x: Float32Array, y: Float32Array) => x.reduce((total, value, at) => total + value * (y[at] ?? 0), 0);
  // Further digits are the noise of 32-bit numbers.
  return Number((dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b))).toFixed(6));
}

export const similarityGrader = defineGrader({
  type: 'similarity',
  description: 'The output is close to the expected text, or to one of a list.',
  keys: {
    ...comparing,
    measure: z
      .enum(['characters', 'words', 'containment', 'chrf', 'bleu', 'rouge_l', 'embedding'])
      .optional()
      .describe('Default: characters.'),
    threshold: share.describe('The lowest score that passes. Default: 0.8 for the first three measures, else none.'),
    max_distance: z.int().min(0).optional().describe('The most character edits that pass, in place of a threshold.'),
    max_drop: maxDrop,
    embedder: embedderSchema.optional().describe('The model of `measure: embedding`.'),
    ignore_case: ignoreCase,
    exact,
  },
  by: 'code',
  referenceForm: 'answer',
  passedBySilence: false,
  scale: ({ measure }) => [measure === 'embedding' ? -1 : 0, 1],
  measure: ({ measure = '' }) => NAMES[measure],
  problems({ measure, embedder }) {
    if ((measure === 'embedding') === (embedder !== undefined)) return [];
    return embedder
      ? [{ path: ['embedder'], message: 'only measure: embedding uses it' }]
      : [{ path: ['measure'], message: 'embedding needs a model; add embedder: { type: openai, model: … }' }];
  },
  check(config) {
    const { measure = 'characters', threshold = measure in NAMES ? undefined : 0.8, max_distance } = config;
    if (max_distance !== undefined && (measure !== 'characters' || config.threshold !== undefined)) {
      throw new Error('max_distance counts character edits, and goes with neither a threshold nor another measure');
    }
    const unanswered = forNoAnswer({ not: config.not, threshold });
    const prepare = (text: string) => comparable(config.exact ? text : text.trim(), config);

    function byEdits(text: string, wanted: string[], expected: Json, most: number): VerdictDraft {
      const counted = wanted.map((one) => ({ one, distance: edits(text, one) }));
      const fewest = Math.min(...counted.map(({ distance }) => distance));
      const score = Math.max(...counted.map(({ one, distance }) => sharedCharacters(text, one, distance)));
      const reason = `Edits from the output to ${quote(expected)}: ${fewest}, and up to ${most} are allowed.`;
      return decide(fewest <= most, reason, { score });
    }

    return {
      ifNothingFound: () => unanswered,
      expect(expected) {
        const wanted = expectedTexts(expected).map(prepare);
        const what = `The ${measure in NAMES ? `${NAMES[measure]} against` : 'similarity to'} ${quote(expected)}`;
        const scored = (score: number) => byScore({ threshold }, score, what);
        return (actual) => {
          const text = prepare(asText(actual));
          if (text === '') return decide(false, 'The output is empty.', unanswered);
          if (max_distance !== undefined) return byEdits(text, wanted, expected, max_distance);
          if (measure !== 'embedding') return scored(OF_TEXTS[measure](text, wanted));
          if (wanted.includes(text)) return scored(1);
          return {
            embed: [text, ...wanted],
            conclude: (own, ...others) => scored(Math.max(...others.map((other) => cosine(own, other)))),
          };
        };
      },
    };
  },
});
