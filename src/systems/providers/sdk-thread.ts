// The thread in which the providers' SDKs make their calls. `threaded-sdk.ts` starts it.
import { type MessagePort, parentPort } from 'node:worker_threads';
import { messageOf } from '../../common/errors';
import { Fault } from '../fault';
import type { HttpReply } from '../transport';
import { Cutoff } from '../waiting';
import { postBatched } from './post-batched';
import { type ModelRequest, openSdk, type Post } from './sdk';

export interface Call {
  /** An `Endpoint` as JSON. */
  endpoint: string;
  /** Without one, the endpoint's SDK is only loaded. */
  request?: ModelRequest;
}

export type Outcome = { reply?: HttpReply } | { fault: ConstructorParameters<typeof Fault> };

export type CallMessage = [id: number, call: Call | 'abort'];
export type OutcomeMessage = [id: number, outcome: Outcome];

const port = parentPort as MessagePort;
const answer = postBatched<OutcomeMessage>(port);
const sdks = new Map<string, Post>();
const inFlight = new Map<number, Cutoff>();

async function outcomeOf({ endpoint, request }: Call, cutoff: Cutoff): Promise<Outcome> {
  try {
    const post = sdks.get(endpoint) ?? (await openSdk(JSON.parse(endpoint)));
    sdks.set(endpoint, post);
    return { reply: request && (await post(request, cutoff)) };
  } catch (thrown) {
    const { kind, message, details } = thrown instanceof Fault ? thrown : new Fault('system', messageOf(thrown));
    return { fault: [kind, message, details] };
  }
}

async function receive([id, call]: CallMessage): Promise<void> {
  if (call === 'abort') return inFlight.get(id)?.abort(new Error('The call was given up.'));
  const cutoff = new Cutoff();
  inFlight.set(id, cutoff);
  answer([id, await outcomeOf(call, cutoff)]);
  inFlight.delete(id);
}

port.on('message', (batch: CallMessage[]) => batch.forEach(receive));
