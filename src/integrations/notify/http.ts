import { messageOf } from '../../common/errors';
import { VERSION } from '../../common/installation';
import { retryAfterMs } from '../../systems/http-faults';
import { proxiesOfEnvironment } from '../../systems/proxies';
import { type HttpReply, openTransport } from '../../systems/transport';
import { withDeadline } from '../../systems/waiting';

const TIMEOUT_MS = 15_000;
const LONGEST_WAIT_MS = 3_600_000;

/** Its message is stored and logged, so it holds no part of a webhook's address. */
export class DeliveryError extends Error {
  override readonly name = 'DeliveryError';
  readonly status?: number;
  readonly retryAfterMs: number;

  constructor(message: string, reply?: HttpReply) {
    super(message);
    this.status = reply?.status;
    this.retryAfterMs = Math.min(retryAfterMs((name) => reply?.headers[name]) ?? 0, LONGEST_WAIT_MS);
  }
}

export const succeeded = ({ status }: HttpReply) => status >= 200 && status < 300;

/** One request with a JSON body, if any. `who` stands for the address in errors. */
export async function send(who: string, method: string, url: string, headers: Record<string, string>, body?: string) {
  const transport = openTransport(proxiesOfEnvironment());
  const all = { 'user-agent': `docket/${VERSION}`, ...(body && { 'content-type': 'application/json' }), ...headers };
  const late = () => new DeliveryError(`${who} did not answer within ${TIMEOUT_MS / 1000} s.`);
  try {
    return await withDeadline({ ms: TIMEOUT_MS, late }, (cutoff) =>
      transport.send(url, { method, headers: all, body, cutoff }),
    );
  } catch (error) {
    if (error instanceof DeliveryError) throw error;
    const cause = /\bE[A-Z_]{4,}\b|certificate/.exec(messageOf(error));
    throw new DeliveryError(`${who} cannot be reached${cause ? ` (${cause})` : ''}.`);
  } finally {
    await transport.close();
  }
}
