import { spawn } from 'node:child_process';
import { packageFile } from '../../common/installation';
import { isOwed, targetStates } from '../../integrations/notify/owed';
import type { StoredRun } from '../../store/runs';
import type { Workspace } from '../workspace';

/** Without a team's workers, leaves webhooks to a process of their own, so that no receiver holds up the command. */
export async function notifyBehind(workspace: Workspace, run: StoredRun): Promise<void> {
  const states = await targetStates((await workspace.store()).db, run, workspace.clock());
  const owed = states.filter(isOwed).flatMap(({ webhook }) => webhook ?? []);
  const unset = owed.map(({ url_env, secret_env }) => [url_env, secret_env].find((name) => name && !process.env[name]));
  for (const name of unset) if (name) workspace.say(`A webhook is not sent, since ${name} is not set.`);
  if (unset.every(Boolean)) return;
  spawn(process.execPath, [packageFile('dist', 'cli.js'), 'notify', run.id, '--keep-trying'], {
    cwd: packageFile(),
    env: { ...process.env, DOCKET_HOME: workspace.home, DOCKET_DATABASE_URL: workspace.databaseUrl },
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
  })
    .on('error', (error) => workspace.say(`Webhooks are not sent: ${error.message}`))
    .unref();
}
