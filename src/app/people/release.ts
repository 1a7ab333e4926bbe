import { InputError } from '../../common/errors';
import { readSealStatus } from '../../decisions/seal-status';
import { type Person, type RecordOf, type Release, recordsOf } from '../../model/records';
import { createMask } from '../../privacy/mask';
import { readPerson } from '../../review/fields';
import { insertRecords, readRecords } from '../../store/records';
import type { Results } from '../../store/results';
import type { StoredRun } from '../../store/runs';
import { entryFor } from '../../store/work';
import { NotReleasedError } from '../errors';
import { releasedRun } from '../runs/planning/last-release';
import { currentResults } from '../runs/results';
import type { Workspace } from '../workspace';
import { type AnswerOptions, awaitDecision, checkSampled } from './answers';

/** With `wait: false` the run is not decided again, and a decision that is out of date is refused. */
export interface ReleaseOptions extends Omit<AnswerOptions, 'by'> {
  by?: Person | null;
}

export interface Released {
  run: StoredRun;
  record: RecordOf<'release'>;
  /** The run whose place as the baseline it takes. */
  replaces: string | null;
}

/** What passes now, and failed in the run's baseline or in the release before. */
async function fixedBy(workspace: Workspace, results: Results, previous: StoredRun | undefined): Promise<string[]> {
  const failedBefore = new Map<string, string>();
  for await (const { id, content, candidate } of previous ? (await currentResults(workspace, previous)).cases() : []) {
    if (candidate.outcome === 'fail') failedBefore.set(id, content);
  }
  const fixed: string[] = [];
  for await (const { id, content, flip, candidate } of results.cases()) {
    if (flip === 'fixed' || (candidate.outcome === 'pass' && failedBefore.get(id) === content)) fixed.push(id);
  }
  return fixed;
}

/** Decides again as of now and, if the whole set passes, makes the run's candidate the suite's `released` baseline. */
export async function release(workspace: Workspace, id: string, options: ReleaseOptions = {}): Promise<Released> {
  const by = options.by ? readPerson(options.by) : null;
  const { store, run } = await workspace.run(id);
  const { dataset, suite } = run.plan;
  if (run.plan.noise_of) throw new InputError(`Run ${run.id} only measures noise, and cannot be released.`);
  if (dataset.cases < dataset.total_cases) {
    throw new InputError(
      `Run ${run.id} covers ${dataset.cases} of the suite's ${dataset.total_cases} cases (tier ${dataset.tier}). ` +
        'Only a run of the whole set can be released.',
    );
  }

  for (;;) {
    await checkSampled(store.db, run);
    await awaitDecision(workspace, run, options);
    const results = await currentResults(workspace, run);
    const { head, stale } = results.sealStatus;
    const { decision, reasons } = results.evaluation;
    if (decision !== 'pass')
      throw new NotReleasedError(
        run.id,
        decision,
        reasons.map(({ message }) => createMask(suite.patterns)(message)),
      );
    if (stale !== null && options.wait === false) throw new InputError(`Run ${run.id} must be decided again. ${stale}`);
    if (stale !== null) continue;

    const previous = await releasedRun(store.db, suite.name);
    const fixed = await fixedBy(workspace, results, previous);
    // Under the lock that answers take, so that no rejection or withdrawal slips in between the check and the release.
    const record = await store.exclusive(async (tx) => {
      const now = workspace.clock();
      const sealStatus = await readSealStatus(tx, run, now);
      if (sealStatus.stale !== null || sealStatus.head.hash !== head.hash) return undefined;
      if ((await releasedRun(tx, suite.name))?.id === run.id)
        return (await readRecords(tx, { run }, ['release'])).at(-1);
      const entry: Release = { kind: 'release', ...entryFor(run, now), by, decision: head.hash, fixed };
      return recordsOf(await insertRecords(tx, run.number, [entry]), 'release')[0];
    });
    if (record) return { run, record, replaces: previous && previous.id !== run.id ? previous.id : null };
  }
}
