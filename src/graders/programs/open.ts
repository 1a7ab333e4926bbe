import { resolve } from 'node:path';
import pLimit from 'p-limit';
import { InputError, messageOf } from '../../common/errors';
import { type JsonObject, toPlain } from '../../common/json';
import { loadUserFunction } from '../../common/user-module';
import { withinTime } from '../../privacy/time-limit';
import { withDeadline } from '../../systems/waiting';
import type { ConfigOf } from '../schema';
import type { GradeSettings } from '../types';
import type { Helper } from '../verdict-draft';
import { argumentsOf, draftOf } from './protocol';

interface Program {
  call(sample: ReturnType<typeof argumentsOf>, signal: AbortSignal): unknown;
  close(): Promise<void>;
}

async function openModule({ file }: ConfigOf<'module'>, { dir, timeout_s }: GradeSettings): Promise<Program> {
  const grade = await loadUserFunction(resolve(dir, file)).catch((error) => {
    throw new InputError({ file, message: `This grader does not load: ${messageOf(error)}` });
  });
  return {
    // A timer cannot stop a loop that never yields.
    call: (sample, signal) =>
      withinTime(timeout_s * 1000, 'it', () => grade({ ...(toPlain(sample) as object), signal })),
    close: async () => undefined,
  };
}

async function openCommand({ run }: ConfigOf<'command'>, settings: GradeSettings): Promise<Program> {
  const { openLineProcess, ProcessEnded, requireProgram } = await import('../../systems/line-process');
  await requireProgram(run, settings.dir);
  const child = openLineProcess(run, settings.dir);
  return {
    call(sample, signal) {
      const message = sample as unknown as JsonObject;
      return child.request(message, signal).catch((error) => {
        // One sample that kills the process must not take the others with it.
        if (error instanceof ProcessEnded && error.shared) return child.request(message, signal, { alone: true });
        throw error;
      });
    },
    close: child.close,
  };
}

export async function openProgram(
  config: ConfigOf<'module' | 'command'>,
  settings: GradeSettings,
): Promise<{ helper: Helper; close(): Promise<void> }> {
  const program = await (config.type === 'module' ? openModule(config, settings) : openCommand(config, settings));
  const limit = pLimit(settings.concurrency);
  const late = () => new Error(`it gave no answer within ${settings.timeout_s} s`);
  return {
    async helper(delegation, subject) {
      const result = await limit(() => {
        subject.signal.throwIfAborted();
        const deadline = { ms: settings.timeout_s * 1000, late, signal: subject.signal };
        return withDeadline(deadline, async ({ signal }) => program.call(argumentsOf(delegation, subject), signal));
      });
      return draftOf(result, config.threshold);
    },
    close: program.close,
  };
}
