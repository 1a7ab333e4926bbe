import { inOwnProcesses, project } from '../support/docket';
import { startOwnTeam, startWorker } from '../support/team';
import { beginTrial, eachSeed } from './campaign';

let team;

beforeAll(async () => {
  team = await startOwnTeam();
});

afterAll(() => team.stop());

eachSeed('team', test)(
  "seed %i, %s: after its faults, a team's run is as an unbroken one",
  async (seed, workload) => {
    const workers = [];
    const replaceWorker = async (signal) => {
      await workers.shift().stop(signal);
      workers.push(await newWorker());
    };
    const faults = {
      'restart Postgres': () => team.postgres.restart(),
      'restart Temporal': () => team.restartTemporal(),
      "delete Temporal's data": () => team.restartTemporal({ forget: true }),
      'drain a worker': () => replaceWorker('SIGTERM'),
      'kill the command': ({ child }) => child.kill('SIGKILL'),
      'kill a worker': () => replaceWorker('SIGKILL'),
    };
    const trial = await beginTrial(seed, workload, Object.keys(faults));
    const env = await team.env();
    const newWorker = () => startWorker(inOwnProcesses(project(trial.files, env)), '--queue', 'pool');
    const folder = project(trial.files, env);
    try {
      workers.push(...(await Promise.all([newWorker(), newWorker()])));
      const command = folder.start('run', '--id', 'r', '--queue', 'pool', '--json');
      const hasEnded = () => command.child.exitCode !== null || command.child.signalCode !== null;
      for (const { kind, moment } of trial.faults) {
        await moment(hasEnded);
        await faults[kind](command);
      }
      trial.expectHonest(await command.done);
      await trial.expectRecovery(folder, '--queue', 'pool');
    } finally {
      await Promise.all([...workers.map((worker) => worker.stop('SIGKILL')), trial.close()]);
    }
  },
  600_000,
);
