import { InputError } from '../../common/errors';
import { underBlindVote } from '../../decisions/blind-guard';
import { readSealStatus, type SealStatus } from '../../decisions/seal-status';
import type { PlannedCase } from '../../model/plan';
import type { Person } from '../../model/records';
import { findByMaskedId } from '../../report/masking';
import { findCase } from '../../store/cases';
import { type Results, readResults, resultsInMemory } from '../../store/results';
import type { StoredExperiment, StoredRun } from '../../store/runs';
import type { Db } from '../../store/store';
import { NotFoundError, type Workspace } from '../workspace';

/** What the gate says of a run as of now: the sealed results while they stand, and otherwise worked out afresh. */
export async function currentResults(
  workspace: Workspace,
  run: StoredRun,
): Promise<Results & { sealStatus: SealStatus }> {
  const { db } = await workspace.store();
  const sealStatus = await readSealStatus(db, run, workspace.clock());
  const sealed = sealStatus.stale === null ? await readResults(db, run, sealStatus.head.number) : undefined;
  if (sealed) return { ...sealed, sealStatus };
  const { evaluation, results, sealStatus: unsealed } = await evaluateAfresh(db, run, sealStatus, workspace.clock);
  return { ...resultsInMemory(evaluation, results), sealStatus: unsealed };
}

/** The gate's answer on today's evidence. No seal holds it, so it is always stale. */
export async function evaluateAfresh(db: Db, run: StoredRun, { head, stale }: SealStatus, clock: () => Date) {
  const [{ evaluate }, { readTallies, tallyInMemory }] = await Promise.all([
    import('../../decisions/evaluate'),
    import('../../decisions/tallies'),
  ]);
  const tallied = (await readTallies(db, run)) ?? (await tallyInMemory(db, run));
  const sealStatus = { head, stale: stale ?? 'The run was decided again a moment ago.' };
  return { ...(await evaluate(db, run, tallied, clock)), sealStatus };
}

export async function caseOf(db: Db, run: StoredExperiment, id: string): Promise<PlannedCase> {
  const planned = await findCase(db, run, id);
  if (planned) return planned;
  const masked = await findByMaskedId(db, run, id);
  if (masked) return masked;
  throw new NotFoundError(`Run ${run.id} has no case ${JSON.stringify(id)}.`);
}

/** Before anything that is done only to a failure: its refusal would tell the outcome as surely as its success. */
export async function checkNotBlind(db: Db, run: StoredRun, ids: string[], reader: Person): Promise<void> {
  const withheld = await underBlindVote(db, run, reader);
  const id = ids.find((one) => withheld.has(one));
  if (id === undefined) return;
  throw new InputError(
    `Case ${JSON.stringify(id)} is under a blind vote, and this would tell its outcome. Give your verdict first, or wait for the vote to end.`,
  );
}
