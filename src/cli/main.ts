import { CommanderError } from 'commander';
import { messageOf } from '../common/errors';
import { printJsonError, reportFailure } from './failure';
import { print, tell } from './output';
import { createProgram } from './program';
import { STATUS } from './status';

async function statusOfProgram(): Promise<number> {
  try {
    await createProgram().parseAsync();
    return Number(process.exitCode ?? STATUS.ok);
  } catch (error) {
    if (!(error instanceof CommanderError)) return reportFailure(error);
    if (error.exitCode === 0) return STATUS.ok;
    await printJsonError(STATUS.badInput, error.message);
    return STATUS.badInput;
  }
}

/** Runs the command of `process.argv`, and calls `exit` once all that it printed has been handed on. */
export function runCommand(exit: (status: number) => void): void {
  let ended = false;
  async function end(status: number): Promise<void> {
    ended = true;
    await Promise.all([print(''), new Promise((resolve) => process.stderr.write('', resolve))]);
    exit(status);
  }

  // Statuses 0 and 1 are decisions. A process that runs out of things to wait for must not end with either.
  process.on('exit', () => {
    if (ended) return;
    tell('Docket ended before it had finished. What was done is stored, and `docket resume` goes on with a run.');
    process.exitCode = STATUS.fault;
  });
  process.on('uncaughtException', (error) => reportFailure(error).then(end));
  process.on('unhandledRejection', (reason) =>
    tell(`A promise was rejected with nobody waiting for it: ${JSON.stringify(messageOf(reason))}`),
  );
  void statusOfProgram().then(end);
}
