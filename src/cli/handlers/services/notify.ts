import { type NotifyOptions, notify, type Told } from '../../../app/notify/notify';
import { columns } from '../../../report/terminal';
import type { Handler } from '../../action';
import { STATUS } from '../../status';

function stateWords({ state, error }: Told): string {
  if (state === 'owed') return `not delivered: ${error ?? 'no attempt has ended yet.'}`;
  return state === 'told' ? 'up to date' : 'left to a newer run';
}

export const notifyCommand: Handler<NotifyOptions, [string]> = async ({ workspace, args: [id], flags, answer }) => {
  const { run, targets } = await notify(workspace, id, flags);
  await answer({ run, targets }, () =>
    targets.length === 0
      ? [`Run ${run} has nobody to tell.`]
      : columns(targets.map((one) => [one.target, stateWords(one)])),
  );
  return targets.some(({ state }) => state === 'owed') ? STATUS.fault : STATUS.ok;
};
