// Runs one built command after another. Docket's own code starts afresh for each, and its libraries stay loaded.
const { readFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { dirname, join } = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { compileFunction } = require('node:vm');
const telemetry = require('@opentelemetry/api');

const [MAIN, END_OF_OUTPUT] = process.argv.slice(2);
const EVENTS_OF_COMMANDS = ['exit', 'uncaughtException', 'unhandledRejection', 'SIGINT', 'SIGTERM', 'SIGHUP'];

const load = compileFunction(readFileSync(MAIN, 'utf8'), ['module', 'require', '__dirname'], { filename: MAIN });
const threads = new Set();
const activeResources = () =>
  process
    .getActiveResourcesInfo()
    .filter((kind) => kind !== 'Immediate')
    .sort()
    .join();

function enter({ args, cwd, env }) {
  process.chdir(cwd);
  for (const name of Object.keys(process.env)) delete process.env[name];
  // A documented setting: workflows run on this thread, where Temporal is already loaded.
  Object.assign(process.env, { TEMPORAL_DEBUG: '1' }, env);
  process.argv = [process.execPath, join(dirname(MAIN), 'cli.js'), ...args];
  process.exitCode = undefined;
}

/** Gives whether nothing of the command is still at work. */
async function leave(resourcesWhenIdle) {
  await Promise.all([...threads].map((thread) => thread.terminate()));
  for (let waited = 0; waited < 10 && activeResources() !== resourcesWhenIdle; waited++) await sleep(2);
  for (const api of [telemetry.trace, telemetry.context, telemetry.propagation]) api.disable();
  for (const event of EVENTS_OF_COMMANDS) process.removeAllListeners(event);
  return activeResources() === resourcesWhenIdle;
}

process.on('worker', (thread) => threads.add(thread.on('exit', () => threads.delete(thread))));
process.on('disconnect', () => process.exit());
process.on('message', async (command) => {
  const streams = [process.stdout, process.stderr];
  const resourcesWhenIdle = activeResources();
  enter(command);
  const main = {};
  load(main, createRequire(MAIN), dirname(MAIN));
  const status = await new Promise(main.exports.runCommand);
  if (!(await leave(resourcesWhenIdle))) process.exit(status);
  for (const stream of streams) stream.write(END_OF_OUTPUT);
  process.send(status);
});
Object.assign(process.report, { excludeNetwork: true });
