import { runWorker, type WorkerOptions } from '../../../workers/standalone';
import { InputError } from '../../common/errors';
import { planScheduledRun } from '../schedules/run';
import type { Workspace } from '../workspace';
import { checkQueue } from './work';

export async function worker(workspace: Workspace, options: WorkerOptions): Promise<void> {
  if (!workspace.team) {
    throw new InputError(
      'A worker serves a team: set DOCKET_DATABASE_URL and TEMPORAL_ADDRESS. On one machine, commands need none.',
    );
  }
  checkQueue(workspace, options);
  if (options.queue === undefined && options.suites?.length)
    throw new InputError('Suites are served to a pool: add --queue NAME.');
  const { cwd, home, clock } = workspace;
  await runWorker(
    {
      store: await workspace.store(),
      cwd,
      home,
      clock,
      planScheduledRun: (suite, turn) => planScheduledRun(workspace, suite, turn),
    },
    options,
  );
}
