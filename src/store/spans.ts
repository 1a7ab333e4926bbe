import type { StoredSpan } from '../model/span';
import { encode, inChunks } from './encoding';
import type { StoredExperiment } from './runs';
import type { Db } from './store';

/** Keeps spans that belong to the run rather than to one of its samples. */
export async function saveSpans(db: Db, run: StoredExperiment, trace_id: string, spans: StoredSpan[]): Promise<void> {
  const rows = spans.map((span) => ({ run: run.number, id: span.id, trace_id, body: encode(span).body }));
  await db.transaction().execute(async (tx) => {
    for (const chunk of inChunks(rows)) await tx.insertInto('spans').values(chunk).execute();
  });
}

export async function readSpanTraceIds(db: Db, run: StoredExperiment): Promise<string[]> {
  const rows = await db.selectFrom('spans').select('trace_id').distinct().where('run', '=', run.number).execute();
  return rows.map((row) => row.trace_id);
}

export async function readSpans(db: Db, run: StoredExperiment, trace_id: string): Promise<StoredSpan[]> {
  const query = db.selectFrom('spans').select('body').where('run', '=', run.number).where('trace_id', '=', trace_id);
  return (await query.execute()).map(({ body }) => JSON.parse(body));
}
