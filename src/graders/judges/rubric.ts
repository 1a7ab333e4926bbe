import type { ConfigOf } from '../schema';
import { decide, type Helper } from '../verdict-draft';
import { type Ask, concluded, inquire } from './ask';
import { materialOf } from './material';
import { ITEM_QUESTIONS, PASS_OR_FAIL } from './prompts';
import { readChoice } from './reply';
import { promptOf } from './settings';

export function rubricJudge(config: ConfigOf<'judge'>, ask: Ask): Helper {
  const { rubric, categories, passing = ['pass'] } = config;
  const prompt = promptOf(config);
  const choices = categories ? Object.keys(categories) : PASS_OR_FAIL;
  const meanings = Object.entries(categories ?? {}).map(([name, meaning]) => `- ${name}: ${meaning}`);
  const question = (categories ? [rubric, ...meanings] : [ITEM_QUESTIONS.rubric, rubric]).join('\n');

  return async ({ actual, expected, turn }, subject) => {
    const heard = await inquire(ask, subject, {
      prompt,
      question,
      sections: materialOf(subject, turn, expected, actual),
      read: (reply, material) => readChoice(reply, material, choices),
    });
    return concluded([heard], ({ choice, rationale }) =>
      categories
        ? decide(passing.includes(choice), `${choice}: ${rationale}`, { expected: passing, actual: choice })
        : decide(choice === 'pass', rationale, { expected: rubric }),
    );
  };
}
