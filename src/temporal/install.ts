import {
  DefaultLogger,
  IllegalStateError,
  type LogEntry,
  makeTelemetryFilterString,
  Runtime,
} from '@temporalio/worker';
import { scrub } from '../common/secrets';

let installed = false;

function debugLog({ level, message, meta }: LogEntry): void {
  process.stderr.write(scrub(`temporal ${level} ${message} ${meta?.error ?? ''}\n`));
}

/** Temporal's own logs and signal handlers would get in the way of the command's. */
export function installRuntime(log = process.env.DOCKET_DEBUG ? debugLog : undefined): void {
  if (installed) return;
  installed = true;
  // Temporal makes its runtime anew for each run, and never frees one that forwards logs, nor its four open files.
  const logging = log
    ? { filter: makeTelemetryFilterString({ core: 'WARN', other: 'ERROR' }), forward: {} }
    : { filter: 'off', console: {} };
  try {
    Runtime.install({
      logger: new DefaultLogger('WARN', log ?? (() => undefined)),
      shutdownSignals: [],
      telemetryOptions: { logging },
    });
  } catch (error) {
    // A process has one runtime. A program that uses both the library and Temporal may have made it already.
    if (!(error instanceof IllegalStateError)) throw error;
  }
}
