import { actionName } from '../properties/action';
import { describeItems } from '../properties/hand-on';
import { referenceOf } from '../reading/select';
import { SampleView } from '../reading/view';
import { decide, type Helper, type OpenItem } from '../verdict-draft';
import { type Ask, concluded, inquire } from './ask';
import { materialOf } from './material';
import { ACTION_MEANINGS, ITEM_QUESTIONS, PASS_OR_FAIL, PROPERTY_PROMPT } from './prompts';
import { readChoice } from './reply';

export function questionOf({ kind, text }: OpenItem): string {
  const name = actionName(text);
  const meaning = kind === 'action' && Object.hasOwn(ACTION_MEANINGS, name) ? `: ${ACTION_MEANINGS[name]}` : '';
  return `${ITEM_QUESTIONS[kind]}\n${text}${meaning}`;
}

/** What code could not decide of a property field: one yes/no question for each item. */
export function itemJudge(ask: Ask): Helper {
  return async ({ items = [] }, subject) => {
    const view = new SampleView(subject.case, subject.answer);
    const heard = await Promise.all(
      items.map((item) =>
        inquire(ask, subject, {
          prompt: PROPERTY_PROMPT,
          question: questionOf(item),
          sections: materialOf(subject, item.turn, referenceOf(subject.case, item.turn), view.reply(item.turn).output),
          read: (reply, material) => ({ item, ...readChoice(reply, material, PASS_OR_FAIL) }),
        }),
      ),
    );
    return concluded(heard, (...answers) => {
      const failed = answers.filter(({ choice }) => choice === 'fail');
      const reasons = (failed.length > 0 ? failed : answers).map(
        ({ item, rationale }) => `${describeItems([item], subject.case)}: ${rationale}`,
      );
      // An action taken in any turn counts as taken, so those come last.
      const actions = [...failed, ...answers.filter(({ choice }) => choice === 'pass')]
        .filter(({ item }) => item.kind === 'action')
        .map(({ item, choice }) => [actionName(item.text), choice === 'pass'] as const);
      return decide(
        failed.length === 0,
        reasons.join(' '),
        actions.length > 0 ? { actions: Object.fromEntries(actions) } : {},
      );
    });
  };
}
