import { readSetStatus } from '../datasets/set-status';
import { underBlindVote } from '../decisions/blind-guard';
import type { SealStatus } from '../decisions/seal-status';
import type { CaseResult } from '../gate/types';
import { createMask } from '../privacy/mask';
import type { Results } from '../store/results';
import type { StoredRun } from '../store/runs';
import type { Db } from '../store/store';
import { withholdScores } from './blind-scores';
import { type Withheld, withholdWhy } from './blind-votes';
import type { CaseEvidence } from './case-evidence';
import { caseReader, type Detailed } from './case-reader';
import { creepingDrop } from './creeping-drop';
import { groupFailures, type ReportedGroup, reportedGroup } from './failures/groups';
import { headOf, type ReportHead } from './head';
import { maskFigures } from './masking';
import { readModelChanges } from './model-changes';
import { type Regression, regressionOf } from './regressions';
import { namesIn, readSaid, type Statement, statementsOf } from './statements';
import { type Survey, surveyOf } from './survey';

export { type ReportHead, resumeFlags } from './head';

export interface Report extends ReportHead {
  statements: Statement[];
  failure_groups: ReportedGroup[];
  regressions: Regression[];
  cases: CaseResult[];
}

/** The one model that every format is written from. It is masked, and reads cases only as they are asked for. */
export interface ReportModel {
  head: ReportHead;
  cases(): AsyncIterable<CaseResult>;
  evidence(result: CaseResult): Promise<CaseEvidence>;
  /** Every case, with the evidence of those that are `wanted`. */
  details(wanted: (result: CaseResult) => boolean): AsyncIterable<Detailed>;
  regressions(): AsyncIterable<Regression>;
  /** Any case, in the form of a regression. */
  explain(result: CaseResult, evidence: CaseEvidence): Regression;
  statements(): Promise<Statement[]>;
  failureGroups(): Promise<ReportedGroup[]>;
  /** A stored case's id, as the report writes it. */
  shownId(id: string): string;
}

export async function reportModel(
  db: Db,
  run: StoredRun,
  results: Results & { sealStatus: SealStatus },
  /** `withheld` is by default what is kept from anyone. */
  known: { survey?: Survey; withheld?: Withheld } = {},
): Promise<ReportModel> {
  const { sealStatus } = results;
  const { patterns, gate } = run.plan.suite;
  const mask = createMask(patterns);
  const { defects, heldOut, maskedIds } = known.survey ?? (await surveyOf(results, mask));
  const said = await readSaid(db, run);
  const { waiting } = results.evaluation;
  const withheld = known.withheld ?? (await underBlindVote(db, run, null, { records: said, waiting }));
  const evaluation = withholdScores(
    { ...results.evaluation, waiting: waiting.map((item) => withholdWhy(item, withheld)) },
    withheld,
  );
  const status = await readSetStatus(db, run, heldOut);

  const people = [
    ...namesIn(said),
    ...gate.reviewers.flatMap(({ names = [] }) => names),
    ...(status.held_out?.by ?? []).map(({ name }) => name),
  ];
  const shownId = (id: string) => maskedIds.get(id) ?? mask(id);
  const maskButPeople = createMask(patterns, new Set(people));
  const masked = <T>(figures: T) => maskFigures(figures, maskButPeople, shownId);
  const warnings = [...evaluation.warnings, ...(await creepingDrop(db, run, results))];
  const model_changes = await readModelChanges(db, run, evaluation.served_models);
  const head = masked(
    headOf(run, { ...evaluation, warnings }, sealStatus, {
      set_status: status,
      model_changes,
      unresolved_defects: defects,
    }),
  );

  const reader = caseReader(db, run, results, { mask, maskedIds, withheld });
  return {
    head,
    ...reader,
    shownId,
    explain: (result, evidence) => regressionOf(result, evidence, head, mask),
    statements: async () => masked(await statementsOf(db, run, results, said, heldOut)),
    failureGroups: async () =>
      (await groupFailures(db, run, results, withheld)).map((group) =>
        reportedGroup(group, mask, (id) => maskedIds.get(id) ?? id),
      ),
    async *regressions() {
      if (head.paired.regressed === 0) return;
      for await (const { result, evidence } of reader.details(({ flip }) => flip === 'regressed')) {
        if (evidence) yield regressionOf(result, evidence, head, mask);
      }
    },
  };
}

/** The JSON report as one value. */
export async function wholeReport<Head>(model: Omit<ReportModel, 'head'> & { head: Head }) {
  const cases = [];
  for await (const result of model.cases()) cases.push(result);
  const regressions = [];
  for await (const regression of model.regressions()) regressions.push(regression);
  return {
    ...model.head,
    statements: await model.statements(),
    failure_groups: await model.failureGroups(),
    regressions,
    cases,
  };
}
