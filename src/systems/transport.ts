import { promisify } from 'node:util';
import { brotliDecompress, unzip } from 'node:zlib';
import { Agent, type Dispatcher, EnvHttpProxyAgent } from 'undici';
import { codeOf, messageOf } from '../common/errors';
import { LARGEST_RESULT_BYTES, TOO_LARGE } from '../process/checked-json';
import { Fault } from './fault';
import type { Proxies } from './proxies';
import type { Cutoff } from './waiting';

export interface HttpRequest {
  method: string;
  /** Names in lower case. */
  headers: Record<string, string>;
  body?: string;
  cutoff: Cutoff;
}

export interface HttpReply {
  status: number;
  headers: Record<string, string | string[] | undefined>;
  text: string;
}

export interface Transport {
  /** Resolves with the whole body, whatever the status. Throws `Fault`. */
  send(url: string, request: HttpRequest): Promise<HttpReply>;
  close(): Promise<void>;
}

const MOST_REDIRECTS = 3;
const DECODERS = new Map([
  ['gzip', promisify(unzip)],
  ['deflate', promisify(unzip)],
  ['br', promisify(brotliDecompress)],
]);
const utf8 = new TextDecoder();

interface Received extends Omit<HttpReply, 'text'> {
  bytes: Buffer;
}

/** undici's `request` makes a stream of each body, which costs more than the rest of reading a short one. */
function exchange(agent: Dispatcher, url: URL, { method, headers, body, cutoff }: HttpRequest): Promise<Received> {
  const path = url.pathname + url.search;
  const chunks: Buffer[] = [];
  let head: Omit<Received, 'bytes'>;
  return new Promise((resolve, reject) => {
    agent.dispatch(
      { origin: url.origin, path, method, headers: { 'accept-encoding': 'gzip, br', ...headers }, body },
      {
        onRequestStart(call) {
          const abort = () => call.abort(cutoff.reason as Error);
          if (cutoff.aborted) abort();
          else cutoff.on('abort', abort);
        },
        onResponseStart(_, status, given) {
          head = { status, headers: given };
        },
        onResponseData: (_, chunk) => chunks.push(chunk),
        onResponseEnd: () => resolve({ status: head.status, headers: head.headers, bytes: Buffer.concat(chunks) }),
        onResponseError: (_, error) => reject(error),
      },
    );
  });
}

async function textOf({ headers, bytes }: Received): Promise<string> {
  const decode = DECODERS.get(String(headers['content-encoding']).toLowerCase());
  const plain = decode && bytes.byteLength > 0 ? await decode(bytes, { maxOutputLength: LARGEST_RESULT_BYTES }) : bytes;
  const charset = /charset="?(?!utf-?8)([\w-]+)/i.exec(String(headers['content-type']))?.[1];
  return (charset ? new TextDecoder(charset) : utf8).decode(plain);
}

function faultOf(error: unknown, { host }: URL): Fault {
  const code = codeOf(error);
  if (code === 'UND_ERR_RES_EXCEEDED_MAX_SIZE' || code === 'ERR_BUFFER_TOO_LARGE') {
    return new Fault('provider', `The response ${TOO_LARGE}.`);
  }
  if (code === 'UND_ERR_INVALID_ARG') return new Fault('system', `The request cannot be sent: ${messageOf(error)}.`);
  return new Fault('provider', `The call to ${host} failed: ${messageOf(error) || code}`, { retry: true });
}

/** HTTP over undici's dispatcher, which costs under half of what `fetch` does. */
export function openTransport(proxies: Proxies | undefined): Transport {
  // Each attempt has its own deadline.
  const options = { headersTimeout: 0, bodyTimeout: 0, maxResponseSize: LARGEST_RESULT_BYTES };
  const agent = proxies ? new EnvHttpProxyAgent({ ...options, ...proxies }) : new Agent(options);

  async function send(url: URL, request: HttpRequest, redirects: number): Promise<HttpReply> {
    let reply: HttpReply;
    try {
      const received = await exchange(agent, url, request);
      reply = { status: received.status, headers: received.headers, text: await textOf(received) };
    } catch (error) {
      throw faultOf(error, url);
    }
    const keepsRequest = reply.status === 307 || reply.status === 308;
    const { location } = reply.headers;
    const next = keepsRequest && location && redirects < MOST_REDIRECTS ? URL.parse(String(location), url.href) : null;
    // Another host would be sent the key and the case.
    return next?.origin === url.origin ? send(next, request, redirects + 1) : reply;
  }

  return { send: (url, request) => send(new URL(url), request, 0), close: () => agent.destroy() };
}
