import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { resolve } from 'node:path';
import pLimit from 'p-limit';
import which from 'which';
import { InputError, messageOf } from '../common/errors';
import { isJsonObject, type Json, type JsonObject, stringifyJson } from '../common/json';
import { LineTooLong, linesOf } from '../common/lines';
import { scrub } from '../common/secrets';
import { clipStart, clipText } from '../privacy/clip';
import { LARGEST_RESULT_BYTES, readJson, TOO_LARGE } from './checked-json';
import { withKeys } from './key-arguments';
import { onAbort, waitFor } from './waiting';

const OUTPUT_KEPT = 1500;
const GRACE_MS = 1000;
const MOST_LONE_PROCESSES = 4;

export interface LineProcess {
  /**
   * Writes the message as a line, with an `id` of its own, and gives the reply that repeats this `id`, without it.
   * `alone` uses a fresh process. Rejects when the signal aborts, the reply is unreadable or the process dies.
   */
  request(message: JsonObject, signal: AbortSignal, options?: { alone?: boolean }): Promise<JsonObject>;
  close(): Promise<void>;
}

export class ProcessEnded extends Error {
  /** `shared`: other requests were waiting too, so this one may not be the cause, and is worth sending `alone`. */
  constructor(
    message: string,
    readonly shared: boolean,
  ) {
    super(message);
  }
}

interface Waiting {
  resolve(reply: JsonObject): void;
  reject(error: unknown): void;
}

/** One run of the program. */
class Child {
  /** It takes no more requests, and stops when the last one has settled. */
  retired = false;
  readonly ended: Promise<void>;
  private readonly process: ChildProcessWithoutNullStreams;
  private readonly waiting = new Map<string, Waiting>();
  private sent = 0;
  private printed = '';

  constructor([program = '', ...args]: string[], dir: string) {
    // Python holds back what it writes to a pipe, and on Windows does not write UTF-8.
    const env = { PYTHONUNBUFFERED: '1', PYTHONUTF8: '1', ...process.env };
    const child = spawn(program, args, { cwd: dir, env, windowsHide: true });
    this.process = child;
    // A write to a process that has died; its exit tells why.
    child.stdin.on('error', () => undefined);
    child.stderr.setEncoding('utf8').on('data', (text: string) => this.keep(text));
    void this.listen(program);
    this.ended = new Promise<string>((resolve) => {
      const exited = (code: number | null, signal: string | null) =>
        resolve(`${program} ${signal ? `was ended by ${signal}` : `exited with status ${code}`} before it answered`);
      child.on('error', (error) => resolve(`${program} could not be started: ${error.message}`));
      child.on('close', (code, signal) => setImmediate(exited, code, signal));
      // Its own children can hold the pipes open, and then there is no `close`.
      child.on('exit', (code, signal) => setTimeout(exited, GRACE_MS, code, signal).unref());
    }).then((why) => this.end(why));
  }

  async request(message: JsonObject, signal: AbortSignal): Promise<JsonObject> {
    const id = ++this.sent;
    const forget = onAbort(signal, () => {
      // It may be stuck on this request, with every later one behind it.
      this.retired = true;
      this.waiting.get(String(id))?.reject(signal.reason);
    });
    try {
      return await new Promise((resolve, reject) => {
        this.waiting.set(String(id), { resolve, reject });
        this.process.stdin.write(`${stringifyJson({ ...message, id })}\n`);
      });
    } finally {
      forget();
      this.waiting.delete(String(id));
      if (this.retired && this.waiting.size === 0) void this.stop();
    }
  }

  /** Closes its input, and ends it by force if that is not enough. */
  async stop(): Promise<void> {
    this.retired = true;
    this.process.stdin.end();
    for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
      await waitFor(this.ended, [AbortSignal.timeout(GRACE_MS)]);
      this.process.kill(signal);
    }
    await this.ended;
  }

  private async listen(program: string): Promise<void> {
    try {
      for await (const line of linesOf(this.process.stdout, LARGEST_RESULT_BYTES)) this.read(line);
    } catch (error) {
      // Any other error is the pipe closing, and the program's exit tells why.
      if (error instanceof LineTooLong) this.end(`${program} wrote a line that ${TOO_LARGE}`);
    }
  }

  private keep(text: string): void {
    this.printed = clipStart(scrub(this.printed + text), OUTPUT_KEPT);
  }

  private read(line: string): void {
    let reply: Json | undefined;
    let problem = `The reply is not JSON: ${clipText(scrub(line), 200)}`;
    try {
      reply = readJson(line, 'The reply');
    } catch (error) {
      problem = messageOf(error);
    }
    if (isJsonObject(reply) && reply.id !== undefined) {
      const { id, ...rest } = reply;
      this.waiting.get(String(id))?.resolve(rest);
    } else if (isJsonObject(reply) && ('output' in reply || 'verdict' in reply)) {
      for (const { reject } of this.waiting.values()) reject(new Error("A reply must repeat its request's `id`."));
    } else {
      // Such as a reply with NaN in it. Any other line is the program's own logging.
      const id = reply === undefined ? /^\{(?:.*?[\s,])?"id":\s*(\d+)/.exec(line)?.[1] : undefined;
      if (id) this.waiting.get(id)?.reject(new Error(problem));
      else this.keep(`${line}\n`);
    }
  }

  private end(why: string): void {
    this.retired = true;
    this.process.kill('SIGKILL');
    this.process.stdout.destroy();
    this.process.stderr.destroy();
    const printed = this.printed.trim();
    const error = new ProcessEnded(`${why}.${printed && ` It printed:\n${printed}`}`, this.waiting.size > 1);
    for (const { reject } of this.waiting.values()) reject(error);
  }
}

/** A long-lived program that answers JSON Lines in any order. It starts on the first request, and again if it dies. */
export function openLineProcess(run: string[], dir: string): LineProcess {
  const children = new Set<Child>();
  const inLoneSlot = pLimit(MOST_LONE_PROCESSES);
  let shared: Child | undefined;
  let closed = false;

  function start(signal: AbortSignal): Child {
    signal.throwIfAborted();
    if (closed) throw new Error(`${run[0]} was stopped.`);
    const child = new Child(withKeys(run), dir);
    children.add(child);
    void child.ended.then(() => children.delete(child));
    return child;
  }

  const requestAlone = (message: JsonObject, signal: AbortSignal) =>
    inLoneSlot(() => {
      const child = start(signal);
      child.retired = true;
      return child.request(message, signal);
    });

  return {
    async request(message, signal, { alone = false } = {}) {
      signal.throwIfAborted();
      if (alone) return requestAlone(message, signal);
      if (!shared || shared.retired) shared = start(signal);
      return shared.request(message, signal);
    },
    async close() {
      closed = true;
      await Promise.all([...children].map((child) => child.stop()));
    },
  };
}

export async function requireProgram([program = '']: string[], dir: string): Promise<void> {
  if (await which(/[\\/]/.test(program) ? resolve(dir, program) : program, { nothrow: true })) return;
  const advice = program.includes(' ') ? ' Give each argument as its own item of `run`.' : '';
  throw new InputError(`The program "${program}" was not found, or may not be run.${advice}`);
}
