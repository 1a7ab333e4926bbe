import { leftOutNotice, underBlindVote } from '../../decisions/blind-guard';
import type { CallCounts, Reuse } from '../../model/try';
import type { Results } from '../../store/results';
import type { StoredRun } from '../../store/runs';
import type { Db } from '../../store/store';
import { readTrySummary } from '../../store/try-summary';
import { type Report, type ReportHead, type ReportModel, reportModel } from '../model';
import { notesOf, type TryNotes } from './notes';
import { tryResults } from './results';
import { countReuse } from './reuse';

export interface TryHead extends Omit<ReportHead, 'decision'>, TryNotes {
  decision: null;
  /** To systems, judges and embedders together. */
  calls: CallCounts;
  reuse: Reuse;
}

export type TryReport = TryHead & Pick<Report, 'statements' | 'failure_groups' | 'regressions' | 'cases'>;

export type TryModel = Omit<ReportModel, 'head'> & { head: TryHead };

/** `known` saves working out the figures again. */
export async function tryModel(db: Db, run: StoredRun, known?: Results): Promise<TryModel> {
  const summary = await readTrySummary(db, run);
  const withheld = await underBlindVote(db, run);
  const results = known && withheld.size === 0 ? known : await tryResults(db, run, summary?.halt, withheld);
  const reuse = summary?.reuse ?? (await countReuse(db, run));
  const model = await reportModel(
    db,
    run,
    { ...results, sealStatus: { head: undefined, stale: 'It is a try.' } },
    { withheld },
  );
  const notices = withheld.size > 0 ? [{ code: 'plan' as const, message: leftOutNotice(withheld.size) }] : [];
  const total = (how: keyof CallCounts) => reuse.systems[how] + reuse.judges[how] + reuse.embedders[how];
  const head: TryHead = {
    ...model.head,
    ...{ decision: null, may_ship: false, stale: null },
    warnings: [...model.head.warnings.filter(({ code }) => code !== 'unexplained_edits'), ...notices],
    ...notesOf(run.plan),
    calls: { made: total('made'), reused: total('reused') },
    reuse,
  };
  return { ...model, head, statements: async () => [] };
}
