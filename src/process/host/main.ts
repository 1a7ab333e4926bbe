// A program of its own, in which the user's modules run. Its arguments are the files to load before any call.

import { AsyncLocalStorage } from 'node:async_hooks';
import { Socket } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { inspect } from 'node:util';
import { context } from '@opentelemetry/api';
import { linesOf } from '../../common/lines';
import { send, sendWhatIsPrinted } from './channel';
import { CALLERS, errorOf, functionIn, load } from './functions';
import { type FromHost, type HostReply, type HostRequest, REQUESTS_FD, type ToHost } from './messages';
import { onToolReply } from './tools';
import { contextOf, startTracing } from './tracing';

interface Call {
  id: number;
  stop: AbortController;
  start?: { at: number; idle: number };
  reply?: HostReply;
}

/** Until their replies have been sent. */
const calls = new Map<number, Call>();
const answered = new Set<Call>();
/** Follows a call into the timers and promises that it starts. */
const currentCall = new AsyncLocalStorage<Call>();

const now = () => ({ at: performance.now(), idle: performance.eventLoopUtilization().idle });

function sendReplies(...more: FromHost[]): void {
  const replies = [...answered].map(({ reply }) => reply as HostReply);
  for (const { id } of replies) calls.delete(id);
  answered.clear();
  if (replies.length + more.length > 0) send(...replies, ...more);
}

/** The reply waits for the end of this turn, when Node tells of the promises that the call left rejected. */
function answer(call: Call, result: Pick<HostReply, 'output' | 'error'>): void {
  if (!calls.has(call.id) || call.reply?.error) return;
  const end = now();
  const { at, idle } = call.start ?? end;
  call.reply = { id: call.id, ...result, duration_ms: end.at - at, busy: end.idle - idle <= (end.at - at) / 2 };
  if (answered.size === 0) setImmediate(sendReplies);
  answered.add(call);
}

async function run(call: Call, module: HostRequest['module'], fields: object): Promise<void> {
  const { file, as, traceparent } = module;
  const parent = contextOf(traceparent);
  try {
    const called = functionIn(await load(file), module);
    answer(call, {
      output: await context.with(parent, () => CALLERS[as](called, { ...fields }, call.stop.signal, call.id)),
    });
  } catch (thrown) {
    answer(call, { error: errorOf(thrown) });
  }
}

async function begin(call: Call, { id, module, ...fields }: HostRequest): Promise<void> {
  if (module.as !== 'load' && module.as !== 'suite') await load(module.file).catch(() => undefined);
  // A turn of the event loop each, so that one call's time never counts another's computing.
  await nextTurn();
  if (call.reply) return;
  sendReplies({ started: id });
  call.start = now();
  void currentCall.run(call, run, call, module, fields);
}

/** Ends a call with this error, whether or not its function heeds the signal. Gives `false` if it is too late for that. */
function abort(call: Call | undefined, reason: unknown): boolean {
  if (!call || !calls.has(call.id)) return false;
  answer(call, { error: errorOf(reason) });
  currentCall.run(call, () => call.stop.abort(reason));
  return true;
}

/** A throw that nobody catches is the error of the call that it stems from. */
function onStray(thrown: unknown): void {
  if (abort(currentCall.getStore(), thrown)) return;
  send({ printed: `A module threw outside any open call, so no sample has this error: ${inspect(thrown)}\n` });
}

function onExit(status: number): void {
  const call = currentCall.getStore();
  if (call) answer(call, { error: { message: `The module called process.exit(${status}). Throw an error instead.` } });
  sendReplies({ variables: {} });
}

async function serve(files: string[]): Promise<void> {
  let queue: Promise<unknown> = Promise.resolve();
  // A file that no longer loads is the error of each call to it.
  for (const file of files) queue = queue.then(() => load(file)).catch(() => undefined);
  for await (const line of linesOf(new Socket({ fd: REQUESTS_FD, writable: false }), Number.POSITIVE_INFINITY)) {
    const message: ToHost = JSON.parse(line);
    if ('module' in message) {
      const call = { id: message.id, stop: new AbortController() };
      calls.set(call.id, call);
      queue = queue.then(() => begin(call, message));
    } else if ('abort' in message) abort(calls.get(message.abort), new Error(message.reason));
    else if ('tool' in message) onToolReply(message);
    else send({ pong: true });
  }
}

sendWhatIsPrinted();
startTracing();
process.on('uncaughtException', onStray).on('unhandledRejection', onStray).on('exit', onExit);
// The user's code may have left timers or sockets open.
void serve(process.argv.splice(2)).finally(() => process.exit());
