import { readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../common/hash';

/** How to reach the process that keeps a state folder's server. */
export interface SupervisorNote {
  port: number;
  token: string;
  server_pid?: number;
}

/** The local server's files. Their folder is named after the state folder's path, so a copy starts its own. */
export function serverFiles(home: string) {
  const parent = join(realpathSync(home), 'temporal');
  const folder = join(parent, sha256(parent).slice(0, 12));
  return {
    parent,
    folder,
    // Named so by 0.1.0, whose supervisor may still be running after an upgrade.
    note: join(folder, 'keeper.json'),
    data: join(folder, 'data'),
    log: join(folder, 'server.log'),
  };
}

/** A state folder that was there before may have a `temporal` folder with its user's own files. */
export const isServerFolder = (name: string) => /^[\da-f]{12}$/.test(name);

export function readNote(home: string): SupervisorNote | undefined {
  try {
    return JSON.parse(readFileSync(serverFiles(home).note, 'utf8'));
  } catch {
    return undefined;
  }
}
