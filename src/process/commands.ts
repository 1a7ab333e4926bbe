import { resolve } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import which from 'which';
import { awakeTime } from '../common/awake-time';
import { InputError, messageOf } from '../common/errors';
import { isJsonObject, type Json } from '../common/json';
import { scrub } from '../common/secrets';
import { clipText } from '../privacy/clip';
import { LARGEST_RESULT_BYTES, readJson } from './checked-json';
import { ProcessGroup } from './group';
import { LineProcess, type OpenRequest } from './line-process';
import { openPool, type Program } from './pool';

/** A user's own program. It speaks on its standard streams, and says nothing of a request until it answers. */
class CommandProcess extends LineProcess {
  private hasAbandoned = false;

  constructor(run: string[], cwd: string) {
    // Python holds back what it writes to a pipe, and on Windows does not write UTF-8.
    const group = new ProcessGroup(run, { cwd, env: { PYTHONUNBUFFERED: '1', PYTHONUTF8: '1', ...process.env } });
    const [stdin, stdout, stderr] = group.leader.stdio as unknown as [Writable, Readable, Readable];
    super(run[0] ?? '', group, stdin);
    stderr.setEncoding('utf8').on('data', (text: string) => this.keep(text));
    void this.listen(stdout, LARGEST_RESULT_BYTES);
  }

  protected onSent(request: OpenRequest): void {
    request.started = true;
    this.setTimer(request, request.timeout_s * 1000, () => {
      request.timedOut = true;
      const failure = this.noAnswer(request);
      this.abandon();
      request.settle(failure);
    });
  }

  protected abandon(): void {
    // It may be stuck on this request, with every later one behind it.
    this.retired = true;
    this.hasAbandoned = true;
  }

  protected isBlameless(): boolean {
    return this.open.size > 1 || this.hasAbandoned;
  }

  protected read(line: string): void {
    let parsed: Json | undefined;
    let problem = '';
    try {
      parsed = readJson(line, 'The reply');
    } catch (error) {
      problem = messageOf(error);
    }
    if (isJsonObject(parsed) && parsed.id !== undefined) {
      const { id, ...reply } = parsed;
      const request = this.open.get(String(id));
      request?.settle({ reply, duration_ms: awakeTime() - request.sentAt });
    } else if (isJsonObject(parsed) && ('output' in parsed || 'verdict' in parsed)) {
      for (const { settle } of this.open.values()) settle(new Error("A reply must repeat its request's `id`."));
    } else {
      // Such as a reply with NaN in it. Any other line is the program's own logging.
      const id = parsed === undefined ? /^\{(?:.*?[\s,])?"id":\s*(\d+)/.exec(line)?.[1] : undefined;
      if (id) this.open.get(id)?.settle(new Error(problem || `The reply is not JSON: ${clipText(scrub(line), 200)}`));
      else this.keep(`${line}\n`);
    }
  }
}

/** A long-lived program that starts on the first request. Throws `InputError` when it is not there. */
export async function openCommandProgram(run: string[], dir: string): Promise<Program> {
  const [program = ''] = run;
  if (await which(/[\\/]/.test(program) ? resolve(dir, program) : program, { nothrow: true })) {
    return openPool(() => new CommandProcess(run, dir));
  }
  const advice = program.includes(' ') ? ' Give each argument as its own item of `run`.' : '';
  throw new InputError(`The program "${scrub(program)}" was not found, or may not be run.${advice}`);
}
