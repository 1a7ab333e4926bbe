import type { Span } from '@opentelemetry/api';
import { forEachInFlight } from '../src/common/in-flight';
import type { RunResources } from '../src/engine/resources';
import type { PlannedCase } from '../src/model/plan';
import { pagesOf, readCases } from '../src/store/cases';
import { saveSpans } from '../src/store/spans';
import { recordTrace } from '../src/telemetry/recorder';
import { runSpan } from '../src/telemetry/run-trace';
import { beneath } from '../src/telemetry/spans';
import type { Shift } from './shift';

/** A case's fixtures. The span of one that has to be prepared goes beneath `parent`. */
export function fixturesOf(resources: RunResources, { fixtures }: Pick<PlannedCase, 'fixtures'>, parent: Span) {
  return fixtures ? beneath(parent, () => resources.fixtures.forCase(fixtures)) : { fixtures: {} };
}

/** Fills the cache of prepared fixtures. One that fails is tried again by its sample, which then holds the error. */
export async function prepareFixtures({ db, run, batch, resources, stopped }: Shift): Promise<void> {
  async function* named() {
    for (const page of pagesOf(run, batch)) {
      for (const { fixtures } of await readCases(db, run, page)) if (fixtures) yield fixtures;
    }
  }
  const { trace_id, spans } = await recordTrace(
    'prepare fixtures',
    { attributes: { 'docket.run': run.id }, link: runSpan(run) },
    (root) =>
      forEachInFlight(named(), { limit: batch.concurrency, stopped }, async (fixtures) => {
        await fixturesOf(resources, { fixtures }, root);
      }),
  );
  await saveSpans(db, run, trace_id, spans);
}
