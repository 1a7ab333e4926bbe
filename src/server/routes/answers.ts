import { z } from 'zod';
import { quarantine, waive } from '../../app/people/exemptions';
import { label } from '../../app/people/label';
import { review } from '../../app/people/review';
import { reviewSuiteChanges } from '../../app/people/suite-review';
import { withdraw } from '../../app/people/withdraw';
import { inbox } from '../../app/views/inbox';
import { runStatus } from '../../app/views/runs';
import type { Workspace } from '../../app/workspace';
import { maskRecord } from '../../audit/chain';
import type { Hashed, Person } from '../../model/records';
import { ROLES } from '../../model/role';
import { createMask } from '../../privacy/mask';
import type { Answered } from '../api-types';
import type { Call, Routes } from '../route';
import * as schemas from '../schemas/cases';
import { text } from '../schemas/common';
import { caseIds, note, paged, verdict, wait } from '../schemas/requests';
import { answered } from '../schemas/runs';

type Operation<Said> = (
  workspace: Workspace,
  id: string,
  options: Said & { by: Person; wait: false },
) => Promise<{ records: Hashed[] }>;

/** The name comes last, from the sign-in, so that nothing in a request can stand in its place. */
async function answer<Said>(
  { workspace, decider, run, by, query }: Omit<Call<'POST /api/runs/:run/reviews'>, 'body'>,
  operation: Operation<Said>,
  said: NoInfer<Said>,
): Promise<Answered> {
  const { records } = await operation(workspace, run.id, { ...said, wait: false, by });
  if (query.wait) await decider.decide(run);
  else decider.decideLater(run);
  const mask = createMask(run.plan.suite.patterns);
  return { records: records.map((record) => maskRecord(record, mask)), status: await runStatus(workspace, run) };
}

const answering = { needs: 'reviewer', query: wait, response: answered } as const;
const cause = text.optional().describe('Why it went wrong.');
const expires = text.describe('The last day that it holds, as YYYY-MM-DD in UTC.');

export const answerRoutes = {
  'GET /api/inbox': {
    summary: 'What waits for this person',
    query: paged({ run: text.optional() }),
    response: schemas.inbox,
    handle: ({ workspace, by, query }) => inbox(workspace, by, query),
  },
  'POST /api/runs/:run/reviews': {
    ...answering,
    summary: 'Accept or reject cases',
    body: z.strictObject({
      cases: caseIds,
      answer: z.enum(['accept', 'reject']),
      cause,
      note,
      seen: text
        .optional()
        .describe('The `subject` of the one case as it was shown. If it has changed, this is refused.'),
    }),
    handle: (call) => answer<typeof call.body>(call, review, call.body),
  },
  'POST /api/runs/:run/suite-reviews': {
    ...answering,
    summary: 'Accept or reject the changes to the suite that could hide a loss',
    body: z.strictObject({
      answer: z.enum(['accept', 'reject']),
      note,
      seen: z.array(text).optional().describe('The ids of the changes as shown. If there are others, this is refused.'),
    }),
    handle: (call) => answer<typeof call.body>(call, reviewSuiteChanges, call.body),
  },
  'POST /api/runs/:run/labels': {
    ...answering,
    summary: "Give a verdict where one is pending, or on a judge's",
    body: z.strictObject({
      case: text,
      grader: text,
      verdict,
      role: z.enum(ROLES).optional(),
      repeat: z.int().min(0).optional(),
      cause,
      note,
    }),
    handle(call) {
      const { case: id, ...rest } = call.body;
      const said = { ...rest, cases: [id] };
      return answer<typeof said>(call, label, said);
    },
  },
  'POST /api/runs/:run/waivers': {
    ...answering,
    summary: 'Waive failures until a date, as their owner',
    body: z.strictObject({ cases: caseIds, expires, impact: text, controls: text }),
    handle: (call) => answer<typeof call.body>(call, waive, call.body),
  },
  'POST /api/runs/:run/quarantines': {
    ...answering,
    summary: 'Excuse errors until a date, as their owner',
    body: z.strictObject({ cases: caseIds, expires, reason: text }),
    handle: (call) => answer<typeof call.body>(call, quarantine, call.body),
  },
  'POST /api/runs/:run/withdrawals': {
    ...answering,
    summary: "End one's own review or label, or anyone's waiver or quarantine",
    body: z.strictObject({ record: text.describe("The record's hash."), note }),
    handle: (call) => answer<typeof call.body>(call, withdraw, call.body),
  },
} satisfies Partial<Routes>;
