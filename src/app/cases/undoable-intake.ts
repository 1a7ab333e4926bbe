import { LRUCache } from 'lru-cache';
import { InputError } from '../../common/errors';
import { fingerprint } from '../../common/hash';
import type { Queue, Settled, Waiting } from '../../datasets/intake/queue';
import { quoted } from '../../files/problems';
import type { Person } from '../../model/records';
import { createMask } from '../../privacy/mask';
import { personKey } from '../../review/quorum';
import type { SuiteFile } from '../../suite/file';
import type { Workspace } from '../workspace';
import { type CaseEdits, editedCase } from './add';
import { approveIntake, rejectIntake } from './intake';
import { changeIntake, openQueue } from './queue';
import { leaveSet } from './remove';

interface About {
  id: string;
  by: Person;
}

interface Said {
  answer: Settled['answer'];
  note?: string;
  edits?: CaseEdits;
}

const HOUR_MS = 3_600_000;

/** The store keeps nothing of an answered case, as it may be private. So what an undo needs is in memory alone. */
const answered = new LRUCache<string, { waiting: Waiting; said: Said }>({
  max: 1000,
  ttl: HOUR_MS,
  ttlAutopurge: true,
});

const keyOf = ({ path }: SuiteFile, { id, by }: About) => JSON.stringify([path, id, personKey(by.name)]);

/** The page shows a metadata field's name masked, so an edit under that name must replace the field itself. */
function underOwnNames({ config }: SuiteFile, { case: { metadata } }: Waiting, edits?: CaseEdits) {
  const [given, mask] = [edits?.metadata, createMask(config.patterns)];
  if (!given) return edits;
  const replaced = Object.keys(metadata).filter((name) => Object.hasOwn(given, mask(name)));
  return { ...edits, metadata: { ...Object.fromEntries(replaced.map((name) => [name, null])), ...given } };
}

/** The case's last answer, if this person gave it. */
function ownLastAnswer({ settled }: Queue, { id, by }: About): Settled | undefined {
  const last = settled.findLast((one) => one.id === id);
  return last && personKey(last.by.name) === personKey(by.name) ? last : undefined;
}

/** The store keeps no edits, so an answer with some cannot be known for the same. */
function isOnRecord(queue: Queue, about: About, { answer, note, edits = {} }: Said): boolean {
  const last = ownLastAnswer(queue, about);
  return last?.answer === answer && last.note === note && Object.keys(edits).length === 0;
}

/** Answers one case, so that the answer can be undone. The same answer again changes nothing: its reply may have been lost. */
export async function answerIntake(workspace: Workspace, suite: SuiteFile, about: About, said: Said): Promise<void> {
  const queue = await openQueue(workspace, suite.config.name);
  const waiting = queue.waiting.find((one) => one.case.id === about.id);
  const earlier = answered.get(keyOf(suite, about));
  if (!waiting && (earlier ? fingerprint(earlier.said) === fingerprint(said) : isOnRecord(queue, about, said))) return;
  const edits = waiting && underOwnNames(suite, waiting, said.edits);
  const options = { suite: suite.path, ids: [about.id], by: about.by, note: said.note, edits };
  await (said.answer === 'approve' ? approveIntake : rejectIntake)(workspace, options);
  if (waiting) answered.set(keyOf(suite, about), { waiting, said });
}

/** Without its text a case cannot wait again. But a rejection can be lifted, which would keep its input out for good. */
function undoForgotten(queue: Queue, about: About): void {
  const last = ownLastAnswer(queue, about);
  if (!last) throw new InputError(`Case ${quoted(about.id)} has no answer of yours to undo.`);
  if (last.answer === 'approve') {
    throw new InputError(
      `Your approval of ${quoted(about.id)} stands: an hour has passed, or the server has restarted. To take the case out, delete it from the suite's case file.`,
    );
  }
  queue.settled = queue.settled.filter((one) => one !== last);
}

/** The case waits again, as it did before this person's answer. If `waits` is false, it has to be proposed again. */
export async function undoIntake(workspace: Workspace, suite: SuiteFile, about: About): Promise<{ waits: boolean }> {
  const { id, by } = about;
  const waits = await changeIntake(workspace, suite.path, async (set, queue) => {
    if (queue.waiting.some((one) => one.case.id === id)) throw new InputError(`A case ${quoted(id)} waits already.`);
    const earlier = answered.get(keyOf(suite, about));
    if (!earlier) {
      undoForgotten(queue, about);
      return false;
    }
    const { waiting, said } = earlier;
    if (said.answer === 'approve') {
      await leaveSet(workspace, set, [editedCase(waiting.case, underOwnNames(suite, waiting, said.edits))], {
        by,
        reason: 'The approval was undone.',
      });
    }
    const last = queue.settled.findLast((one) => one.id === id);
    queue.settled = queue.settled.filter((one) => one !== last);
    queue.waiting.push(waiting);
    return true;
  });
  answered.delete(keyOf(suite, about));
  return { waits };
}
