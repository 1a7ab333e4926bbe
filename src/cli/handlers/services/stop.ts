import { stopLocalServer } from '../../../temporal/local/hold';
import type { Handler } from '../../action';

export const stopCommand: Handler<unknown> = async ({ workspace, answer }) => {
  const stopped = await stopLocalServer(workspace.home);
  await answer({ stopped }, () => [
    stopped ? 'The local Temporal server has stopped.' : 'No local Temporal server is running.',
  ]);
};
