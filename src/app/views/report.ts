import type { Person } from '../../model/records';
import { type ReportModel, reportModel } from '../../report/model';
import type { StoredRun } from '../../store/runs';
import { currentResults } from '../runs/results';
import type { Workspace } from '../workspace';
import { Visibility } from './visibility';

/** A run's report, without the outcome of a case on which this person has yet to vote blind. */
export async function reportView(workspace: Workspace, run: StoredRun, me: Person): Promise<ReportModel> {
  const { db } = await workspace.store();
  const results = await currentResults(workspace, run);
  const { withheld } = await Visibility.of(db, run, me, results.evaluation.waiting);
  return reportModel(db, run, results, { withheld });
}
