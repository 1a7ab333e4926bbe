import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { copySuite } from '../../store/copy';
import { sqlitePath } from '../../store/home';
import { findRun, listRuns } from '../../store/runs';
import { openStore } from '../../store/store';
import { readWorkState } from '../../store/work';
import { releasedRun } from '../runs/planning/last-release';
import type { Workspace } from '../workspace';

const RECENT_RUNS = 20;

/** Adds the default branch's release, records and last runs to a branch's own state, which lasts over its commits. */
export async function takeBaseState(workspace: Workspace, folder: string, suite: string): Promise<void> {
  const home = resolve(workspace.cwd, folder);
  if (workspace.databaseUrl || home === workspace.home || !existsSync(sqlitePath(home))) return;
  const [own, base] = [await workspace.store(), await openStore({ home })];
  try {
    const wanted = new Set<string>();
    const released = await releasedRun(base.db, suite);
    for (const run of [...(await listRuns(base.db, { suite, limit: RECENT_RUNS })), ...(released ? [released] : [])]) {
      // A job may have been cancelled there, or have made a run of the same name after it lost its state.
      const clashes = ((await findRun(own.db, run.id)) ?? run).plan_hash !== run.plan_hash;
      if (!clashes && !(await readWorkState(base.db, run)).open) wanted.add(run.id);
    }
    await copySuite(base, own, suite, wanted);
  } finally {
    await base.close();
  }
}
