import { z } from 'zod';
import { MOST_ROUNDS } from '../../model/extra-samples';
import { ERROR_KINDS } from '../../model/response';
import { ROLES } from '../../model/role';
import type { Evidence } from '../export/format';

// Of each record, the part that verification steers by. The rest is held by its hash.

export const HASH = z.string().regex(/^[0-9a-f]{64}$/);
export const DECISION = z.enum(['pass', 'blocked', 'inconclusive', 'awaiting_review']);

const MOST_SAMPLES_OF_A_CASE = 1_000_000;

const text = z.string();
const count = z.int().min(0);
const object = z.object({});
const owed = count.max(MOST_SAMPLES_OF_A_CASE);
const digest = z.object({ count, digest: HASH });
const key = {
  run: text,
  case_id: text,
  role: z.enum(ROLES),
  repeat: count,
  round: count,
  set_round: count.max(MOST_ROUNDS - 1).optional(),
  confirming: z.literal(true).optional(),
};
const gradings = z.array(z.tuple([count.min(1), z.array(count)]));
const verdict = z.object({
  grader: text,
  verdict: z.enum(['pass', 'fail', 'scored', 'not_judged', 'error', 'pending']),
  by: z.enum(['code', 'program', 'judge', 'human']),
  reason: text,
  score: z.number().optional(),
});

export const SHAPES: Record<Evidence, z.ZodType> = {
  plan: z.object({
    format: z.literal([1, 2, 3]),
    run: text,
    suite: z.object({ name: text, graders: object, gate: object }),
    pins: object,
    dataset: z.object({ version: text, cases: count, total_cases: count }),
    systems: z.object({ candidate: object }),
    graders: object,
    extra_samples_of: z.array(z.enum(ROLES)).optional(),
  }),
  decisions: z.object({
    format: z.literal([1, 2]),
    run: text,
    number: count,
    previous: HASH.nullable(),
    at: z.iso.datetime(),
    docket: text,
    decision: DECISION,
    gradings: gradings.optional(),
    extra_gradings: z.record(text, gradings).optional(),
    evidence: z.object({ plan: HASH, cases: digest, samples: digest, grades: digest, records: digest, digest: HASH }),
  }),
  records: z.object({ kind: text, suite: text, at: text }),
  cases: z.object({
    case: z.object({ id: text, metadata: object, critical: z.boolean() }),
    graders: z.array(text),
    position: count,
    planned: z.object({ baseline: owed, candidate: owed }),
  }),
  samples: z.discriminatedUnion('status', [
    z.object({ ...key, status: z.literal('answered'), reply: object, attempts: z.array(object) }),
    z.object({ ...key, status: z.literal('errored'), error: z.object({ kind: z.enum(ERROR_KINDS) }) }),
  ]),
  grades: z.object({ ...key, grading: count, sample: HASH, verdicts: z.array(verdict) }),
};
