import { sameAsAny } from '../code/same';
import { defineGrader } from '../define';
import { comparing, ignoreCase } from '../keys';

export const oneOfGrader = defineGrader({
  type: 'one_of',
  description: 'The output is one of the list in `value`.',
  keys: { ...comparing, ignore_case: ignoreCase },
  by: 'code',
  passedBySilence: false,
  check: sameAsAny,
});
