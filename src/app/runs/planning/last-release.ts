import { hashContent } from '../../../cases/version';
import { reveal } from '../../../common/revealed-secrets';
import type { LoadedCase } from '../../../model/case';
import { allCases } from '../../../store/cases';
import { readRecords } from '../../../store/records';
import { getRun, type StoredRun } from '../../../store/runs';
import type { Db } from '../../../store/store';
import type { Plan } from '../../../suite/plan';
import type { Workspace } from '../../workspace';
import { currentResults } from '../results';

export async function lastRelease(db: Db, suite: string): Promise<{ run: StoredRun; at: string } | undefined> {
  // By time, since a release that was copied from another store joins the records late.
  const last = (await readRecords(db, { suite }, ['release'])).sort((a, b) => a.at.localeCompare(b.at)).at(-1);
  return last?.run ? { run: await getRun(db, last.run), at: last.at } : undefined;
}

export const releasedRun = async (db: Db, suite: string) => (await lastRelease(db, suite))?.run;

/** What is asked and expected, under any id and labels. */
function questionOf({ case: testCase, input_hash, secrets }: LoadedCase): string {
  const { id: _id, metadata: _metadata, critical: _critical, repeats: _repeats, ...asked } = reveal(testCase, secrets);
  return hashContent([input_hash, asked]);
}

/** Gives a test of whether a case passed in the plan's release. One with a new id goes by all that were like it. */
export async function passedInRelease(workspace: Workspace, { release, systems }: Plan) {
  const passed = new Map<string, boolean>();
  if (release && systems.baseline) {
    const { store, run } = await workspace.run(release.run);
    const results = await currentResults(workspace, run);
    for await (const planned of allCases(store.db, run)) {
      const passes = (await results.caseAt(planned.position)).candidate.outcome === 'pass';
      const question = questionOf(planned);
      passed.set(`${question} ${planned.case.id}`, passes);
      passed.set(question, passes && passed.get(question) !== false);
    }
  }
  return (loaded: LoadedCase): boolean => {
    const question = passed.size > 0 ? questionOf(loaded) : '';
    return passed.get(`${question} ${loaded.case.id}`) ?? passed.get(question) ?? false;
  };
}
