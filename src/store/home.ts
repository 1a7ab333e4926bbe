import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { exactly, IGNORE_FILE, ignoreInGit } from '../common/git-ignore';

export const sqlitePath = (home: string) => join(home, 'docket.db');

const hex = (digits: number) => '[0-9a-f]'.repeat(digits);

/** The store, the local server's folder and the intake queues. Users have folders of those names too. */
const OWN_FILES = ['/docket.db', '/docket.db-*', `/temporal/${hex(12)}/`, `/intake/${hex(16)}.jsonl*`];
const OWN_NAME = /^(docket\.db.*|temporal|intake)$/;

/** Makes the state folder: for its owner alone, and never committed by accident. One that exists may hold other files. */
export function makeHome(home: string): void {
  const made = mkdirSync(home, { recursive: true, mode: 0o700 });
  const isOwn = readdirSync(home).every((name) => OWN_NAME.test(name));
  ignoreInGit(home, made ? ['*'] : isOwn ? [...OWN_FILES, exactly(IGNORE_FILE)] : OWN_FILES);
}
