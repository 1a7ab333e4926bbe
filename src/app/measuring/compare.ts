import { InputError } from '../../common/errors';
import { underBlindVote } from '../../decisions/blind-guard';
import { withLabels } from '../../decisions/evaluate';
import { readTallies, tallyInMemory } from '../../decisions/tallies';
import { type AcrossRuns, compareAcross } from '../../gate/across-runs';
import type { PerRole } from '../../model/role';
import { rememberingMask } from '../../privacy/mask';
import { maskedId, maskFigures, maskResult } from '../../report/masking';
import { allCases } from '../../store/cases';
import { readGateRecords } from '../../store/records';
import { readWorkState } from '../../store/work';
import type { Plan } from '../../suite/plan';
import { currentResults } from '../runs/results';
import type { Workspace } from '../workspace';

export interface CompareOptions {
  /** The run whose candidate stands as the baseline. */
  baseline: string;
}

export interface RunComparison extends AcrossRuns {
  format: 1;
  runs: PerRole<{ run: string; suite: string; system: string; created_at: string; dataset: Plan['dataset'] }>;
  /** What keeps the two from being like for like. */
  differences: {
    /** Left out of the figures, these four. */
    only_in_baseline: string[];
    only_in_candidate: string[];
    other_input: string[];
    under_blind_vote: string[];
    /** The same input, with other expected behaviour or metadata. They are compared. */
    other_content: string[];
    /** Graders that only one run has, or that it has in another version. */
    other_graders: string[];
  };
}

async function readSide(workspace: Workspace, id: string) {
  const { store, run } = await workspace.run(id);
  const { db } = store;
  const { plan } = run;
  const plain = (await readTallies(db, run)) ?? (await tallyInMemory(db, run));
  const records = await readGateRecords(db, run);
  const tallies = await withLabels(db, run, plain.tallies, records);
  const hasBlindVotes = plan.suite.gate.reviewers.some(({ blind }) => blind);
  const waiting = hasBlindVotes ? (await currentResults(workspace, run)).evaluation.waiting : [];
  const withheld = await underBlindVote(db, run, null, { records, waiting });
  const cases = new Map<string, { input_hash: string; content: string; position: number }>();
  for await (const { case: testCase, input_hash, content, position } of allCases(db, run)) {
    cases.set(testCase.id, { input_hash, content, position });
  }
  const { created_at, dataset } = plan;
  const about = { run: run.id, suite: plan.suite.name, system: plan.systems.candidate.name, created_at, dataset };
  const stoppedEarly = (await readWorkState(db, run)).halt?.reason === 'fail_fast';
  return { plan, tallies, cases, withheld, about, stoppedEarly };
}

/** Compares a stored run's candidate with another's, case by case, masked. It calls, grades, stores and decides nothing. */
export async function compareRuns(workspace: Workspace, id: string, options: CompareOptions): Promise<RunComparison> {
  const [first, second] = [await readSide(workspace, options.baseline), await readSide(workspace, id)];
  const inBoth = [...second.cases.keys()].filter((one) => first.cases.has(one));
  const differs = (key: 'input_hash' | 'content') => (one: string) =>
    first.cases.get(one)?.[key] !== second.cases.get(one)?.[key];
  const alike = inBoth.filter((one) => !differs('input_hash')(one));
  const isWithheld = (one: string) => first.withheld.has(one) || second.withheld.has(one);
  const shared = alike.filter((one) => !isWithheld(one));
  if (shared.length === 0) {
    const apart = alike.length > 0 ? ', apart from those under an open blind vote' : '';
    throw new InputError(
      `Runs ${first.about.run} and ${second.about.run} have no case with the same id and input${apart}.`,
    );
  }
  const graders = Object.keys({ ...first.plan.graders, ...second.plan.graders });
  const mask = rememberingMask({ ...first.plan.suite.patterns, ...second.plan.suite.patterns });
  const shownId = (one: string) => maskedId(one, (second.cases.get(one) ?? first.cases.get(one))?.position ?? 0, mask);
  const { cases, ...figures } = compareAcross(
    first,
    second,
    new Set(shared),
    first.stoppedEarly || second.stoppedEarly,
  );
  return {
    format: 1,
    runs: { baseline: first.about, candidate: second.about },
    differences: {
      only_in_baseline: [...first.cases.keys()].filter((one) => !second.cases.has(one)).map(shownId),
      only_in_candidate: [...second.cases.keys()].filter((one) => !first.cases.has(one)).map(shownId),
      other_input: inBoth.filter(differs('input_hash')).map(shownId),
      under_blind_vote: alike.filter(isWithheld).map(shownId),
      other_content: shared.filter(differs('content')).map(shownId),
      other_graders: graders.filter((name) => first.plan.graders[name]?.version !== second.plan.graders[name]?.version),
    },
    ...maskFigures(figures, mask, shownId),
    cases: cases.map((one) => ({ ...maskResult(one, mask), id: shownId(one.id) })),
  };
}
