import { setTimeout as sleep } from 'node:timers/promises';
import type { Store } from '../src/store/store';
import { namesFor } from '../src/temporal/names';
import type { TemporalPlace } from '../src/temporal/place';
import { connectWorkers, createGateWorker, createSendingWorker } from './create';

/** A worker goes on trying to report to a server that is gone. */
const DRAIN_MS = 2000;

/** Runs one run's deliveries in this process, where there is no team's worker. Gives the function that ends it. */
export async function startDeliveryWorkers(place: TemporalPlace, run: string, store: Store, clock: () => Date) {
  const connection = await connectWorkers(place);
  const on = { connection, namespace: place.namespace, taskQueue: namesFor(store).deliveryQueue(run) };
  const workers = [await createGateWorker(on), await createSendingWorker(on, { db: store.db, clock }, run)];
  const ended = Promise.allSettled(workers.map((worker) => worker.run())).then(() => connection.close());
  return async () => {
    for (const worker of workers) if (worker.getState() === 'RUNNING') worker.shutdown();
    await Promise.race([ended.catch(() => undefined), sleep(DRAIN_MS, undefined, { ref: false })]);
  };
}
