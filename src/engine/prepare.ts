import type { Span } from '@opentelemetry/api';
import { forEachInFlight } from '../common/in-flight';
import type { ExperimentCase } from '../model/experiment';
import { pagesOf, readCases } from '../store/cases';
import { saveSpans } from '../store/spans';
import { recordTrace } from '../telemetry/recorder';
import { runSpan } from '../telemetry/run-trace';
import { beneath } from '../telemetry/spans';
import type { BatchOptions } from './batch';
import type { RunResources } from './resources';

/** A case's fixtures. The span of one that has to be prepared goes beneath `parent`. */
export function fixturesOf(resources: RunResources, { fixtures }: Pick<ExperimentCase, 'fixtures'>, parent: Span) {
  return fixtures ? beneath(parent, () => resources.fixtures.forCase(fixtures)) : { fixtures: {} };
}

/** Fills the cache of prepared fixtures. One that fails is tried again by its sample, which then holds the error. */
export async function prepareFixtures({ db, run, batch, resources, signal, draining }: BatchOptions): Promise<null> {
  const stopped = () => signal.aborted || draining?.aborted === true;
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
  return null;
}
