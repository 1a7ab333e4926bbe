import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { messageOf } from '../common/errors';
import { packageFile } from '../common/installation';
import { Fault } from './fault';
import { type Proxies, proxiesOfEnvironment } from './proxies';
import type { HttpReply, HttpRequest, Transport } from './transport';

/** Without `call`, it gives up the call of that id. */
export interface Order {
  id: number;
  call?: Omit<HttpRequest, 'cutoff'> & { url: string };
}

export type Outcome = { id: number } & ({ reply: HttpReply } | { fault: ConstructorParameters<typeof Fault> });

class TransportThread {
  private readonly worker: Worker;
  private readonly waiting = new Map<number, (outcome: Outcome) => void>();
  private lastId = 0;
  readonly ready: Promise<unknown>;
  ended = false;

  constructor(proxies: Proxies | undefined) {
    let why = 'it was closed';
    this.worker = new Worker(packageFile('dist', 'transport-thread.js'), { workerData: proxies })
      .on('message', (outcome: Outcome) => this.waiting.get(outcome.id)?.(outcome))
      .on('error', (error) => (why = messageOf(error)))
      .on('exit', () => {
        this.ended = true;
        const message = `The thread that made the call ended: ${why}`;
        for (const [id, settle] of this.waiting) settle({ id, fault: ['provider', message, { retry: true }] });
      });
    // From then on, each call's deadline keeps the process alive.
    this.ready = once(this.worker, 'message').then(() => this.worker.unref());
    this.ready.catch(() => undefined);
  }

  send(url: string, { method, headers, body, cutoff }: HttpRequest): Promise<HttpReply> {
    const id = ++this.lastId;
    const order = (call?: Order['call']) => this.worker.postMessage({ id, call } satisfies Order);
    return new Promise((resolve, reject) => {
      if (cutoff.aborted) return reject(cutoff.reason);
      this.waiting.set(id, (outcome) => {
        this.waiting.delete(id);
        if ('reply' in outcome) resolve(outcome.reply);
        else reject(new Fault(...outcome.fault));
      });
      cutoff.on('abort', () => order());
      order({ url, method, headers, body });
    });
  }

  async close(): Promise<void> {
    this.ended = true;
    await this.worker.terminate();
  }
}

/** By their proxies. */
const shared = new Map<string, { thread: TransportThread; users: Set<object> }>();

/**
 * A transport on a thread that its users share: sockets are a quarter of a quick call's work. Wait for `ready`, or the
 * first call's latency counts the thread's start.
 */
export function openThreadedTransport(): Transport & { ready: Promise<unknown> } {
  const proxies = proxiesOfEnvironment();
  const key = JSON.stringify(proxies ?? null);
  const line = shared.get(key) ?? { thread: new TransportThread(proxies), users: new Set() };
  shared.set(key, line);

  function thread(): TransportThread {
    if (line.thread.ended) line.thread = new TransportThread(proxies);
    return line.thread;
  }

  const transport = {
    ready: thread().ready,
    async send(url: string, request: HttpRequest): Promise<HttpReply> {
      if (!line.users.has(transport)) throw new Fault('system', 'The system has been closed.');
      return thread().send(url, request);
    },
    async close() {
      if (line.users.delete(transport) && line.users.size === 0) await line.thread.close();
    },
  };
  line.users.add(transport);
  return transport;
}
