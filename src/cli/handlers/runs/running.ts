import type { RegradeOptions } from '../../../app/runs/regrade';
import type { ResumeOptions } from '../../../app/runs/resume';
import type { RunOptions } from '../../../app/runs/run';
import { stated } from '../../../review/fields';
import type { Handler } from '../../action';
import { following, type WorkFlags } from '../../following';

export const runCommand: Handler<RunOptions & WorkFlags, [string?]> = async ({ workspace, args: [suite], flags }) => {
  const { runSuite } = await import('../../../app/runs/run');
  return following(workspace, flags, (work) => runSuite(workspace, { ...flags, ...work, suite }));
};

export const resumeCommand: Handler<ResumeOptions & WorkFlags, [string]> = async ({
  workspace,
  args: [run],
  flags,
}) => {
  const { resume } = await import('../../../app/runs/resume');
  return following(workspace, flags, (work) => resume(workspace, run, { ...flags, ...work }));
};

export const regradeCommand: Handler<RegradeOptions & WorkFlags, [string]> = async ({
  workspace,
  args: [run],
  flags,
}) => {
  const { regrade } = await import('../../../app/runs/regrade');
  return following(workspace, flags, (work) => regrade(workspace, run, { ...flags, ...work }));
};

export const cancelCommand: Handler<{ as?: string }, [string]> = async ({ workspace, args: [id], flags, answer }) => {
  const { cancel } = await import('../../../app/runs/cancel');
  const run = await cancel(workspace, id, flags.as ? stated(flags.as) : null);
  await answer({ run: run.id, cancelled: true }, () => [`Run ${run.id} is cancelled. Its samples stay in the store.`]);
};
