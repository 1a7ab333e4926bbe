import { setMaxListeners } from 'node:events';
import type { Anthropic } from '@anthropic-ai/sdk';
import type { OpenAI } from 'openai';
import { Agent, EnvHttpProxyAgent } from 'undici';
import { messageOf } from '../../../common/errors';
import { isJsonObject, type JsonObject } from '../../../common/json';
import { onAbort } from '../../../common/on-abort';
import { proxiesOfEnvironment } from '../../proxies';
import { type ModelConfig, modelDefinition } from '../../schema';
import { accessTo } from '../endpoint';
import { createClient } from '../sdk';
import { anthropicBatches } from './anthropic';
import { openaiBatches } from './openai';
import type { BatchApi, LineReply } from './types';

/** Lets `use` call a model's batch API, through an SDK that repeats nothing by itself. */
export async function usingBatchApi<T>(config: ModelConfig, stop: AbortSignal, use: (api: BatchApi) => Promise<T>) {
  const { dialect } = modelDefinition(config);
  const proxies = proxiesOfEnvironment();
  const { place } = accessTo(config);
  const dispatcher = proxies ? new EnvHttpProxyAgent(proxies) : new Agent();
  // Files are streamed, which the transport of direct calls cannot do. A redirect could take the cases to another host.
  const send: typeof fetch = (url, init) =>
    fetch(url, { ...init, dispatcher: dispatcher as never, redirect: 'manual' } as RequestInit);
  // The SDKs leave a listener on it for each request, so Node would never free a signal of `AbortSignal.any`.
  const own = new AbortController();
  const { signal } = own;
  setMaxListeners(0, signal);
  if (stop.aborted) own.abort(stop.reason);
  const forget = onAbort(stop, () => own.abort(stop.reason));
  try {
    const client = await createClient({ ...place, proxies }, send);
    return await use(
      place.type === 'openai'
        ? openaiBatches(client as OpenAI, dialect(config).path, signal)
        : anthropicBatches(client as Anthropic, signal),
    );
  } finally {
    forget();
    await dispatcher.destroy();
  }
}

/** The reply in an SDK's error, if there was one. OpenAI's holds only the inner part of its body. */
export function replyInError(thrown: unknown): LineReply | undefined {
  const { status, error, requestID } = Object(thrown);
  if (typeof status !== 'number') return undefined;
  const inner = [error?.error, error].find(isJsonObject) as JsonObject | undefined;
  const message = `The batch API said: ${inner?.message ?? messageOf(thrown)}`;
  return { status, body: { error: { ...inner, message } }, request_id: requestID ?? undefined };
}
