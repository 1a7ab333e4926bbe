import { InputError, messageOf, ServiceError } from '../common/errors';
import { printable } from '../common/printable';
import { scrub, scrubbedJson } from '../common/secrets';
import { print, tell } from './output';
import { STATUS } from './status';

export function printJsonError(status: number, message: string, more: object = {}): Promise<void> | undefined {
  return process.argv.includes('--json')
    ? print(`${printable(scrubbedJson({ error: { status, message, ...more } }))}\n`)
    : undefined;
}

/** Says what went wrong, with no stack trace unless asked for, and gives the exit status. */
export async function reportFailure(error: unknown): Promise<number> {
  const status = error instanceof InputError ? STATUS.badInput : STATUS.fault;
  const foreseen = error instanceof InputError || error instanceof ServiceError;
  const message = scrub(foreseen ? error.message : `Docket failed: ${messageOf(error)}`);
  tell(printable(message));
  if (process.env.DOCKET_DEBUG && error instanceof Error) tell((await import('node:util')).inspect(error));
  else if (!foreseen) tell('Set DOCKET_DEBUG=1 to see where.');
  await printJsonError(status, message, error instanceof InputError ? { problems: error.problems } : {});
  return status;
}
