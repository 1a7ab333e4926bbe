import pLimit from 'p-limit';
import { watchForSuspension } from '../common/awake-time';
import type { JsonObject } from '../common/json';
import { type Answer, type LineProcess, NoAnswer, type RequestOptions } from './line-process';

const MOST_LONE_PROCESSES = 4;

/** The user's code, as systems, graders and `prepare` see it. */
export interface Program {
  request(message: JsonObject, options: RequestOptions): Promise<Answer>;
  close(): Promise<void>;
}

/** One process that all requests share, started on the first and again when it has ended, and those for lone requests. */
export function openPool(startProcess: () => LineProcess): Program {
  const running = new Set<LineProcess>();
  const inLoneSlot = pLimit(MOST_LONE_PROCESSES);
  let shared: LineProcess | undefined;
  let closed = false;

  function start(): LineProcess {
    if (closed) throw new Error('The program was stopped.');
    const started = startProcess();
    running.add(started);
    void started.ended.then(() => running.delete(started));
    return started;
  }

  function requestAlone(message: JsonObject, options: RequestOptions): Promise<Answer> {
    options.signal?.throwIfAborted();
    const lone = start();
    lone.retired = true;
    return lone.request(message, options);
  }

  async function request(message: JsonObject, options: RequestOptions): Promise<Answer> {
    if (options.alone) return inLoneSlot(requestAlone, message, options);
    options.signal?.throwIfAborted();
    if (!shared || shared.retired) shared = start();
    return shared.request(message, options).catch((error) => {
      if (error instanceof NoAnswer && error.details.unstarted && error.details.blameless)
        return request(message, options);
      throw error;
    });
  }

  return {
    request,
    async close() {
      closed = true;
      await Promise.all([...running].map((one) => one.stop()));
    },
  };
}

/** For callers without retries: asks again after a failure that another request, or a suspension, may have caused. */
export async function requestWithSecondTry(
  program: Pick<Program, 'request'>,
  message: JsonObject,
  options: RequestOptions,
): Promise<Answer> {
  const wasSuspended = watchForSuspension();
  try {
    return await program.request(message, options);
  } catch (error) {
    const isBlameless = error instanceof NoAnswer && error.details.blameless;
    if (!isBlameless && !wasSuspended()) throw error;
    return program.request(message, { ...options, alone: true });
  }
}
