import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const IGNORE_FILE = '.gitignore';

/** The pattern for the file of exactly this name, beside the `.gitignore`. */
export const exactly = (name: string) => `/${name.replace(/[\\*?[ ]/g, '\\$&')}`;

/** Adds the patterns that a folder's `.gitignore` lacks. */
export function ignoreInGit(dir: string, patterns: string[]): void {
  const file = join(dir, IGNORE_FILE);
  const text = existsSync(file) ? readFileSync(file, 'utf8') : '';
  const lines = text.split(/\r?\n/);
  const missing = patterns.filter((pattern) => !lines.includes(pattern));
  if (missing.length === 0 || text === '*\n') return;
  appendFileSync(file, `${lines.at(-1) ? '\n' : ''}${missing.join('\n')}\n`);
}
