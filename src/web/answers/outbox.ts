import { parseJson, stringifyJson } from '../../common/json';
import type { Hashed } from '../../model/records';
import { personKey } from '../../review/quorum';
import type { Me } from '../../server/api-types';
import { Failure, request, watchWrites } from '../api/client';
import { ME, noticeSignOut, queries, refresh } from '../api/hooks';
import { askKey } from '../review/answer';
import { store, storedUnder, useStoredUnder } from '../ui/stored';
import { noteFailure, noteSaved, noteUntraced, type Place, useHistory } from './history';
import { describe, type Write } from './kinds';

export interface Given extends Write, Partial<Place> {
  /** Of an answer in a run: the case, the question, and the person's own answers to the case so far. */
  after?: { id: string; ask?: string; answers: string[] };
}

/** An answer is in the browser's storage from the key press until the server has it. */
export interface Unsent extends Given {
  key: string;
  person: string;
  at: number;
  /** Why the last try failed. A lapsed sign-in is no failure: the answer waits for the next. */
  failure?: { status: number; message: string };
}

const UNSENT = 'unsent:';

const me = () => personKey(queries.getQueryData<Me>(ME)?.name ?? '');
const keep = (one: Unsent) => store(one.key, stringifyJson(one));
const parsed = (lines: string[]) => lines.map((line) => parseJson<Unsent>(line)).sort((a, b) => a.at - b.at);
const isCurrent = ({ key, at }: Unsent) => parsed(storedUnder(key))[0]?.at === at;

export const discard = ({ key }: Unsent) => store(key, '');

export const ownAnswers = (records: Hashed[], person: string) =>
  records.flatMap((one) =>
    (one.kind === 'review' || one.kind === 'label') && personKey(one.by.name) === personKey(person) ? one.hash : [],
  );

function unsentOf(given: Given): Unsent {
  const key = UNSENT + JSON.stringify([me(), given.draft ?? stringifyJson(given)]);
  return { ...given, key, person: me(), at: Date.now() };
}

/** An answer may have arrived although its reply did not, and must not then overrule what its giver has said since. */
async function isOvertaken({ args: { run }, after, person }: Unsent): Promise<boolean> {
  if (!run || !after) return false;
  const { waiting_for_me, records } = await request('GET /api/runs/:run/case', {
    run,
    query: { id: after.id, limit: 1, skip_extra: true },
  });
  if (waiting_for_me.some((ask) => askKey(ask) === after.ask)) return false;
  return ownAnswers(records, person).some((hash) => !after.answers.includes(hash));
}

async function deliver(one: Unsent, { again }: { again: boolean }): Promise<void> {
  // Another person may have signed in, or another tab have sent it.
  if (one.person !== me() || !isCurrent(one)) return;
  try {
    if (again && (await isOvertaken(one))) noteUntraced(one);
    else noteSaved(one, await request(one.route, one.args as never));
    if (isCurrent(one)) discard(one);
  } catch (error) {
    const { status = 0, message } = error as Failure;
    noticeSignOut(error as Error);
    if (status !== 401 && isCurrent(one)) keep({ ...one, failure: { status, message } });
    noteFailure(one);
    throw error;
  } finally {
    void refresh();
  }
}

let sending: Promise<unknown> = Promise.resolve();

/** One at a time, so that answers are stored in the order that they were given. */
function enqueue(one: Unsent, options: { again: boolean }): Promise<void> {
  keep({ ...one, failure: undefined });
  const delivery = sending.then(() => deliver(one, options));
  sending = delivery.catch(() => undefined);
  return delivery;
}

export const allSent = () => sending;

/** A caller need not wait: an answer that fails is named on every page until it is sent or discarded. */
export const give = (given: Given) => enqueue(unsentOf(given), { again: false });

export const sendAgain = (one: Unsent) => void enqueue(one, { again: true });

/** One that the server turned down would only be turned down again. */
export const isRefused = ({ failure }: Unsent) =>
  failure !== undefined && failure.status >= 400 && failure.status < 500;

export function sendKept(): void {
  for (const one of parsed(storedUnder(UNSENT))) if (one.person === me() && !isRefused(one)) sendAgain(one);
}

// A dialog sends its answer itself, and keeps it on screen if that fails. Only the sign-in page takes it away.
watchWrites((route, args, outcome) => {
  const sent = { route, args };
  if ('response' in outcome) return noteSaved(sent, outcome.response);
  if (describe(sent) && outcome.error instanceof Failure && outcome.error.status === 401) keep(unsentOf(sent));
});

/** Those of one person, or of anyone. */
export function useUnsent(person?: string): Unsent[] {
  const all = parsed(useStoredUnder(UNSENT).split('\n').filter(Boolean));
  return all.filter((one) => person === undefined || one.person === personKey(person));
}

/** Whether a question has an answer that a list which was read at `readAt` does not know of yet. */
export function useIsAnswered(person: string, readAt: number): (draft: string) => boolean {
  const onTheWay = useUnsent(person).filter(({ failure }) => !failure);
  const saved = useHistory().saved.filter(({ at }) => at >= readAt);
  const drafts = new Set([...onTheWay, ...saved].map(({ draft }) => draft));
  return (draft) => drafts.has(draft);
}
