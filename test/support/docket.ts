import { spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeFoldersGo, folderWith } from './folders';
import { startInHost } from './reuse/client.cjs';
import { LESS_OPTIMISING, ROOMY } from './reuse/v8-flags.cjs';

export const ROOT = join(__dirname, '../..');
export const CLI = join(ROOT, 'dist/cli.js');

const NODE = [process.execPath, ...LESS_OPTIMISING];
const COMMAND = [...NODE, ...ROOMY, CLI];

export const SHARED_TEMPORAL = { TEMPORAL_ADDRESS: process.env.SHARED_TEMPORAL_ADDRESS };

/** Tests of the local server itself, or of what it must outlast. The others share one. */
const OWN_TEMPORAL = /\/test\/(faults|schedules|team|people\/races|run\/(durability|settings)|released\/record)/;

/** With a database as well, an address would make it a team's run. */
function temporalFor(env) {
  const shares = !OWN_TEMPORAL.test(globalThis.expect?.getState().testPath) && !env.DOCKET_DATABASE_URL;
  return shares ? SHARED_TEMPORAL : {};
}

const whole = (env) => ({ ...process.env, ...temporalFor(env), ...env });

const withJson = (args, ended) => ({
  ...ended,
  json: args.includes('--json') && ended.signal === null ? JSON.parse(ended.stdout) : undefined,
});

/** Node and the libraries read these only as a process starts. */
const READ_AT_START = /^(NODE_\w+|TZ|LANG|LC_\w+|(NO|FORCE)_COLOR)$/;

/** The statuses of a pass, a block, a wait for review and an inconclusive run. */
const DECIDED = [0, 1, 3, 4];

const HOSTS = join(process.env.SHARED_TEST_FOLDER, 'hosts');
const STOP_MS = 2000;

const [running, hosted] = [new Set(), new Set()];

/** A host whose command stops when asked can be used again. */
beforeFoldersGo(async () => {
  const ended = [...hosted].map(({ child, done }) => {
    child.kill('SIGTERM');
    return done;
  });
  await Promise.race([Promise.allSettled(ended), sleep(STOP_MS, undefined, { ref: false })]);
  for (const child of [...running, ...[...hosted].map(({ child }) => child)]) child.kill('SIGKILL');
});

function launchInHost(args, cwd, env) {
  const command = startInHost(HOSTS, { args: args.map(String), cwd, env: whole(env) });
  hosted.add(command);
  return { ...command, done: command.done.finally(() => hosted.delete(command)).then((end) => withJson(args, end)) };
}

/**
 * A folder with these files in which the built command can be run. Its Temporal server ends with the folder.
 *
 *   const { docket } = project({ 'docket.yaml': { … }, 'cases.jsonl': [{ … }] });
 *   const { status, stdout, stderr, json } = await docket('run', '--json');
 */
export function project(files = {}, env = {}) {
  return projectIn(folderWith(files), env);
}

/** Starts a program. `done` resolves when it ends, and `seen` holds what it has printed so far. */
export function launch([program, ...args], cwd, env) {
  const child = spawn(program, args, { cwd, env: whole(env) });
  running.add(child);
  const seen = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      seen[stream] += text;
    });
  }
  const done = new Promise((resolve, reject) => {
    child.on('error', reject);
    child.on('close', (status, signal) => {
      running.delete(child);
      resolve(withJson(args, { status, signal, ...seen }));
    });
  });
  return { child, seen, done };
}

/** `through` is a program, with its arguments, that starts the command. */
export function projectIn(dir, env = {}, through = []) {
  // A test that limits the heap means it.
  const command = env.NODE_OPTIONS ? [...NODE, CLI] : COMMAND;
  const start = (...args) => launch([...through, ...command, ...args], dir, env);
  /** Like `start`, in a kept process, for a command whose own start and end are not what is tested. */
  function keep(...args) {
    const needsOwnProcess =
      process.env.DOCKET_TEST_OWN_PROCESSES ||
      through.length > 0 ||
      Object.keys(env).some((name) => READ_AT_START.test(name));
    return needsOwnProcess ? start(...args) : launchInHost(args, dir, env);
  }
  const docket = (...args) => keep(...args).done;
  /** For a step that only prepares or inspects: gives its JSON, and throws if it is refused or breaks. */
  async function step(...args) {
    const { status, json, stderr } = await docket(...args, '--json');
    if (!DECIDED.includes(status) || json.error) throw new Error(`docket ${args.join(' ')}: ${status}\n${stderr}`);
    return json;
  }
  return { dir, env, start, keep, docket, step };
}

/** For a test of the processes of its workers, or of its server's runs. */
export const inOwnProcesses = (folder) => ({ ...folder, keep: folder.start });

/** Puts `docket` into a folder's `node_modules/.bin`, for shell scripts. */
export function installCommand(dir) {
  const exec = (words) => `exec '${words.join("' '")}' "$@"`;
  const relay = [process.execPath, join(__dirname, 'reuse/relay.cjs'), HOSTS];
  const script = `#!/bin/sh\n[ -n "$DOCKET_TEST_OWN_PROCESSES" ] && ${exec(COMMAND)}\n${exec(relay)}\n`;
  mkdirSync(join(dir, 'node_modules/.bin'), { recursive: true });
  writeFileSync(join(dir, 'node_modules/.bin/docket'), script, { mode: 0o755 });
}

/** Waits until `check` gives something truthy, and gives that. */
export async function until(check, timeoutMs = 60_000) {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(20)) {
    const result = await check();
    if (result) return result;
  }
  throw new Error(`Still not so after ${timeoutMs} ms: ${check}`);
}

/** `until` for a check that asks a server: asked without pause, it would cost more than what is waited for. */
export const untilAnswered = (ask) => until(async () => (await ask()) || sleep(200));

/** `count` cases whose reference is their input, for a system that echoes. */
export const echoCases = (count, more = () => ({})) =>
  Array.from({ length: count }, (_, index) => ({
    id: `c${index}`,
    input: `q${index}`,
    reference: `q${index}`,
    ...more(index),
  }));

/** A suite that grades `equals`, with `old` and `new` as two models of a loopback provider. */
export const providerSuite = (provider, more = {}) => ({
  name: 'echo',
  cases: 'cases.jsonl',
  systems: {
    old: { type: 'openai', model: 'old', base_url: provider.url, price: { input: 1000, output: 2000 } },
    new: { type: 'openai', model: 'new', base_url: provider.url, price: { input: 1000, output: 2000 } },
  },
  baseline: 'old',
  candidate: 'new',
  graders: { same: { type: 'equals' } },
  ...more,
});
