import { groupBy } from '../common/collections';
import { phi } from '../stats/phi';
import { sumOf } from '../stats/units';
import type { Plan } from '../suite/plan';
import type { Evidence } from './evidence';
import { graderOrder, MARK } from './marks';
import { marksIn, type Row, tallyIn } from './rows';
import { perRole } from './totals';
import type { Correlation, Evaluation } from './types';
import { counted, percent } from './words';

const MARKS_OF_PAIR = {
  both_pass: [MARK.pass, MARK.pass],
  only_first_passes: [MARK.pass, MARK.fail],
  only_second_passes: [MARK.fail, MARK.pass],
  both_fail: [MARK.fail, MARK.fail],
} as const;

export type Together = keyof typeof MARKS_OF_PAIR;

/** Whether the graders at two places of a sample's word of marks decided it so. */
export const decidedSo = (word: string, first: number, second: number, together: Together): boolean =>
  word[first] === MARKS_OF_PAIR[together][0] && word[second] === MARKS_OF_PAIR[together][1];

/** Over the candidate's samples, for each pair of graders that decided one together. */
export function correlate({ plan, rows }: Evidence): Correlation[] {
  const names = graderOrder(plan).slice(0, Object.keys(plan.graders).length);
  if (names.length < 2) return [];
  const words = [...groupBy(rows, (row) => row.candidate)].flatMap(([marks, { length }]) =>
    marks.words.map((word) => ({ word, times: length })),
  );
  return names.flatMap((first, i) =>
    names.flatMap((second, j): Correlation[] => {
      if (j <= i) return [];
      const count = (together: Together) =>
        sumOf(words, ({ word, times }) => (decidedSo(word, i, j, together) ? times : 0));
      const counts = {
        both_pass: count('both_pass'),
        only_first_passes: count('only_first_passes'),
        only_second_passes: count('only_second_passes'),
        both_fail: count('both_fail'),
      };
      if (!Object.values(counts).some(Boolean)) return [];
      const { value, reason } = phi(counts);
      return [{ graders: [first, second], ...counts, phi: value, ...(reason && { note: reason }) }];
    }),
  );
}

function wellFormedButWrong(plan: Plan, correlation: Correlation): string[] {
  const [first, second] = correlation.graders;
  const ways = [
    [first, second, correlation.only_first_passes],
    [second, first, correlation.only_second_passes],
  ] as const;
  return ways
    .filter(
      ([schema, sum, samples]) =>
        samples > 0 && plan.graders[schema]?.type === 'json_schema' && plan.graders[sum]?.type === 'sum',
    )
    .map(
      ([schema, sum, samples]) =>
        `In ${counted(samples, 'sample')} ${schema} passes while ${sum} fails: the output is well formed, and does not add up.`,
    );
}

function risingWithAbstention(rows: Row[], { paired, graders }: Pick<Evaluation, 'paired' | 'graders'>): string[] {
  const scores = [
    ['the pass rate', paired] as const,
    ...Object.entries(graders).map(([name, one]) => [name, one.paired] as const),
  ];
  const rising = scores.filter(([, { difference }]) => (difference ?? 0) > 0).map(([name]) => name);
  if (rising.length === 0) return [];
  const pairs = rows.filter((row) => row.baseline);
  const { baseline, candidate } = perRole((role) => {
    const answers = sumOf(pairs, (row) => {
      const counts = marksIn(row, role)?.all;
      return counts ? counts.planned - counts.unfinished - (tallyIn(row, role)?.errors?.length ?? 0) : 0;
    });
    return sumOf(pairs, (row) => tallyIn(row, role)?.abstained ?? 0) / Math.max(1, answers);
  });
  if (candidate <= baseline) return [];
  const shares = `${percent(candidate)} of its answers, against the baseline's ${percent(baseline)}`;
  return [
    `Scores rise (${rising.join(', ')}) while the candidate abstains more: ${shares}. It may avoid mistakes by not answering.`,
  ];
}

export function observe(
  { plan, rows }: Evidence,
  figures: Pick<Evaluation, 'paired' | 'graders' | 'correlations'>,
): string[] {
  return [
    ...figures.correlations.flatMap((one) => wellFormedButWrong(plan, one)),
    ...risingWithAbstention(rows, figures),
  ];
}
