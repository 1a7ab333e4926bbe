import { resolve } from 'node:path';
import type { DecisionChain } from '../audit/chain';
import type { Explanation } from '../audit/explain';
import type { Exported } from '../audit/export/write';
import { type KeyPair, readPrivateKey, readPublicKey, writeKeyPair } from '../audit/keys';
import type { Verification } from '../audit/verify/types';
import { InputError } from '../common/errors';
import type { Person } from '../model/records';
import { createMask } from '../privacy/mask';
import { reportModel } from '../report/model';
import { readWorkState } from '../store/work';
import { caseOf, currentResults } from './runs/results';
import { owesBlindVote } from './views/open-votes';
import { Visibility } from './views/visibility';
import type { Workspace } from './workspace';

export type { ChainLink } from '../audit/chain';
export type { DecisionChain, Explanation, Exported, KeyPair, Verification };

export interface ExportOptions {
  /** A new or an empty folder. */
  out: string;
  /** The file of an Ed25519 private key. */
  signingKey?: string;
}

/** Writes all that a run's last sealed decision read, raw and unmasked. */
export async function exportAudit(
  workspace: Workspace,
  id: string,
  options: ExportOptions,
  reader: Person | null = null,
): Promise<Exported> {
  const { cwd, clock } = workspace;
  const privateKey = options.signingKey === undefined ? undefined : readPrivateKey(resolve(cwd, options.signingKey));
  const { store, run } = await workspace.run(id);
  // A cancelled run takes no more answers, so its vote would never end.
  if ((await owesBlindVote(workspace, run, reader)) && !(await readWorkState(store.db, run)).cancelled) {
    throw new InputError(
      `Run ${run.id} waits for a blind vote, and its evidence holds what the first voters said. Export it once the vote has ended.`,
    );
  }
  const { writeExport } = await import('../audit/export/write');
  return writeExport(store.db, run, { dir: resolve(cwd, options.out), now: clock(), privateKey });
}

export interface VerifyOptions {
  /** The file of the Ed25519 public key that must have signed it. */
  publicKey?: string;
  /** The seal that was told with the decision: its hash, or at least the first 32 characters. */
  seal?: string;
}

/** Checks an export from its files alone. What is wrong with them is in the result; only a bad key or seal throws. */
export async function verifyAudit(dir: string, { publicKey, seal }: VerifyOptions = {}): Promise<Verification> {
  const key = publicKey === undefined ? undefined : readPublicKey(publicKey);
  return (await import('../audit/verify/verify')).verifyExport(dir, { key, seal });
}

/** Writes a new private key to `file`, and its public key to `file`.pub. */
export function makeAuditKeys(workspace: Workspace, file: string): KeyPair {
  return writeKeyPair(resolve(workspace.cwd, file));
}

/** The path from a run's decision through rule, case and verdict to raw response and trace id. It is masked. */
export async function explain(workspace: Workspace, id: string, caseId?: string): Promise<Explanation> {
  const { store, run } = await workspace.run(id);
  if (caseId !== undefined) await caseOf(store.db, run, caseId);
  const { explainDecision } = await import('../audit/explain');
  const results = await currentResults(workspace, run);
  const model = await reportModel(store.db, run, results);
  const visibility = await Visibility.of(store.db, run, null, results.evaluation.waiting);
  const read = visibility.records.filter(({ kind }) => kind !== 'look');
  const records = await visibility.filter(read, (text) => text);
  return explainDecision(model, { records, mask: createMask(run.plan.suite.patterns), caseId });
}

/** A run's sealed decisions, with who did what between them. It is masked. */
export async function decisionChain(workspace: Workspace, id: string): Promise<DecisionChain> {
  const { run } = await workspace.run(id);
  return (await import('./views/audit')).decisionsView(workspace, run, null);
}
