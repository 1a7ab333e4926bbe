import { Worker } from 'node:worker_threads';
import { InputError, messageOf } from '../../common/errors';
import { packageFile } from '../../common/installation';
import { Fault } from '../fault';
import { proxiesOfEnvironment } from '../proxies';
import type { HttpReply } from '../transport';
import type { Cutoff } from '../waiting';
import { postBatched } from './post-batched';
import type { Endpoint, Post } from './sdk';
import type { Call, CallMessage, Outcome, OutcomeMessage } from './sdk-thread';

/** A program or a worker that opens one system after another would load the SDK again for each. */
const KEPT_IDLE_MS = 10_000;

class SdkThread {
  /** The thread has a copy, which the SDKs read. */
  private readonly environment = JSON.stringify(process.env);
  private readonly worker = new Worker(packageFile('dist', 'sdk-thread.js'), {
    // On Node 20 the AWS SDK would print seven lines about its future on every run.
    env: { AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true', ...process.env },
  });
  private readonly post = postBatched<CallMessage>(this.worker);
  private readonly waiting = new Map<number, (outcome: Outcome) => void>();
  private lastId = 0;
  private idle?: NodeJS.Timeout;
  /** The clouds' SDKs keep the credentials that they found, which may since have been replaced. */
  hasSignedIn = false;
  ended = false;

  constructor() {
    let why = 'it was closed';
    this.worker
      .on('message', (batch: OutcomeMessage[]) => {
        for (const [id, outcome] of batch) this.waiting.get(id)?.(outcome);
      })
      .on('error', (error) => (why = messageOf(error)))
      .on('exit', () => {
        this.ended = true;
        const message = `The thread that calls the provider ended: ${why}`;
        for (const settle of this.waiting.values()) settle({ fault: ['provider', message, { retry: true }] });
      })
      .unref();
  }

  send(call: Call, cutoff?: Cutoff): Promise<HttpReply | undefined> {
    const id = ++this.lastId;
    return new Promise((resolve, reject) => {
      if (cutoff?.aborted) return reject(cutoff.reason);
      // It keeps the process alive only while a call waits for it.
      if (this.waiting.size === 0) this.worker.ref();
      this.waiting.set(id, (outcome) => {
        this.waiting.delete(id);
        if (this.waiting.size === 0) this.worker.unref();
        if ('fault' in outcome) reject(new Fault(...outcome.fault));
        else resolve(outcome.reply);
      });
      cutoff?.on('abort', () => this.post([id, 'abort']));
      this.post([id, call]);
    });
  }

  /** Nothing uses it any more. It ends now, or soon. */
  async rest(): Promise<void> {
    if (this.hasSignedIn || this.waiting.size > 0) await this.close();
    else this.idle = setTimeout(() => this.close(), KEPT_IDLE_MS).unref();
  }

  /** Ends a rest. If the thread would not act as a new one does, it ends too. */
  wake(): void {
    if (!this.idle) return;
    clearTimeout(this.idle);
    this.idle = undefined;
    if (this.environment !== JSON.stringify(process.env)) void this.close();
  }

  private async close(): Promise<void> {
    this.ended = true;
    await this.worker.terminate();
  }
}

let shared: SdkThread | undefined;
const users = new Set<Post>();

function thread(): SdkThread {
  shared?.wake();
  if (!shared || shared.ended) shared = new SdkThread();
  return shared;
}

/** Starts the thread before it is known to be needed. It keeps no process alive. */
export const startSdkThread = (): void => void thread();

/**
 * A provider's SDK, in a thread that all models share. The SDK and its sockets are half of a quick call's work, and
 * their many promises cost less there, where no async context is tracked.
 */
export async function openThreadedSdk(place: Omit<Endpoint, 'proxies'>) {
  const endpoint = JSON.stringify({ ...place, proxies: proxiesOfEnvironment() } satisfies Endpoint);
  const post: Post = (request, cutoff) =>
    users.has(post)
      ? (thread().send({ endpoint, request }, cutoff) as Promise<HttpReply>)
      : Promise.reject(new Fault('system', 'The system has been closed.'));
  users.add(post);
  const close = async () => {
    if (shared && place.signIn) shared.hasSignedIn = true;
    if (users.delete(post) && users.size === 0) await shared?.rest();
  };
  try {
    // Or the first call's latency would count the loading.
    await thread().send({ endpoint });
  } catch (error) {
    await close();
    throw error instanceof Fault && error.kind === 'system' ? new InputError(error.message) : error;
  }
  return { post, close };
}
