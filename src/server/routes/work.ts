import { z } from 'zod';
import { release } from '../../app/people/release';
import { cancel } from '../../app/runs/cancel';
import { summarise } from '../../app/runs/list';
import { checkRunId, newRunId } from '../../app/runs/planning/ids';
import { runStatus } from '../../app/views/runs';
import { hasAnyWorkLeft } from '../../engine/extra-work';
import { resumeFlags } from '../../report/model';
import { findRun } from '../../store/runs';
import { readWorkState } from '../../store/work';
import { Refusal } from '../errors';
import type { Routes } from '../route';
import { text } from '../schemas/common';
import { runStatus as response } from '../schemas/runs';

export const workRoutes = {
  'POST /api/runs': {
    summary: 'Start a run of a suite that the server was given',
    body: z.strictObject({
      suite: text.describe("The suite's name."),
      id: text.optional(),
      tier: z
        .string()
        .regex(/^\P{Cc}{1,200}$/u)
        .optional(),
      baseline: z.boolean().optional().describe('`false` runs the candidate alone.'),
    }),
    response,
    async handle({ workspace, suites, jobs, by, body }) {
      const { db } = await workspace.store();
      const { path } = await suites.named(body.suite);
      const id = body.id === undefined ? newRunId(workspace.clock()) : checkRunId(body.id);
      if (await findRun(db, id)) throw new Refusal(409, `There is already a run ${id}. Choose another id.`);
      const tier = body.tier === undefined ? [] : [`--tier=${body.tier}`];
      const alone = body.baseline === false ? ['--no-baseline'] : [];
      const hasBegun = async () => {
        const run = await findRun(db, id);
        return run !== undefined && (await readWorkState(db, run)).request !== undefined;
      };
      await jobs.start(id, ['run', path, `--id=${id}`, ...tier, ...alone], hasBegun, { by });
      return runStatus(workspace, (await workspace.run(id)).run);
    },
  },
  'POST /api/runs/:run/resume': {
    summary: 'Go on with a run. Sampling and grading need a suite that the server was given',
    body: z.strictObject({ retry_errors: z.boolean().optional() }),
    response,
    async handle({ workspace, suites, jobs, run, by, body: { retry_errors = false } }) {
      const { db } = await workspace.store();
      await jobs.letEnd(run.id, async () => {
        const { state, stale } = await summarise(db, run, workspace.clock());
        return state === 'decided' && stale === null;
      });
      const lastRequest = async () => (await readWorkState(db, run)).request?.number;
      const { request, cancelled } = await readWorkState(db, run);
      const needsSuite = !cancelled && (await hasAnyWorkLeft(db, run, retry_errors, workspace.clock()));

      const served = needsSuite ? await suites.named(run.plan.suite.name) : undefined;
      // A pool's run goes back to its pool.
      const suite = served && !request?.pool ? [`--suite=${served.path}`] : [];
      const retry = needsSuite && retry_errors ? ['--retry-errors'] : [];
      const args = ['resume', run.id, ...suite, ...retry, ...resumeFlags(run.plan)];
      await jobs.start(run.id, args, async () => (await lastRequest()) !== request?.number, { by });
      return runStatus(workspace, run);
    },
  },
  'POST /api/runs/:run/cancel': {
    summary: 'Stop a run for good',
    response,
    async handle({ workspace, run, by }) {
      await cancel(workspace, run.id, by);
      return runStatus(workspace, run);
    },
  },
  'POST /api/runs/:run/release': {
    summary: "Make a passing run's candidate the suite's released baseline",
    response,
    async handle({ workspace, decider, run, by }) {
      await decider.decide(run);
      await release(workspace, run.id, { by, wait: false });
      return runStatus(workspace, run);
    },
  },
} satisfies Partial<Routes>;
