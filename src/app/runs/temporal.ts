import type { Client } from '@temporalio/client';
import { reachTemporal, type TemporalPlace } from '../../temporal/place';
import type { Workspace } from '../workspace';
import { connectClient } from './session';

/** Holds a connection to Temporal for as long as `use` takes. */
export async function withTemporal<T>(
  { home, say }: Workspace,
  use: (client: Client, place: TemporalPlace) => Promise<T>,
) {
  const place = await reachTemporal(home, say);
  try {
    const client = await connectClient(place);
    return await use(client, place).finally(() => client.connection.close());
  } finally {
    place.release();
  }
}
