import { canonicalJson } from '../../common/json';
import { votesInSuite } from '../../decisions/blind-guard';
import type { Case } from '../../model/case';
import { findCase } from '../../store/cases';
import { getRun } from '../../store/runs';
import type { Db } from '../../store/store';
import { caseIdOfLine } from '../views/open-sets';

/** Tells the labelled outputs of a case under an open blind vote. A file of labels can have ids of its own. */
export async function labelledUnderVote(db: Db, suite: string): Promise<(labelled: { case: Case }) => boolean> {
  const [ids, inputs] = [new Set<string>(), new Set<string>()];
  for (const { run, case_id } of await votesInSuite(db, suite)) {
    const planned = await findCase(db, await getRun(db, run), case_id);
    ids.add(case_id);
    if (planned) inputs.add(canonicalJson(planned.case.input));
  }
  return ({ case: { id, input } }) => ids.size > 0 && (ids.has(caseIdOfLine(id)) || inputs.has(canonicalJson(input)));
}
