import { InputError } from '../../common/errors';
import type { Json, JsonObject } from '../../common/json';
import { recordOf } from '../../datasets/edit/record';
import {
  inputKey,
  type PrivacyFinding,
  type Queue,
  queuePath,
  readQueue,
  type Settled,
  writeQueue,
} from '../../datasets/intake/queue';
import { quoted } from '../../files/problems';
import type { Person } from '../../model/records';
import { readPerson } from '../../review/fields';
import { readSuiteConfig } from '../../suite/load';
import { NotFoundError, type Workspace } from '../workspace';
import { type AddedCases, type CaseEdits, editedCase, faultsOf, joinSet } from './add';
import { type CaseSet, changeCaseSet } from './set';

export interface IntakeCase {
  id: string;
  /** As it would join the set. */
  case: JsonObject;
  source: string;
  /** What was masked in it. */
  findings: PrivacyFinding[];
  signals: string[];
  /** What production answered, masked; `null` when that is not known. */
  output: Json;
  note: string | null;
  /** Why it cannot join without `edits`, such as a missing reference. */
  lacks: string[];
}

export interface IntakeAnswer {
  /** The suite file. Default: `docket.yaml`. */
  suite?: string;
  ids: string[];
  by: Person;
  note?: string;
}

/** The cases that wait for a privacy review, in the order that they came. */
export async function listIntake(workspace: Workspace, { suite }: { suite?: string } = {}): Promise<IntakeCase[]> {
  const { config } = await readSuiteConfig(suite, workspace);
  const { waiting } = await readQueue(queuePath(workspace.home, config.name));
  return waiting.map(({ case: one, source, findings, signals, output = null, note = null }) => ({
    ...{ id: one.id, case: recordOf(one), source, findings, signals, output, note },
    lacks: faultsOf(config, one),
  }));
}

/** Runs `work` on the set and its queue while no other command changes them, and then stores the queue. */
export function changeIntake<T>(
  workspace: Workspace,
  suite: string | undefined,
  work: (set: CaseSet, queue: Queue) => Promise<T>,
) {
  return changeCaseSet(workspace, suite, async (set) => {
    const path = queuePath(workspace.home, set.suite.config.name);
    const queue = await readQueue(path);
    const result = await work(set, queue);
    await writeQueue(path, queue);
    return result;
  });
}

function settle(workspace: Workspace, queue: Queue, { ids, by, note }: IntakeAnswer, answer: Settled['answer']) {
  readPerson(by);
  if (ids.length === 0) throw new InputError('Name the cases that the answer is for.');
  const left = new Set(ids);
  const taken = queue.waiting.filter((one) => left.delete(one.case.id));
  if (left.size > 0) {
    throw new NotFoundError(
      `No case ${[...left].map(quoted).join(', ')} waits for review. \`docket cases pending\` lists those that do.`,
    );
  }
  const gone = new Set(taken);
  const at = workspace.clock().toISOString();
  queue.waiting = queue.waiting.filter((one) => !gone.has(one));
  for (const { case: one } of taken) queue.settled.push({ id: one.id, key: inputKey(one.input), answer, by, at, note });
  return taken;
}

/** A person has read these cases for private data: they join the set, all or none, with `edits` applied to each. */
export function approveIntake(
  workspace: Workspace,
  options: IntakeAnswer & { edits?: CaseEdits },
): Promise<AddedCases> {
  const { suite, ids, by, note, edits } = options;
  return changeIntake(workspace, suite, (set, queue) => {
    if (ids.length > 1 && (edits?.id !== undefined || edits?.input !== undefined)) {
      throw new InputError('A new id or input is for one case. Approve that one alone.');
    }
    const added = settle(workspace, queue, options, 'approve').map((one) => editedCase(one.case, edits));
    return joinSet(workspace, set, added, { by, reason: `Approved in privacy review. ${note ?? ''}` });
  });
}

/** Deletes these cases from the queue. The same inputs are not proposed again. */
export function rejectIntake(workspace: Workspace, options: IntakeAnswer): Promise<{ ids: string[] }> {
  return changeIntake(workspace, options.suite, async (_set, queue) => ({
    ids: settle(workspace, queue, options, 'reject').map((one) => one.case.id),
  }));
}
