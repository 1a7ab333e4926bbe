import { isHeldOut } from '../../cases/splits';
import type { Json } from '../../common/json';
import { idsInCell } from '../../graders/judges/calibration';
import type { Confusion, Person } from '../../model/records';
import { findCase } from '../../store/cases';
import type { StoredRun } from '../../store/runs';
import type { Db } from '../../store/store';
import { type JudgedOutput, judgedOutputs, labelledItems, readCalibrations } from '../judges/calibration-record';
import { NotFoundError, type Workspace } from '../workspace';
import { Masking } from './masking';
import { caseIdOfLine } from './open-sets';
import { casesUnderVote } from './open-votes';
import { pageOf } from './paging';
import type { CalibrationCell, CalibrationRow, PageQuery } from './types';

const SHOWN_LENGTH = 2000;

/** A file of labels can have ids of its own, so an output is also known by its case's input. */
async function isAboutAny(db: Db, run: StoredRun, judged: JudgedOutput[], ids: Set<string>): Promise<boolean> {
  if (ids.size === 0) return false;
  if (judged.some((one) => ids.has(caseIdOfLine(one.case.id)))) return true;
  const masking = new Masking(run);
  const inputs = new Set(judged.map((one) => masking.preview(one.case.input, SHOWN_LENGTH)));
  for (const id of ids) {
    const planned = await findCase(db, run, id);
    if (planned && inputs.has(masking.preview(planned.case.input, SHOWN_LENGTH))) return true;
  }
  return false;
}

/**
 * The outputs behind one cell of a calibration of the run's suite. Its cell tells an output's label and the judge's
 * verdict, and so does its absence from the other cells: if this person has a blind vote to give on one, all are withheld.
 */
export async function calibrationCell(
  workspace: Workspace,
  run: StoredRun,
  me: Person,
  query: PageQuery & { record: string; cell: keyof Confusion },
): Promise<CalibrationCell> {
  const { db } = await workspace.store();
  const record = (await readCalibrations(db, run.plan.suite.name)).find(({ hash }) => hash === query.record);
  if (!record) throw new NotFoundError(`This run's suite has no calibration ${JSON.stringify(query.record)}.`);
  const judged = await judgedOutputs(db, record);
  const ids = new Set(idsInCell(labelledItems(judged), query.cell));
  const page = pageOf(
    judged.filter((one) => ids.has(one.case.id)),
    query,
  );
  const masking = new Masking(run);
  const open = await casesUnderVote(workspace, run.plan.suite.name, me, [run]);
  if (await isAboutAny(db, run, judged, open)) return { items: [], next: null, total: page.total, withheld: true };
  const items: CalibrationRow[] = [];
  for (const { case: labelled, output, verdict } of page.items) {
    // Its case may have been held out since it was labelled.
    const planned = await findCase(db, run, caseIdOfLine(labelled.id));
    const covered = isHeldOut(labelled) || (planned !== undefined && isHeldOut(planned.case));
    const shown = (value: Json) => (covered ? null : masking.preview(value, SHOWN_LENGTH));
    const id = masking.text(labelled.id);
    items.push({ id, input: shown(labelled.input), output: shown(output), reason: shown(verdict.reason) });
  }
  return { ...page, items, withheld: false };
}
