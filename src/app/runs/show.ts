import { isHeldOut } from '../../cases/splits';
import { underBlindVote } from '../../decisions/blind-guard';
import type { CaseResult } from '../../gate/types';
import type { PlannedCase } from '../../model/plan';
import { type Look, type Person, recordsOf } from '../../model/records';
import { createMask } from '../../privacy/mask';
import { withholdOutcome, withholdVerdicts } from '../../report/blind-votes';
import { type CaseEvidence, readCaseEvidence } from '../../report/case-evidence';
import { maskResult } from '../../report/masking';
import { readPerson } from '../../review/fields';
import { insertRecords, readGateRecords } from '../../store/records';
import type { StoredRun } from '../../store/runs';
import { entryFor } from '../../store/work';
import { peoplesVerdicts } from '../views/peoples-verdicts';
import { Visibility } from '../views/visibility';
import type { Workspace } from '../workspace';
import { caseOf, currentResults } from './results';

export interface ShownCase extends CaseEvidence {
  run: string;
  result: CaseResult;
}

export interface ShowOptions {
  /** Leave matches of the privacy patterns as they are stored. */
  unmask?: boolean;
  /** Who asks to see a held-out case. The look is recorded before anything is read. */
  reveal?: Person;
}

/** Puts on record that a person sees a held-out case. Any other case needs no record. */
export async function recordLook(workspace: Workspace, run: StoredRun, planned: PlannedCase, by: Person) {
  if (!isHeldOut(planned.case)) return undefined;
  const about = { case_id: planned.case.id, content: planned.content, by: readPerson(by) };
  const look: Look = { kind: 'look', ...entryFor(run, workspace.clock()), ...about };
  const store = await workspace.store();
  return recordsOf(await store.exclusive((tx) => insertRecords(tx, run.number, [look])), 'look')[0];
}

export async function show(
  workspace: Workspace,
  id: string,
  caseId: string,
  { unmask, reveal }: ShowOptions = {},
): Promise<ShownCase> {
  const tried = await workspace.tried(id);
  const run = tried ?? (await workspace.run(id)).run;
  const store = await workspace.store();
  const planned = await caseOf(store.db, run, caseId);
  const { caseAt, evaluation } = await (tried
    ? (await import('../../report/try/results')).tryResults(store.db, run)
    : currentResults(workspace, run));
  const records = await readGateRecords(store.db, run);
  const withheld = await underBlindVote(store.db, run, null, { records, waiting: evaluation.waiting });
  const result = withholdOutcome(await caseAt(planned.position), withheld);
  const mask = unmask ? undefined : createMask(run.plan.suite.patterns);
  const look = reveal && (await recordLook(workspace, run, planned, reveal));
  const evidence = withholdVerdicts(await readCaseEvidence(store.db, run, planned, mask, look), withheld);
  const shown = { run: run.id, result: mask ? maskResult(result, mask) : result, ...evidence };
  if (tried || withheld.has(planned.case.id)) return shown;
  const visibility = await Visibility.of(store.db, run, null, evaluation.waiting);
  const withPeople = await peoplesVerdicts(store.db, run, planned, visibility);
  return { ...shown, samples: shown.samples.map(withPeople), extra: shown.extra.map(withPeople) };
}
