import { z } from 'zod';
import { caseView, lookAtCase, sampleView } from '../../app/views/case';
import { caseHistory, casesPage } from '../../app/views/cases';
import { caseDocument } from '../../app/views/document';
import { Refusal } from '../errors';
import { asDownload, type Routes } from '../route';
import * as schemas from '../schemas/cases';
import { countedPage, page, text } from '../schemas/common';
import { caseFilter, flag, ofCase, paged } from '../schemas/requests';

const SHOWN_IN_PLACE = /^(text\/plain|application\/pdf|image\/(png|jpeg|gif|webp|avif|bmp|svg\+xml))$/;

export const caseRoutes = {
  'GET /api/runs/:run/cases': {
    summary: "A run's cases that match every given filter, likely problems first",
    query: paged(caseFilter),
    response: countedPage(schemas.caseRow),
    handle: ({ workspace, run, by, query }) => casesPage(workspace, run, by, query),
  },
  'GET /api/runs/:run/case': {
    summary: 'A case with its samples, verdicts and records. The page is over repeats',
    query: paged({
      ...ofCase,
      whole: flag.describe('Give `case` uncut.'),
      skip_extra: flag.describe('Leave `extra` empty, which is quicker where outputs are large.'),
    }),
    response: schemas.caseView,
    handle: ({ workspace, run, by, query }) => caseView(workspace, run, by, query),
  },
  'GET /api/runs/:run/case/sample': {
    summary: 'One sample, uncut',
    query: z.strictObject({ ...ofCase, hash: text }),
    response: schemas.sample,
    handle: ({ workspace, run, by, query }) => sampleView(workspace, run, by, query.id, query.hash),
  },
  'GET /api/runs/:run/case/history': {
    summary: "The case in the suite's runs, newest first",
    query: paged(ofCase),
    response: page(schemas.caseInRun),
    handle: ({ workspace, run, by, query }) => caseHistory(workspace, run, by, query),
  },
  'GET /api/runs/:run/case/document': {
    summary: 'A fixture that the case names. Text is masked. Any other file cannot be, and needs `unmask`',
    query: z.strictObject({
      ...ofCase,
      name: text,
      unmask: flag.describe('Give a file that cannot be masked as it is. Needs the role admin.'),
    }),
    response: 'application/octet-stream',
    async handle({ workspace, suites, run, me, by, query, reply }) {
      const suiteFile = suites.pathOf(run.plan.suite.name);
      const { media_type, masked, bytes } = await caseDocument(workspace, run, by, { ...query, suiteFile });
      // The same people may download the audit export, which is the only other way to what is not masked.
      if (!masked && !(query.unmask && me.role === 'admin')) {
        throw new Refusal(403, 'This file cannot be masked. An admin can ask for it with unmask=true.');
      }
      if (!SHOWN_IN_PLACE.test(media_type)) {
        asDownload(reply, query.name.replace(/[^\w.-]/g, '_'), 'application/octet-stream');
        return bytes;
      }
      // Browsers show no PDF in a sandbox, and run no page's script in one that they show.
      const sandbox =
        media_type === 'application/pdf' ? '' : "default-src 'none'; style-src 'unsafe-inline'; sandbox; ";
      void reply.header('content-security-policy', `${sandbox}frame-ancestors 'self'`);
      void reply.type(media_type === 'text/plain' ? 'text/plain; charset=utf-8' : media_type);
      return bytes;
    },
  },
  'POST /api/runs/:run/looks': {
    summary: 'Uncover a held-out case for this person, and record the look',
    needs: 'reviewer',
    body: z.strictObject({ case: text }),
    response: schemas.caseView,
    handle: ({ workspace, run, by, body }) => lookAtCase(workspace, run, by, body.case),
  },
} satisfies Partial<Routes>;
