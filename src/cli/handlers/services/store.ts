import { copyToTeam, prune } from '../../../app/setup/store';
import { plural, someOf } from '../../../common/words';
import type { Handler } from '../../action';

const MOST_NAMED = 10;

const named = (runs: string[]) => plural(runs.length, 'run') + (runs.length > 0 ? `: ${someOf(runs, MOST_NAMED)}` : '');

export const copyCommand: Handler<{ suite?: string }> = async ({ workspace, flags, answer }) => {
  const result = await copyToTeam(workspace, flags);
  const { copied, already_there } = result;
  await answer(result, () => [
    `Copied ${named(copied)}.`,
    ...(already_there.length > 0 ? [`Already there: ${named(already_there)}.`] : []),
  ]);
};

export const pruneCommand: Handler<{ olderThan: number; suite?: string; dryRun?: boolean }> = async (call) => {
  const { workspace, flags, answer } = call;
  const result = await prune(workspace, { ...flags, olderThanDays: flags.olderThan });
  await answer(result, () => [
    `${result.dry_run ? 'Would delete' : 'Deleted'} ${named(result.pruned)}.`,
    ...result.kept.map(({ run, why }) => `  kept ${run}: ${why}`),
  ]);
};
