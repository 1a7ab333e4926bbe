import { z } from 'zod';
import type { Json } from '../../common/json';
import { plural, someOf } from '../../common/words';
import type { Reply } from '../../model/response';
import { defineGrader } from '../define';
import { comparing, maxDrop, share } from '../keys';
import { RANKING_MEASURES, type RankingMeasure, relevantRanks } from '../measures/ranking';
import { asList, gainsOf, idsOf, relevantIn } from '../measures/relevance';
import { asStructure } from '../reading/json-text';
import { byScore, forNoAnswer } from '../score';
import { NothingFound, quote } from '../verdict-draft';

const NAMES: Record<RankingMeasure, string> = {
  precision: 'precision',
  recall: 'recall',
  hit: 'hit rate',
  reciprocal_rank: 'reciprocal rank',
  average_precision: 'average precision',
  ndcg: 'nDCG',
};

const nameOf = ({ measure = 'ndcg', k }: { measure?: RankingMeasure; k?: number }) =>
  NAMES[measure] + (k === undefined ? '' : ` at ${k}`);

function rankingAt(selected: Json): Json[] {
  const ranking = asList(selected);
  if (!ranking) throw new NothingFound(`The ranking is ${quote(selected)}, which is no list.`);
  return ranking;
}

function rankingOf({ retrieved, output }: Reply): Json[] {
  const ranking = retrieved ?? asStructure(output);
  if (Array.isArray(ranking)) return ranking;
  throw new Error('The system did not say what it retrieved; return `retrieved`, or name the ranking with `output`');
}

function whatWasFound(ranks: number[], relevant: number): string {
  if (relevant === 0) return 'The case has no relevant document.';
  const where = ranks.length > 0 ? `, at rank ${someOf(ranks.map(String), 5)}` : '';
  return `It found ${ranks.length} of ${plural(relevant, 'relevant document')}${where}.`;
}

export const retrievalGrader = defineGrader({
  type: 'retrieval',
  description: 'A ranking holds the relevant documents, by a measure of trec_eval.',
  keys: {
    ...comparing,
    measure: z
      .enum(Object.keys(NAMES) as RankingMeasure[])
      .optional()
      .describe('Default: ndcg.'),
    k: z.int().min(1).optional().describe('How many of the first documents count. Default: all.'),
    threshold: share.describe('The worst score that passes. Without it, the score is only kept.'),
    max_drop: maxDrop,
  },
  by: 'code',
  referenceForm: 'sources',
  passedBySilence: false,
  scale: () => [0, 1],
  measure: nameOf,
  check(config) {
    const { measure = 'ndcg', k } = config;
    const isSelected = config.output !== undefined || config.extract !== undefined;
    return {
      ifNothingFound: () => forNoAnswer(config),
      caution: (reference) => (relevantIn(reference).size === 0 ? 'no relevant document, which scores 0' : undefined),
      expect(reference) {
        const relevant = relevantIn(reference);
        const ideal = [...relevant.values()].sort((a, b) => b - a);
        return (selected, view, turn) => {
          const ranking = (isSelected ? rankingAt(selected) : rankingOf(view.reply(turn))).slice(0, k).map(idsOf);
          const gains = gainsOf(ranking, relevant);
          const score = ideal.length > 0 ? RANKING_MEASURES[measure]({ gains, ideal, k }) : 0;
          const draft = byScore(config, score, `The ${nameOf(config)}`);
          return {
            ...draft,
            reason: `${draft.reason} ${whatWasFound(relevantRanks(gains), ideal.length)}`,
            expected: [...relevant.keys()],
            actual: ranking.map(([id = '']) => id),
          };
        };
      },
    };
  },
});
