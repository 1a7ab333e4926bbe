import { caseOutcome, outcomeReader } from '../../compare/tally/outcomes';
import { pairingOfCounts } from '../../compare/tally/pairing';
import { tallyCase } from '../../compare/tally/tally';
import type { RoleResult } from '../../compare/types';
import { type OpenVote, openVotes, withheldBy } from '../../decisions/blind-guard';
import { readFacts, tallyInMemory } from '../../decisions/tallies';
import { decide } from '../../gate/decide';
import { meanScores } from '../../gate/results';
import type { CaseResult, Evaluation, WarningCode } from '../../gate/types';
import type { PlannedCase } from '../../model/plan';
import type { Halt } from '../../model/records';
import { type PerRole, perRole, type Role } from '../../model/role';
import { rememberingMask } from '../../privacy/mask';
import { findCases, rangeOf } from '../../store/cases';
import { readRecords } from '../../store/records';
import { type Results, resultsInMemory } from '../../store/results';
import type { StoredRun } from '../../store/runs';
import type { Db } from '../../store/store';
import { type Withheld, withholdFacts, withholdVerdicts } from '../blind-votes';
import { type CaseEvidence, readCaseEvidence } from '../case-evidence';
import { maskedId } from '../masking';

/** The others speak of the gate or of the suite's past. */
const WARNINGS: WarningCode[] = ['errors', 'endings', 'plan'];

async function talliesOf(db: Db, run: StoredRun, one: Pick<PlannedCase, 'position'>, withheld: Withheld) {
  const { cases } = await readFacts(db, run, rangeOf(one));
  return cases.map(({ planned, samples }) =>
    tallyCase(run.plan, planned, withholdFacts(samples, withheld.get(planned.case.id)), []),
  );
}

/** A try's figures. The gate works them out with no rule and nobody to ask, and what it would decide is taken out. */
export async function tryResults(
  db: Db,
  run: StoredRun,
  halt: Halt | null = null,
  withheld: Withheld = new Map(),
): Promise<Results> {
  const { suite, created_at } = run.plan;
  const gate = { ...suite.gate, block_if: [], warn_if: [], review: [], reviewers: [], max_drop: null };
  const plan = { ...run.plan, suite: { ...suite, gate } };
  const records = await readRecords(db, { suite: suite.name }, ['calibration']);
  const { tallies } = await tallyInMemory(db, run);
  // A try can be of one case, so even its totals leave out what is withheld.
  for (const planned of await findCases(db, run, [...withheld.keys()])) {
    tallies.splice(planned.position, 1, ...(await talliesOf(db, run, planned, withheld)));
  }
  const { evaluation, results } = decide({ plan, tallies, records, at: created_at });
  const unfinished = evaluation.rerun.unfinished > 0;
  const undecided: Evaluation = {
    ...evaluation,
    ...{ reasons: [], rules: [], waiting: [], blocking_cases: [], review_deadline: null, changes_at: null },
    warnings: evaluation.warnings.filter(({ code }) => WARNINGS.includes(code)),
    cut_short: halt ?? (unfinished ? { reason: 'unfinished', message: 'It was stopped before its end.' } : null),
  };
  return resultsInMemory(
    undecided,
    Array.from(results, (result) => ({ ...result, review: null })),
  );
}

/** One case of a try, masked, as soon as it is graded. */
export interface TriedCase extends Pick<CaseEvidence, 'case' | 'samples'>, Pick<CaseResult, 'id' | 'flip'> {
  baseline: RoleResult['outcome'] | null;
  candidate: RoleResult['outcome'];
  scores: PerRole<RoleResult['scores']>;
}

export function triedCaseReader(db: Db, run: StoredRun): (planned: PlannedCase) => Promise<TriedCase> {
  const [mask, readOutcomes] = [rememberingMask(run.plan.suite.patterns), outcomeReader(run.plan)];
  let votes: Promise<OpenVote[]> | undefined;
  return async (planned) => {
    const { critical } = planned.case;
    votes ??= openVotes(db, run);
    const withheld = await withheldBy(
      db,
      run,
      (await votes).filter(({ case_id }) => case_id === planned.case.id),
    );
    const [tally] = await talliesOf(db, run, planned, withheld);
    const [before = null, after = null] = [tally?.baseline, tally?.candidate].map(
      (role) => role && readOutcomes(role.outcomes).all,
    );
    const pairing = pairingOfCounts(before, after, critical);
    const scores = perRole((role) => meanScores(tally?.[role]?.scores));
    const outcomeOf = (counts: NonNullable<typeof after>, role: Role) => {
      const outcome = caseOutcome(counts, critical);
      return outcome === 'not_judged' && scores[role] ? 'scored' : outcome;
    };
    const id = maskedId(planned.case.id, planned.position, mask);
    const evidence = withholdVerdicts(await readCaseEvidence(db, run, planned, mask), withheld);
    return {
      id,
      flip: pairing === 'fixed' || pairing === 'regressed' ? pairing : null,
      baseline: before && outcomeOf(before, 'baseline'),
      candidate: after ? outcomeOf(after, 'candidate') : 'unfinished',
      scores,
      case: { ...evidence.case, id },
      samples: evidence.samples,
    };
  };
}
