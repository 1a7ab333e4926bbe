import { createJiti } from 'jiti';
import { atLeast, echoSuite, secondsOf, timed } from './support.mjs';

// The tests' helpers start the servers, and tidy up through jest's hook.
const tidying = [];
globalThis.afterAll = (tidy) => tidying.push(tidy);
const jiti = createJiti(import.meta.url);
const { folderWith } = await jiti.import('../test/support/folders.ts');
Object.assign(process.env, { SHARED_TEST_FOLDER: folderWith(), DOCKET_TEST_OWN_PROCESSES: '1' });
const { project } = await jiti.import('../test/support/docket.ts');
const { startOwnTeam, startWorker } = await jiti.import('../test/support/team.ts');

const SAMPLES = 800;
const CONTROL_CALLS = 400;
const BUSY_SYSTEM = `import { pbkdf2Sync } from 'node:crypto';
export default (input) => (pbkdf2Sync(input, 'salt', 150_000, 32, 'sha256'), input);
`;

async function secondsWith(team, count) {
  // Each system has a process, so with two of them one worker would already use both cores.
  const systems = { new: { type: 'module', file: 'system.mjs' } };
  const files = {
    ...echoSuite('', SAMPLES, { concurrency: 16, systems, baseline: undefined }),
    'system.mjs': BUSY_SYSTEM,
  };
  const env = await team.env();
  const start = () => startWorker(project(files, env), '--queue', 'pool');
  const workers = await Promise.all(Array.from({ length: count }, start));
  const began = performance.now();
  const { status, stderr } = await project(files, env).docket('run', '--queue', 'pool');
  const seconds = (performance.now() - began) / 1000;
  await Promise.all(workers.map((worker) => worker.stop()));
  if (status !== 0) throw new Error(stderr);
  return seconds;
}

/** Two virtual cores can be halves of one real core, and then no pool can reach the target. */
async function machineGain() {
  const work = BUSY_SYSTEM.replace('export default', 'const system =');
  const spin = (calls) =>
    timed(process.execPath, ['--input-type=module', '-e', `${work} for (let n = 0; n < ${calls}; n++) system('q');`]);
  const one = await spin(CONTROL_CALLS);
  const two = await Promise.all([spin(CONTROL_CALLS / 2), spin(CONTROL_CALLS / 2)]);
  return one.seconds / Math.max(...two.map(({ seconds }) => seconds));
}

export async function measure() {
  const gain = await machineGain();
  const team = await startOwnTeam();
  try {
    const [one, two] = [await secondsWith(team, 1), await secondsWith(team, 2)];
    const work = `${SAMPLES} samples of a system bound by its own CPU work: two workers' rate over one's`;
    const detail = `${secondsOf(two)} and ${secondsOf(one)}; plain processes gain ${gain.toFixed(2)}`;
    return [atLeast(work, one / two, 1.6, detail)];
  } finally {
    await team.stop();
    for (const tidy of tidying) await tidy();
  }
}
