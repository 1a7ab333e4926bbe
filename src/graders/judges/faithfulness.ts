import type { ConfigOf } from '../schema';
import { decide, type Helper, quoteAll } from '../verdict-draft';
import { type Ask, concluded, inquire } from './ask';
import { inputSections, passageSections, retrievedIn } from './material';
import { FAITHFULNESS_PROMPT } from './prompts';
import { readClaims } from './reply';

export function faithfulnessJudge({ threshold = 1 }: ConfigOf<'faithfulness'>, ask: Ask): Helper {
  return async ({ actual, turn }, subject) => {
    const retrieved = retrievedIn(subject, turn);
    if (!retrieved) return { verdict: 'error', reason: 'The system did not say what it retrieved.' };
    // Only the passages count as support, so the judge sees neither fixtures nor the reference.
    const heard = await inquire(
      ask,
      { ...subject, fixtures: {} },
      {
        prompt: FAITHFULNESS_PROMPT,
        question: 'Which claims of the output do the retrieved passages support?',
        sections: [...inputSections(subject, turn), ...passageSections(retrieved), ['output', actual]],
        read: readClaims,
      },
    );
    return concluded([heard], (claims) => {
      const unsupported = claims.filter(({ supported }) => !supported).map(({ claim }) => claim);
      const counts = { met: claims.length - unsupported.length, of: claims.length };
      const seen = { counts, expected: 'Claims that the retrieved passages support.' };
      if (claims.length === 0) return decide(true, 'The output makes no claims.', seen);
      const lacking = unsupported.length > 0 ? ` Not supported: ${quoteAll(unsupported)}.` : '';
      const reason = `The passages support ${counts.met} of ${counts.of} claims.${lacking}`;
      return decide(counts.met / counts.of >= Number(threshold), reason, seen);
    });
  };
}
