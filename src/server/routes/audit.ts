import { z } from 'zod';
import { exportAudit } from '../../app/audit';
import { decisionsView, explanationView } from '../../app/views/audit';
import { owesBlindVote } from '../../app/views/open-votes';
import { Refusal } from '../errors';
import { asDownload, type Routes } from '../route';
import { text } from '../schemas/common';
import { decisionChain, explanation } from '../schemas/runs';
import { withScratch } from '../scratch';

export const auditRoutes = {
  'GET /api/runs/:run/decisions': {
    summary: "A run's sealed decisions, with who did what between them",
    response: decisionChain,
    handle: ({ workspace, run, by }) => decisionsView(workspace, run, by),
  },
  'GET /api/runs/:run/explanation': {
    summary: 'The path from the decision through rule, case and verdict to the raw response',
    query: z.strictObject({ id: text.optional().describe("A case's id. Default: the few that bear on it most.") }),
    response: explanation,
    handle: ({ workspace, run, by, query }) => explanationView(workspace, run, by, query.id),
  },
  'GET /api/runs/:run/audit': {
    summary: 'The audit export as a zip archive. It is not masked, and covers nothing',
    needs: 'auditor',
    response: 'application/zip',
    handle: ({ workspace, run, by, me, reply }) =>
      withScratch(reply, async (out) => {
        if (await owesBlindVote(workspace, run, by)) {
          const first =
            me.role === 'auditor' ? 'A blind vote on this run must end' : 'Give your blind verdicts on this run';
          throw new Refusal(409, `The evidence holds what others said. ${first} first.`);
        }
        await exportAudit(workspace, run.id, { out }, by);
        const archive = await (await import('../zip')).zipOf(out);
        asDownload(reply, `${run.id}-audit.zip`, 'application/zip');
        return archive;
      }),
  },
} satisfies Partial<Routes>;
