import { InputError } from '../../common/errors';
import { kindOf } from '../../model/experiment';
import { readRanking } from '../../report/ranking/model';
import { detailTables, systemsTable } from '../../report/ranking/tables';
import { cautions, cheaperChoice, conclusion, measureWords, scope } from '../../report/ranking/words';
import { findCases } from '../../store/cases';
import { isRanking } from '../../store/rankings';
import type { RankingView } from './comparing-types';
import { blindCasesFor, experimentNamed, listed, type Reader } from './experiments';

/** `undefined` while this person has a blind vote to give on one of its cases: its figures would tell the verdict. */
export async function rankingView(reader: Reader, id: string): Promise<RankingView | undefined> {
  const { db } = await reader.workspace.store();
  const run = await experimentNamed(db, id);
  if (!isRanking(run)) throw new InputError(`${id} is a ${kindOf(run.plan)}, and no ranking.`);
  const blind = blindCasesFor(reader);
  if ((await findCases(db, run, [...(await blind(run))])).length > 0) return undefined;
  const experiment = await listed(reader, run, blind);
  // The grid has the cases.
  const ranking = { ...(await readRanking(db, run, run.plan.ranked_by, reader.me)), cases: [] };
  const { by, score, systems } = ranking;
  return {
    ...{ experiment, by, score, systems },
    scope: scope(ranking),
    measure: measureWords(ranking),
    conclusion: conclusion(ranking),
    cheaper: cheaperChoice(ranking) ?? null,
    cautions: cautions(ranking),
    tables: [systemsTable(ranking), ...detailTables(ranking)],
  };
}
