import { dirname, join } from 'node:path';
import { version } from '../../package.json';

export const VERSION: string = version;

/** A file of the installed package, wherever this code was bundled to. */
export function packageFile(...path: string[]): string {
  return join(dirname(require.resolve('docket-evals/package.json')), ...path);
}
