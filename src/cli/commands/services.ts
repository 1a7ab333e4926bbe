import type { Command } from 'commander';
import { handledBy } from '../action';
import { port, positiveNumber } from '../arguments';

export function addServiceCommands(program: Command): void {
  const worker = program
    .command('worker')
    .description("run a team's workflows and gates and, with --queue, sample and grade")
    .argument('[suites...]', 'the suites to serve (default: each docket.yaml in and below this folder)')
    .option('--queue <name>', 'the pool to sample and grade for')
    .option('--revision <name>', "the revision of the code here (default: git's commit and uncommitted changes)")
    .option('--health-port <port>', 'serve /healthz, /readyz and /metrics', port)
    .option('--health-host <host>', 'where they listen', '127.0.0.1')
    .option('--drain <seconds>', 'how long calls in flight may take to finish on SIGTERM', positiveNumber, 25);
  handledBy(worker, async () => (await import('../handlers/services/worker')).workerCommand);

  const store = program.command('store').description("copy this folder's runs to a team's store, or prune old ones");
  const copy = store
    .command('copy')
    .description('copy the runs of the state folder into the store at DOCKET_DATABASE_URL')
    .option('--suite <name>', 'only the runs of this suite');
  handledBy(copy, async () => (await import('../handlers/services/store')).copyCommand);
  const prune = store
    .command('prune')
    .description('delete old runs, except those that a release, waiver, baseline or reviewer needs')
    .requiredOption('--older-than <days>', 'the age from which a run may go', positiveNumber)
    .option('--suite <name>', 'only the runs of this suite')
    .option('--dry-run', 'list them, and delete nothing');
  handledBy(prune, async () => (await import('../handlers/services/store')).pruneCommand);

  const stop = program.command('stop').description('end the local Temporal server; no run is lost');
  handledBy(stop, async () => (await import('../handlers/services/stop')).stopCommand);
}
