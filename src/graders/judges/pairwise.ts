import type { Json } from '../../common/json';
import { createSelector } from '../reading/select';
import { SampleView } from '../reading/view';
import type { ConfigOf } from '../schema';
import { decide, type Helper, NothingFound } from '../verdict-draft';
import { type Ask, concluded, inquire } from './ask';
import { documentSections, inputSections } from './material';
import { PAIRWISE_CHOICES, PAIRWISE_PROMPT } from './prompts';
import { readChoice } from './reply';

/** Asked in both orders, since judges favour a position. The candidate fails only when it loses in both. */
export function pairwiseJudge(config: ConfigOf<'pairwise'>, ask: Ask): Helper {
  const select = createSelector(config);

  function baselineOutput(view: SampleView, turn: number): Json {
    try {
      return select(view, turn);
    } catch (error) {
      if (error instanceof NothingFound) return view.reply(turn).output;
      throw error;
    }
  }

  return async ({ actual, expected, turn }, subject) => {
    if (!subject.counterpart)
      return { verdict: 'error', reason: 'There is no answer of the baseline to compare with.' };
    const baseline = baselineOutput(new SampleView(subject.case, subject.counterpart), turn);
    const compare = (first: Json, second: Json, baselineIs: string) =>
      inquire(ask, subject, {
        prompt: PAIRWISE_PROMPT,
        question: `Which output is better by this criterion?\n${config.rubric}`,
        sections: [
          ...inputSections(subject, turn),
          ...documentSections(subject),
          ['reference', expected],
          ['first_output', first],
          ['second_output', second],
        ],
        read(reply, material) {
          const { choice, rationale } = readChoice(reply, material, PAIRWISE_CHOICES);
          return {
            winner: choice === 'tie' ? 'neither' : choice === baselineIs ? 'the baseline' : 'the candidate',
            rationale,
          };
        },
      });
    const heard = await Promise.all([compare(baseline, actual, 'first'), compare(actual, baseline, 'second')]);
    return concluded(heard, (one, other) => {
      const agreed = one.winner === other.winner;
      const reason = agreed
        ? `The judge preferred ${one.winner} in both orders. With the baseline first it said: ${one.rationale}`
        : `The judge preferred ${one.winner} in one order and ${other.winner} in the other, which counts as a tie.`;
      return decide(!(agreed && one.winner === 'the baseline'), reason, { expected: baseline });
    });
  };
}
