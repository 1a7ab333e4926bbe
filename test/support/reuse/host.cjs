// Runs one built command after another. Docket's own code starts afresh for each, and its libraries stay loaded.
const { dirname, join } = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { loaderOf, replaceEnvironment } = require('./afresh.cjs');
const { forgetContexts } = require('./async-contexts.cjs');
const { clearIntervals } = require('./intervals.cjs');
const { isKept, threadsWithKeptSdk } = require('./sdk-thread.cjs');
const { processesWithHostedRuns } = require('./server-jobs.cjs');

const [MAIN, END_OF_OUTPUT] = process.argv.slice(2);
const EVENTS_OF_COMMANDS = ['exit', 'uncaughtException', 'unhandledRejection', 'SIGINT', 'SIGTERM', 'SIGHUP'];

const load = loaderOf(MAIN);
const threads = new Set();
const activeResources = () =>
  process
    .getActiveResourcesInfo()
    .filter((kind) => kind !== 'Immediate')
    .sort()
    .join();

function track(thread) {
  threads.add(thread);
  return thread.on('exit', () => threads.delete(thread));
}

const STAND_INS = { 'node:worker_threads': threadsWithKeptSdk(track), 'node:child_process': processesWithHostedRuns };

function enter({ args, cwd, env }) {
  process.chdir(cwd);
  // A documented setting: workflows run on this thread, where Temporal is already loaded.
  replaceEnvironment({ TEMPORAL_DEBUG: '1', ...env });
  process.argv = [process.execPath, join(dirname(MAIN), 'cli.js'), ...args];
  process.exitCode = undefined;
}

/** Gives whether nothing of the command is still at work. */
async function leave(resourcesWhenIdle) {
  await Promise.all([...threads].map((thread) => thread.terminate()));
  for (let waited = 0; waited < 10 && activeResources() !== resourcesWhenIdle; waited++) await sleep(2);
  forgetContexts();
  for (const event of EVENTS_OF_COMMANDS) process.removeAllListeners(event);
  const isIdle = activeResources() === resourcesWhenIdle;
  clearIntervals();
  return isIdle;
}

/** Each run leaves a megabyte outside the heap, and from about 64 on, collecting garbage makes a run half again as dear. */
function holdsTooMuch() {
  const { external, arrayBuffers } = process.memoryUsage();
  return external - arrayBuffers > 62 * 2 ** 20;
}

process.on('worker', (thread) => isKept(thread) || track(thread));
process.on('disconnect', () => process.exit());
process.on('message', async (command) => {
  const streams = [process.stdout, process.stderr];
  const resourcesWhenIdle = activeResources();
  enter(command);
  const status = await new Promise(load(STAND_INS).runCommand);
  if (!(await leave(resourcesWhenIdle)) || holdsTooMuch()) process.exit(status);
  for (const stream of streams) stream.write(END_OF_OUTPUT);
  process.send(status);
});
Object.assign(process.report, { excludeNetwork: true });
