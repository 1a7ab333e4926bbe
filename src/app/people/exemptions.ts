import { InputError } from '../../common/errors';
import { holds } from '../../gate/people/exemptions';
import type { ExemptionResult, QuarantineResult, WaiverResult } from '../../gate/types';
import type { Identity, Quarantine, RecordOf, Waiver } from '../../model/records';
import { createMask } from '../../privacy/mask';
import { idsIn } from '../../report/failures/groups';
import { readExpiry, readText } from '../../review/fields';
import { termsOf } from '../../review/terms';
import { readGateRecords } from '../../store/records';
import type { StoredRun } from '../../store/runs';
import type { Db } from '../../store/store';
import { checkNotBlind, currentResults } from '../runs/results';
import type { Workspace } from '../workspace';
import { type Answered, type AnswerOptions, casesToAnswer, commitAnswers } from './answers';
import { namedOrSelected } from './bulk';
import type { Selection } from './selection';

/** `by` is the owner. */
export interface WaiveOptions extends AnswerOptions, Selection, Pick<Waiver, 'expires' | 'impact' | 'controls'> {
  cases?: string[];
}

/** `by` is the owner. */
export interface QuarantineOptions extends AnswerOptions, Pick<Quarantine, 'expires' | 'reason'> {
  cases: string[];
}

async function exemptionRecords(db: Db, run: StoredRun): Promise<Map<string, RecordOf<'waiver' | 'quarantine'>>> {
  const records = await readGateRecords(db, run);
  return new Map(
    records.flatMap((one) => (one.kind === 'waiver' || one.kind === 'quarantine' ? [[one.hash, one]] : [])),
  );
}

/** A command that is run again, as after a kill, adds no twin that would outlive the withdrawal of the first. */
async function commitOnce(
  workspace: Workspace,
  run: StoredRun,
  exemptions: (Waiver | Quarantine)[],
  listed: ExemptionResult[],
  options: AnswerOptions,
): Promise<Answered> {
  const stored = await exemptionRecords((await workspace.store()).db, run);
  const keyOf = (exemption: Waiver | Quarantine) => `${exemption.content} ${termsOf(exemption)}`;
  const holding = listed.filter(holds).flatMap(({ record }) => stored.get(record) ?? []);
  const known = new Map(holding.map((exemption) => [keyOf(exemption), exemption]));
  const fresh = exemptions.filter((exemption) => !known.has(keyOf(exemption)));
  const { records } = await commitAnswers(workspace, run, fresh, options);
  return { run, records: [...exemptions.flatMap((exemption) => known.get(keyOf(exemption)) ?? []), ...records] };
}

/** Excuses the failures that these cases have now, in this run and the suite's later ones, until the expiry. */
export async function waive(workspace: Workspace, id: string, options: WaiveOptions): Promise<Answered> {
  const terms = {
    expires: readExpiry(options.expires, workspace.clock()),
    impact: readText('impact', options.impact),
    controls: readText('controls', options.controls),
  };
  const { run, person, found, evaluation, bulk, left_out, groups } = await namedOrSelected(
    workspace,
    id,
    options,
    'waive',
  );
  await checkNotBlind(
    (await workspace.store()).db,
    run,
    found.map(({ result }) => result.id),
    person,
  );
  const grouped = groups?.map((group) => ({ grader: group.grader, ids: idsIn([group]) }));
  const waivers = found.map(({ about, result: { candidate } }): Waiver => {
    // A waiver for a group excuses only the failure that the group is about.
    const graders = candidate.failed_graders.filter(
      (name) => grouped?.some(({ grader, ids }) => grader === name && ids.has(about.case_id)) ?? true,
    );
    if (graders.length > 0) return { kind: 'waiver', ...about, owner: person, ...terms, graders, bulk };
    const hint = candidate.errored > 0 ? ' Errors are retried, or quarantined.' : '';
    throw new InputError(`Case ${JSON.stringify(about.case_id)} has no failure to waive in run ${run.id}.${hint}`);
  });
  return { ...(await commitOnce(workspace, run, waivers, evaluation.waivers, options)), left_out };
}

/** Excuses these cases' errors, in this run and the suite's later ones, until the expiry. */
export async function quarantine(workspace: Workspace, id: string, options: QuarantineOptions): Promise<Answered> {
  const terms = { expires: readExpiry(options.expires, workspace.clock()), reason: readText('reason', options.reason) };
  const { run, person, found, evaluation } = await casesToAnswer(workspace, id, options);
  const quarantines = found.map(({ about, result }): Quarantine => {
    if (!result.critical) return { kind: 'quarantine', ...about, owner: person, ...terms };
    throw new InputError(
      `Case ${JSON.stringify(about.case_id)} is critical, and cannot be quarantined. ` +
        `To ask again: docket resume ${run.id} --retry-errors`,
    );
  });
  return commitOnce(workspace, run, quarantines, evaluation.quarantines, options);
}

/** When, on which run and how it was given. */
interface Given {
  at: string;
  run: string | null;
  identity: Identity;
}

export interface ExemptionList {
  run: string;
  waivers: (WaiverResult & Given)[];
  quarantines: (QuarantineResult & Given)[];
}

/** The waivers and quarantine that hold for a run's cases now, the first to lapse first. `all` adds those that ended. */
export async function listExemptions(workspace: Workspace, id: string, { all = false } = {}): Promise<ExemptionList> {
  const { store, run } = await workspace.run(id);
  const { evaluation } = await currentResults(workspace, run);
  const stored = await exemptionRecords(store.db, run);
  const mask = createMask(run.plan.suite.patterns);
  const listed = <Result extends ExemptionResult>(results: Result[]) =>
    results
      .filter((result) => all || holds(result))
      .sort((a, b) => a.expires.localeCompare(b.expires))
      .map((result) => {
        const record = stored.get(result.record) as RecordOf<'waiver' | 'quarantine'>;
        return { ...result, at: record.at, run: record.run, identity: record.owner.identity };
      });
  return {
    run: run.id,
    waivers: listed(evaluation.waivers).map((one) => ({
      ...one,
      impact: mask(one.impact),
      controls: mask(one.controls),
    })),
    quarantines: listed(evaluation.quarantines).map((one) => ({ ...one, reason: mask(one.reason) })),
  };
}
