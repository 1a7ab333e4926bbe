import { basename, dirname, join } from 'node:path';
import { version } from '../../package.json';

export const VERSION: string = version;

/** Whether the process is Docket's own, and not a program that uses the library. */
export const IS_COMMAND = basename(__filename) === 'cli.js';

/** A file of the installed package, wherever this code was bundled to. */
export function packageFile(...path: string[]): string {
  return join(dirname(require.resolve('docket-evals/package.json')), ...path);
}
