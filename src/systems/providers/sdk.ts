import type { AttemptContext } from '../attempts';
import type { HttpReply, Transport } from '../transport';
import type { SdkName } from '../types';

export type Post = (path: string, body: string, attempt: AttemptContext) => Promise<HttpReply>;

/** What the SDKs read of a `Response` before they hand it back. */
interface Envelope {
  ok: true;
  status: 200;
  url: string;
  headers: Headers;
  reply: Promise<HttpReply>;
}

/** What both SDKs call to turn a call's options into the arguments of `fetch`. */
interface Builder {
  buildRequest(options: {
    path: string;
    body?: unknown;
    fetchOptions?: object;
  }): Promise<{ req: { headers: Headers } }>;
}

type Listed = Record<string, string>;

const NO_HEADERS = new Headers();
const AS_JSON = { 'content-type': 'application/json' };

/**
 * The SDKs' `fetch`. The SDK makes the request, with its address, version and authorization; the reply passes through
 * it unread, since its errors drop the body and its parser drops digits.
 */
function fetchOver(transport: Transport): typeof fetch {
  const thin = async (
    url: string,
    init: { listed: Listed; body: string; attempt: AttemptContext },
  ): Promise<Envelope> => {
    const { cutoff, traceparent } = init.attempt;
    const headers = { ...init.listed, ...(traceparent && { traceparent }) };
    const reply = transport.send(url, { method: 'POST', headers, body: init.body, cutoff });
    // It can fail before the SDK has handed it on.
    reply.catch(() => undefined);
    return { ok: true, status: 200, url, headers: NO_HEADERS, reply };
  };
  return thin as unknown as typeof fetch;
}

/**
 * Calls to one path differ only in their body. Building the same headers again, and copying them for a log that is off,
 * is a sixth of a quick call, so they pass through the SDK as `listed`.
 */
function buildOncePerPath(client: Builder): void {
  const build = client.buildRequest.bind(client);
  async function buildFirst(options: Parameters<typeof build>[0]) {
    const { req, ...rest } = await build({ ...options, body: '{}', fetchOptions: undefined });
    return { ...rest, req: { ...req, headers: NO_HEADERS, listed: Object.fromEntries(req.headers) } };
  }
  const known = new Map<string, ReturnType<typeof buildFirst>>();
  client.buildRequest = async (options) => {
    const { path, body, fetchOptions } = options;
    const building = known.get(path) ?? buildFirst(options);
    known.set(path, building);
    const built = await building;
    return { ...built, req: { ...built.req, body, ...fetchOptions } };
  };
}

/** The SDKs make headers of an organisation, a project and `…_CUSTOM_HEADERS`, and have no option to leave out the last. */
function withoutAccountVariables<T>(create: () => T): T {
  const hidden = Object.entries(process.env).filter(([name]) => /^(OPENAI|ANTHROPIC)_/i.test(name));
  for (const [name] of hidden) delete process.env[name];
  try {
    return create();
  } finally {
    Object.assign(process.env, Object.fromEntries(hidden));
  }
}

interface Endpoint {
  url: URL;
  key: string | undefined;
  /** The environment's settings for the provider are meant for this address. */
  ownAccount: boolean;
}

/** Posts JSON through the provider's own SDK, which neither retries nor looks for keys. */
export async function openSdk(type: SdkName, { url, key, ownAccount }: Endpoint, transport: Transport) {
  const base = (url.origin + url.pathname).replace(/\/+$/, '');
  const options = {
    apiKey: key ?? 'none',
    maxRetries: 0,
    logLevel: 'off' as const,
    fetch: fetchOver(transport),
    defaultQuery: Object.fromEntries(url.searchParams),
    ...(key === undefined && { defaultHeaders: { authorization: null } }),
  };
  const Client = type === 'openai' ? (await import('openai')).OpenAI : (await import('@anthropic-ai/sdk')).Anthropic;
  // Anthropic's paths start with the version, which people also put in the address.
  const own =
    type === 'openai' ? { baseURL: base } : { baseURL: base.replace(/\/v1$/, ''), openTelemetry: false as const };
  const create = () => new Client({ ...options, ...own });
  const client = ownAccount ? create() : withoutAccountVariables(create);
  buildOncePerPath(client);
  const post: Post = async (path, body, attempt) => {
    const response = await client
      .post(path, { body, headers: AS_JSON, fetchOptions: { attempt } as object })
      .asResponse();
    return (response as unknown as Envelope).reply;
  };
  return post;
}
