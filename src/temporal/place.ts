import type { ClientConnectConfig } from '@temporalio/envconfig';
import { readSecret } from '../common/secrets';
import { giveHeadStart, holdLocalServer } from './local/hold';

export interface TemporalPlace {
  connectionOptions: ClientConnectConfig['connectionOptions'];
  namespace: string;
  /** The local server has gone away. A team's is never given up on: its clients connect again by themselves. */
  isLost(): boolean;
  release(): void;
}

/** The team's Temporal when `TEMPORAL_ADDRESS` is set, and otherwise the state folder's own, started if need be. */
export async function reachTemporal(home: string, say: (message: string) => void): Promise<TemporalPlace> {
  if (!process.env.TEMPORAL_ADDRESS) {
    const { port, isLost, release } = await holdLocalServer(home, say);
    return { connectionOptions: { address: `127.0.0.1:${port}` }, namespace: 'default', isLost, release };
  }
  readSecret('TEMPORAL_API_KEY');
  const { loadClientConnectConfig } = await import('@temporalio/envconfig');
  const { connectionOptions, namespace = 'default' } = loadClientConnectConfig();
  return { connectionOptions, namespace, isLost: () => false, release: () => undefined };
}

/** For a caller that will soon reach Temporal: the local server takes over a second to start. */
export async function expectTemporal(home: string): Promise<void> {
  if (!process.env.TEMPORAL_ADDRESS) await giveHeadStart(home).catch(() => undefined);
}
