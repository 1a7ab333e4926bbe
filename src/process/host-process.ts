import type { Socket } from 'node:net';
import { awakeTime } from '../common/awake-time';
import { messageOf } from '../common/errors';
import { packageFile } from '../common/installation';
import type { JsonObject } from '../common/json';
import { asText, parseJson, toPlain } from '../common/json';
import { valueAt } from '../common/path';
import { noticeVariable } from '../common/secrets';
import { watchBacklog } from './backlog';
import { GRACE_MS, ProcessGroup } from './group';
import type { ToolRequest } from './host/messages';
import { type FromHost, type HostReply, REPLIES_FD, REQUESTS_FD } from './host/messages';
import { HostSpans } from './host-spans';
import { LineProcess, type OpenRequest } from './line-process';
import { Printer } from './printer';
import type { Surroundings } from './settings';

/** Loading has `timeout_s`, and at least this long. */
export const LEAST_LOAD_S = 30;
/** In characters. */
const MOST_HELD = 16_000_000;
const LEFT_OUT =
  'wrote text straight to its output without yielding. That is left out, as it could hold a key that was just set.';

/** A program that speaks the protocol of `host/messages.ts`. */
interface Host {
  name: string;
  run: string[];
  /** It tells of a variable as it is set. Otherwise only when it next yields. */
  watchesVariables?: boolean;
}

const moduleHost = (): Host => ({
  name: "The module's process",
  run: [process.execPath, packageFile('dist', 'module-host.js')],
});

/** One run of a host. It says when it starts on a request, so a request's time counts from then. */
export class HostProcess extends LineProcess {
  private started = 0;
  private readonly printer = new Printer();
  private readonly spans = new HostSpans(() => [...this.open.values()].map(({ traceparent }) => traceparent));
  private readonly held: { text: string; printer: Printer }[] = [];
  private heldLength = 0;
  private isTextLeftOut = false;

  constructor(args: string[], { cwd, env = process.env }: Partial<Surroundings> = {}, host = moduleHost()) {
    const group = new ProcessGroup([...host.run, ...args], {
      cwd,
      env,
      stdio: ['ignore', 'pipe', 'pipe', 'pipe', 'pipe'],
    });
    const pipe = (fd: number) => group.leader.stdio[fd] as Socket;
    super(host.name, group, pipe(REQUESTS_FD));
    watchBacklog(this.open, this.ended);
    void this.listen(pipe(REPLIES_FD), Number.POSITIVE_INFINITY);
    const printers = [this.printer, this.passOn(pipe(1)), this.passOn(pipe(2))];
    void group.ended.then(() => {
      const hasToldAll = host.watchesVariables || !group.leader.signalCode;
      if (hasToldAll) while (this.held.length > 0) this.printHeld();
      for (const printer of printers) printer.end();
      if (this.isTextLeftOut || this.held.length > 0) this.printer.print(`${host.name} ${LEFT_OUT}\n`);
    });
  }

  /** Text that is written straight to a file descriptor waits until the host has told of any new variables. */
  private passOn(stream: Socket): Printer {
    const printer = new Printer();
    stream.setEncoding('utf8').on('data', (text: string) => {
      if (text.includes('JavaScript heap out of memory')) this.endedBecause ??= 'ran out of memory';
      if (this.heldLength > MOST_HELD) {
        this.isTextLeftOut = true;
        return;
      }
      this.held.push({ text, printer });
      this.heldLength += text.length;
      this.write({ ping: true });
    });
    return printer;
  }

  private printHeld(): void {
    const first = this.held.shift();
    if (!first) return;
    this.heldLength -= first.text.length;
    first.printer.print(first.text);
  }

  /** A request waits for as long as those before it move on. Each of these has its own timer. */
  protected onSent(request: OpenRequest): void {
    const before = this.started;
    const limit_s = Math.max(request.timeout_s, before > 0 ? GRACE_MS / 1000 : LEAST_LOAD_S);
    this.setTimer(request, limit_s * 1000, () => {
      if (this.started > before || [...this.open.values()].some(({ started }) => started)) this.onSent(request);
      else this.kill(`started on no call within ${limit_s} s, and was ended`);
    });
  }

  private onStarted(request: OpenRequest | undefined): void {
    this.started++;
    if (!request) return;
    request.started = true;
    this.setTimer(request, request.timeout_s * 1000, () => {
      request.timedOut = true;
      this.abandon(request);
      this.setTimer(request, GRACE_MS, () => this.kill('was held up by code that does not yield, and was ended'));
    });
  }

  private onReply(request: OpenRequest | undefined, { id, duration_ms, busy, ...reply }: HostReply): void {
    if (!request) return;
    // The host's own clock also ran while the machine slept.
    const awake_ms = Math.min(duration_ms, awakeTime() - request.sentAt);
    request.timedOut ||= awake_ms > request.timeout_s * 1000;
    // Whatever kept it busy may go on doing so.
    this.retired ||= request.timedOut && busy;
    request.settle(
      request.timedOut ? this.noAnswer(request, '', busy) : { reply: reply as JsonObject, duration_ms: awake_ms },
    );
  }

  protected abandon({ id, timedOut, timeout_s }: OpenRequest): void {
    this.write({ abort: id, reason: timedOut ? `No answer within ${timeout_s} s.` : 'The run was stopped.' });
  }

  /** A call that has been answered can still have left a timer behind. */
  protected isBlameless({ started }: OpenRequest): boolean {
    return this.started > (started ? 1 : 0);
  }

  private async onToolCall({ tool, of, name, given }: ToolRequest): Promise<void> {
    const request = this.open.get(String(of));
    try {
      if (!request?.runTool || request.timedOut) throw new Error('The turn that was given these tools is over.');
      const { result, is_error } = await request.runTool(name, parseJson(given));
      this.write(
        is_error ? { tool, error: asText(valueAt(result, 'error') ?? null) } : { tool, result: toPlain(result) },
      );
    } catch (error) {
      this.write({ tool, error: messageOf(error) });
    }
  }

  protected read(line: string): void {
    const message: FromHost = JSON.parse(line);
    if ('id' in message) this.onReply(this.open.get(String(message.id)), message);
    else if ('started' in message) this.onStarted(this.open.get(String(message.started)));
    else if ('tool' in message) void this.onToolCall(message);
    else if ('printed' in message) this.printer.print(message.printed);
    else if ('trace_id' in message) this.spans.take(message);
    else if ('pong' in message) this.printHeld();
    else for (const [name, value] of Object.entries(message.variables)) noticeVariable(name, value, true);
  }
}
