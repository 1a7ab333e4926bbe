import { z } from 'zod';
import { ERROR_KINDS } from '../../model/response';
import {
  count,
  countedPage,
  figure,
  named,
  object,
  outcome,
  provenance,
  record,
  role,
  text,
  time,
  yesNo,
} from './common';

const roleResult = named('RoleResult', {
  outcome,
  passed: count,
  graded: count,
  planned: count,
  errored: count,
  pending: count,
  failed_graders: z.array(text),
  scores: z.record(text, z.number()).optional().describe("Each grader's mean score."),
});

export const caseResult = named('CaseResult', {
  id: text,
  flip: z.enum(['fixed', 'regressed']).nullable(),
  confirmation: z.enum(['confirmed', 'unstable']).nullable().describe('`null`: not asked again, or left in doubt.'),
  pairs: object({}).optional().describe("Each role's confirming samples that passed, and that were graded."),
  baseline: roleResult.nullable(),
  candidate: roleResult,
  position: count,
  content: text,
  subject: text.describe('What a review is bound to. Send it as `seen`.'),
  critical: yesNo,
  slices: z.record(text, text.nullable()),
  split: text.nullable(),
  provenance: provenance.optional().describe('Absent: the case is real.'),
  stage: text.nullable(),
  returned: yesNo,
  new: yesNo,
  waived: yesNo,
  quarantined: yesNo,
  review: z.enum(['needs_reading', 'read', 'rejected']).nullable(),
  cause: text.nullable(),
});

export const caseRow = caseResult.extend({ preview: text.nullable(), waiting: yesNo });

export const caseInRun = object({
  run: text,
  created_at: time,
  released: yesNo,
  candidate: text,
  result: caseResult,
  same_content: yesNo,
});

export const waiting = named('Waiting', {
  kind: z.enum(['reading', 'verdict']).describe('A reading is answered by a review, and a verdict by a label.'),
  case: text,
  critical: yesNo,
  message: text,
  why: z.array(text),
  answered: z.array(text),
  needed: count,
  names: z.array(text).nullable(),
  grader: text.optional(),
  role: role.optional(),
  repeat: count.optional(),
});

export const inbox = countedPage(waiting.extend({ run: text, suite: text })).extend({
  runs: z.array(
    object({
      run: text,
      suite: text,
      open: count,
      answered: count,
      suite_changes: count,
      review_deadline: time.nullable(),
    }),
  ),
});

const clipped = z.array(object({ path: text, length: count })).describe('What was cut short, with its whole size.');

export const sample = named('Sample', {
  hash: text,
  role,
  repeat: count,
  status: z.enum(['answered', 'errored']),
  output: z.unknown(),
  raw: z.unknown(),
  error: object({ kind: z.enum(ERROR_KINDS), message: text }).nullable(),
  attempts: z.array(object({ duration_ms: z.number() })),
  cost_usd: figure,
  trace_id: text,
  spans: z.array(object({ id: text, name: text, start_ms: z.number(), duration_ms: z.number() })),
  verdicts: z.array(
    object({
      grader: text,
      verdict: z.enum(['pass', 'fail', 'scored', 'not_judged', 'error', 'pending']),
      score: z.number().optional(),
      reason: text,
    }),
  ),
  withheld: z.array(text).describe('Graders whose verdicts are left out until this person has given theirs.'),
  clipped,
});

export const caseView = named('Case', {
  run: text,
  case: object({ id: text, input: z.unknown(), metadata: object({}), critical: yesNo }),
  covered: z.literal(true).optional().describe('It is held out, and this person has not asked to see it.'),
  result: caseResult,
  samples: z.array(sample),
  superseded: z.array(sample),
  extra: z.array(sample).describe('Those that confirm a flip, or belong to a further round.'),
  extra_total: count.describe('How many `extra` holds without `skip_extra`.'),
  repeats: object({ total: count, next: text.nullable() }),
  clipped,
  waiting: z.array(waiting),
  waiting_for_me: z.array(waiting).describe("Those of `waiting` that this person's answer would count for."),
  records: z.array(record),
  documents: z.array(object({ name: text, media_type: text })),
});
