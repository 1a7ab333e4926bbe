import { z } from 'zod';

const text = z.string().trim().min(1);

const shared = {
  cases: z.array(text).min(1).optional().describe('The ids of the cases.'),
  case: text.optional().describe('The id of one case, in place of `cases`.'),
  owner: text.describe('The person who answers for it.'),
  expires: z.iso
    .date({ error: ({ input }) => (input === undefined ? undefined : 'must be a date written as YYYY-MM-DD') })
    .describe('The last day on which it holds, in UTC.'),
};

interface NamesCases {
  case?: string;
  cases?: string[];
}

const namesCases = (exemption: NamesCases) => exemption.case !== undefined || exemption.cases !== undefined;
const NO_CASES = 'needs `cases`, or `case` for one id';

function withCaseList<Exemption extends NamesCases>({ case: one, cases = [], ...rest }: Exemption) {
  return { cases: one === undefined ? cases : [one, ...cases], ...rest };
}

export const waiverSchema = z
  .strictObject({
    ...shared,
    impact: text.describe('What the failure does to users.'),
    controls: text.describe('What limits the harm meanwhile.'),
    // A file cannot know what failed when it was written. Without these, it would cover tomorrow's leak too.
    graders: z.array(text).min(1).describe('The graders whose failures it covers; `docket show` names them.'),
  })
  .refine(namesCases, NO_CASES)
  .transform(withCaseList);

export const quarantineSchema = z
  .strictObject({ ...shared, reason: text.describe('Why these cases error.') })
  .refine(namesCases, NO_CASES)
  .transform(withCaseList);
