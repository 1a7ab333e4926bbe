import { AS_SEEN } from '../../compare/metrics/aggregator';
import { meanScore } from '../../compare/metrics/of-scores';
import { counterFor } from '../../compare/metrics/of-verdicts';
import { sumKnown } from '../../compare/metrics/sums';
import { type Entrant, PASS_RATE, type RankingFigures, rankSystems } from '../../compare/ranking';
import { caseOutcome } from '../../compare/tally/outcomes';
import type { RoleResult } from '../../compare/types';
import { leftOutNotice, underBlindVote } from '../../decisions/blind-guard';
import type { Halt, Person } from '../../model/records';
import { createMask } from '../../privacy/mask';
import type { StoredRanking } from '../../store/rankings';
import { readRecords } from '../../store/records';
import type { Db } from '../../store/store';
import { readWorkState, type WorkState } from '../../store/work';
import type { Plan } from '../../suite/plan';
import { resumeFlags } from '../head';
import { maskedId, maskFigures } from '../masking';
import { type Revision, revisionOf } from '../regressions';
import { readEntrants } from './entrants';
import { changeWarnings, gapWarnings, judgeWarnings } from './warnings';

export interface RankedOutcomes {
  id: string;
  critical: boolean;
  /** In the order of the ranking's `systems`. `null`: the grader that it is ordered by does not apply. */
  outcomes: (RoleResult['outcome'] | null)[];
  /** Likewise, when it is ordered by a score. */
  scores?: (number | null)[];
}

/** The JSON report of a ranking, which every other format is written from. It is masked. */
export interface Ranking extends RankingFigures, Pick<Plan, 'dataset' | 'pins' | 'created_at'> {
  run: string;
  suite: string;
  description: string | null;
  /** Why samples are missing; `null` when all were asked for and graded. */
  cut_short: { reason: Halt['reason'] | 'cancelled' | 'unfinished'; message: string } | null;
  warnings: string[];
  cost_usd: { product: number | null; evaluation: number | null };
  /** In the order of `systems`. */
  revisions: Revision[];
  /** The flags that `resume` needs to arrive at the run's pins. */
  resume_with: string[];
  cases: RankedOutcomes[];
}

function whyCutShort({ cancelled, halt }: WorkState, entrants: Entrant[]): Ranking['cut_short'] {
  if (cancelled) return { reason: 'cancelled', message: 'It was cancelled.' };
  if (halt?.reason === 'auth') return halt;
  if (!entrants.some(({ rows }) => rows.some(({ candidate }) => candidate.all.unfinished > 0))) return null;
  return halt ?? { reason: 'unfinished', message: 'Its work has not ended.' };
}

/** In the order of the case files. */
function outcomesOf(plan: Plan, entrants: Entrant[], { by, score }: RankingFigures): RankedOutcomes[] {
  const counter = counterFor(plan, by === PASS_RATE ? undefined : by);
  const scored = score && meanScore(plan, by);
  const cases: RankedOutcomes[] = [];
  for (const row of entrants.flatMap(({ rows }) => rows)) {
    const { id, position, critical } = row.tally;
    const counts = counter(row, 'candidate');
    cases[position] ??= { id, critical, outcomes: [], ...(scored && { scores: [] }) };
    cases[position].scores?.push(scored?.part(row, 'candidate', AS_SEEN)?.sum ?? null);
    cases[position].outcomes.push(counts && caseOutcome(counts, critical));
  }
  return cases;
}

export async function readRanking(
  db: Db,
  run: StoredRanking,
  grader: string | undefined,
  reader: Person | null = null,
): Promise<Ranking> {
  const { plan } = run;
  const state = await readWorkState(db, run);
  const withheld = await underBlindVote(db, run, reader);
  const entrants = await readEntrants(db, run, withheld);
  const [{ plan: counted }] = entrants as [(typeof entrants)[number]];
  const figures = rankSystems(counted, entrants, grader);
  const bestFirst = figures.systems.flatMap(({ name }) => entrants.filter((one) => one.name === name));
  const rows = entrants.flatMap((one) => one.rows);
  const mask = createMask(plan.suite.patterns);
  const head: Omit<Ranking, 'cases'> = {
    run: run.id,
    ...figures,
    suite: plan.suite.name,
    description: plan.suite.description ?? null,
    created_at: plan.created_at,
    dataset: plan.dataset,
    cut_short: whyCutShort(state, entrants),
    warnings: [
      ...(withheld.size > 0 ? [leftOutNotice(withheld.size)] : []),
      ...gapWarnings(figures),
      ...changeWarnings(plan, await readRecords(db, { run }, ['work_requested'])),
      ...judgeWarnings(counted, rows, await readRecords(db, { suite: plan.suite.name }, ['calibration'])),
      ...plan.warnings,
    ],
    cost_usd: {
      product: sumKnown(rows.map(({ tally }) => tally.spend_usd[0])),
      evaluation: sumKnown(rows.map(({ tally }) => tally.spend_usd[1])),
    },
    revisions: bestFirst.map((one) => revisionOf(one.plan.systems.candidate)),
    pins: plan.pins,
    resume_with: resumeFlags(plan),
  };
  const cases = outcomesOf(counted, bestFirst, figures);
  return {
    ...maskFigures(head, mask, mask),
    cases: cases.map((one, position) => ({ ...one, id: maskedId(one.id, position, mask) })),
  };
}
