import type { Json } from '../../common/json';
import { valueAt } from '../../common/path';
import { defineGrader } from '../define';
import { comparing, text } from '../keys';
import { decide, quote } from '../verdict-draft';

const isBlank = (value: Json) => value === null || (typeof value === 'string' && /^(null)?$/i.test(value.trim()));
const isRaised = (value: Json | undefined) =>
  value === true || (typeof value === 'string' && /^(true|yes)$/i.test(value));

export const notInventedGrader = defineGrader({
  type: 'not_invented',
  description: 'Where the reference is null, the output is null too or is flagged for review.',
  keys: {
    ...comparing,
    flag: text.optional().describe('The path of the review flag in the output.'),
  },
  by: 'code',
  check({ flag }) {
    return {
      expect: (expected) => (actual, view, turn) => {
        if (!isBlank(expected)) return decide(true, 'The source has this value, so there is nothing to invent.');
        if (isBlank(actual)) return decide(true, 'The source lacks this value, and the output leaves it empty.');
        const given = `The source lacks this value, and the output gives ${quote(actual)}`;
        if (flag === undefined) return decide(false, `${given}.`);
        const raised = isRaised(valueAt(view.structure(turn), flag));
        return decide(raised, `${given} ${raised ? 'with' : 'without'} ${flag} set.`);
      },
    };
  },
});
