// A thread of its own, which makes the calls that `threaded-transport.ts` hands it.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../common/errors';
import { Fault } from './fault';
import type { Order, Outcome } from './threaded-transport';
import { openTransport } from './transport';
import { Cutoff } from './waiting';

const port = parentPort as MessagePort;
const transport = openTransport(workerData);
const inFlight = new Map<number, Cutoff>();
const tell = (outcome: Outcome) => port.postMessage(outcome);

port.on('message', async ({ id, call }: Order) => {
  if (!call) return inFlight.get(id)?.abort(new Error('The call was given up.'));
  const cutoff = new Cutoff();
  inFlight.set(id, cutoff);
  try {
    tell({ id, reply: await transport.send(call.url, { ...call, cutoff }) });
  } catch (thrown) {
    const { kind, message, details } = thrown instanceof Fault ? thrown : new Fault('system', messageOf(thrown));
    tell({ id, fault: [kind, message, details] });
  } finally {
    inFlight.delete(id);
  }
});
port.postMessage('ready');
