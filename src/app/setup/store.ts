import { existsSync } from 'node:fs';
import { InputError } from '../../common/errors';
import { mergeQueue, readQueue } from '../../datasets/intake/queue';
import { type CopyResult, copySuite, suiteNames } from '../../store/copy';
import { sqlitePath } from '../../store/home';
import { intakeSuites } from '../../store/intake';
import { deleteRun, deleteUnusedFileTexts, oldRuns } from '../../store/prune';
import { openStore } from '../../store/store';
import type { Workspace } from '../workspace';

const DAY_MS = 86_400_000;

/** Copies the state folder's runs and new cases into the team's store. They verify there as they did here. */
export async function copyToTeam(workspace: Workspace, { suite }: { suite?: string } = {}): Promise<CopyResult> {
  const { home, databaseUrl } = workspace;
  if (!databaseUrl) throw new InputError("Set DOCKET_DATABASE_URL to the team's store.");
  if (!existsSync(sqlitePath(home))) throw new InputError(`There is no local store in ${home}.`);
  const local = await openStore({ home });
  try {
    const names = [...new Set([...(await suiteNames(local.db)), ...(await intakeSuites(local.db))])].filter(
      (name) => suite === undefined || name === suite,
    );
    if (names.length === 0)
      throw new InputError(`The local store holds no runs${suite === undefined ? '' : ` of ${suite}`}.`);
    const all: CopyResult = { copied: [], already_there: [] };
    for (const name of names) {
      const { copied, already_there } = await copySuite(local, await workspace.store(), name);
      await mergeQueue(await workspace.store(), name, await readQueue(local.db, name));
      all.copied.push(...copied);
      all.already_there.push(...already_there);
    }
    return all;
  } finally {
    await local.close();
  }
}

export interface PruneOptions {
  olderThanDays: number;
  suite?: string;
  dryRun?: boolean;
}

export async function prune(workspace: Workspace, { olderThanDays, suite, dryRun = false }: PruneOptions) {
  const store = await workspace.existingStore();
  const before = new Date(workspace.clock().getTime() - olderThanDays * DAY_MS);
  // In one transaction, so that no run comes to be needed between the choice and the deletion.
  const choices =
    (await store?.exclusive(async (tx) => {
      const old = await oldRuns(tx, before, suite);
      for (const { run, needed } of old) if (!needed && !dryRun) await deleteRun(tx, run);
      if (!dryRun) await deleteUnusedFileTexts(tx);
      return old;
    })) ?? [];
  return {
    dry_run: dryRun,
    pruned: choices.filter(({ needed }) => !needed).map(({ run }) => run.id),
    kept: choices.flatMap(({ run, needed }) => (needed ? [{ run: run.id, why: needed }] : [])),
  };
}
