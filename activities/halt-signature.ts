import { createHmac, timingSafeEqual } from 'node:crypto';
import type { Halt } from '../src/model/records';
import type { Batch } from '../src/model/work';
import type { Stop } from '../workflows/messages';

type Request = Pick<Batch, 'run' | 'request'>;

/** Why work stopped reaches the store by way of Temporal. This shows that a worker of this store said so. */
export function signatureOf(key: string, { run, request }: Request, { reason, message }: Halt): string {
  return createHmac('sha256', key)
    .update(JSON.stringify([run, request, reason, message]))
    .digest('hex');
}

export function isSigned(key: string, request: Request, halt: NonNullable<Stop>): boolean {
  const [given, due] = [Buffer.from(String(halt.signature)), Buffer.from(signatureOf(key, request, halt))];
  return given.length === due.length && timingSafeEqual(given, due);
}
