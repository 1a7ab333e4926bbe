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
  if (process.env.DOCKET_DEBUG) process.stderr.write(scrub(`temporal ${level} ${message} ${meta?.error ?? ''}\n`));
}

/** Temporal's own logs and signal handlers would get in the way of the command's. */
export function installRuntime(log: (entry: LogEntry) => void = debugLog): void {
  if (installed) return;
  installed = true;
  try {
    Runtime.install({
      logger: new DefaultLogger('WARN', log),
      shutdownSignals: [],
      telemetryOptions: {
        logging: { filter: makeTelemetryFilterString({ core: 'WARN', other: 'ERROR' }), forward: {} },
      },
    });
  } catch (error) {
    // A process has one runtime. A program that uses both the library and Temporal may have made it already.
    if (!(error instanceof IllegalStateError)) throw error;
  }
}
