import { z } from 'zod';
import type { Json } from '../../common/json';
import { maskNewCase } from '../new-cases';
import type { Routes } from '../route';
import { count, countedPage, object, text } from '../schemas/common';
import { note, paged } from '../schemas/requests';

const intake = () => import('../../app/cases/intake');
const undoable = () => import('../../app/cases/undoable-intake');

const newCase = object({
  id: text,
  case: object({}),
  masked_fields: z.array(text).describe('Fields of `case` that are masked only here, and join the set unmasked.'),
  source: text,
  findings: z.array(object({ pattern: text, count })),
  signals: z.array(text),
  output: z.unknown().describe('What production answered; `null` when that is not known.'),
  made_from: text.nullable().describe("The passage, or the original's text, that a generated case was made from."),
  synthetic: z.boolean(),
  note: text.nullable(),
  lacks: z.array(text).describe('Why it cannot join the set without `edits`.'),
});

const json = z.unknown() as z.ZodType<Json>;
const list = z.union([text, z.array(text)]);

const edits = z
  .strictObject({
    id: text,
    input: json,
    turns: json,
    reference: json,
    must_include: list,
    must_cite: list,
    must_not_contain: list,
    action: list,
    rubric: text,
    grader: text,
    critical: z.boolean(),
    metadata: z.record(text, json),
  })
  .partial();

const answer = { suite: text.describe("The suite's name."), id: text, note };
const answering = { needs: 'reviewer', response: object({ id: text }) } as const;

export const intakeRoutes = {
  'GET /api/intake': {
    summary: 'The new cases that wait for a privacy review',
    needs: 'reviewer',
    query: paged({ suite: text, id: text.optional().describe('Only this case. If it does not wait, a 404 says why.') }),
    response: countedPage(newCase),
    async handle({ workspace, suites, query }) {
      const suite = await suites.named(query.suite);
      const page = await (await intake()).intakePage(workspace, suite, query);
      return { ...page, items: page.items.map((one) => maskNewCase(one, suite.config.patterns)) };
    },
  },
  'POST /api/intake/approve': {
    ...answering,
    summary: 'Let a new case join the set',
    body: z.strictObject({
      ...answer,
      edits: edits.optional().describe('Fields of the case to set, such as its `reference`.'),
    }),
    async handle({ workspace, suites, by, body: { suite, id, note, edits } }) {
      await (await undoable()).answerIntake(
        workspace,
        await suites.named(suite),
        { id, by },
        { answer: 'approve', note, edits },
      );
      return { id };
    },
  },
  'POST /api/intake/reject': {
    ...answering,
    summary: 'Delete a new case',
    body: z.strictObject(answer),
    async handle({ workspace, suites, by, body: { suite, id, note } }) {
      await (await undoable()).answerIntake(
        workspace,
        await suites.named(suite),
        { id, by },
        { answer: 'reject', note },
      );
      return { id };
    },
  },
  'POST /api/intake/undo': {
    ...answering,
    summary: "Undo one's own rejection, or approval of the last hour",
    response: object({
      id: text,
      waits: z.boolean().describe('`false`: its text is no longer kept, so it has to be proposed again.'),
    }),
    body: z.strictObject({ suite: answer.suite, id: text }),
    async handle({ workspace, suites, by, body: { suite, id } }) {
      return { id, ...(await (await undoable()).undoIntake(workspace, await suites.named(suite), { id, by })) };
    },
  },
  'POST /api/runs/:run/new-cases': {
    ...answering,
    summary: "Propose a run's case as a new one of its suite",
    body: z.strictObject({ case: text, id: text.optional().describe("The new case's id."), note }),
    async handle({ workspace, suites, run, by, body: { case: caseId, id, note } }) {
      const { path } = await suites.named(run.plan.suite.name);
      const { proposeCase } = await import('../../app/cases/from-run');
      const edits = id === undefined ? undefined : { id };
      return proposeCase(workspace, run.id, caseId, { suite: path, note, edits, by });
    },
  },
} satisfies Partial<Routes>;
