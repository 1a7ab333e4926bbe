import { useSyncExternalStore } from 'react';
import { parseJson, stringifyJson } from '../../common/json';
import type { Answered } from '../../server/api-types';
import { refresh } from '../api/hooks';
import { draftsOf, store } from '../ui/stored';
import { describe, undo, type Write } from './kinds';

/** Where an answer was given, for one that came from an answer bar. */
export interface Place {
  /** The key of its question's note. */
  draft: string;
  path: string;
}

export interface Saved extends Partial<Place> {
  scope: string;
  said: string;
  at: number;
  sent: Write;
  records: string[];
  /** The note, cause and edits that went with it, by their keys. */
  drafts: [string, string][];
}

interface History {
  /** What this tab has saved and not taken back, oldest first. */
  saved: Saved[];
  /** Set while the last thing that happened is not the last of `saved`. */
  since?: { scope: string; said: string; what: 'Undone' | 'Not saved' };
}

const HISTORY = 'history:';
const KEPT_ANSWERS = 100;

let history: History = { saved: [] };
let storageKey = HISTORY;
let isSignedOut = false;
const listeners = new Set<() => void>();

function change(next: History): void {
  // An answer can still be on its way.
  if (isSignedOut) return;
  history = next;
  try {
    sessionStorage.setItem(storageKey, stringifyJson({ ...next, saved: next.saved.slice(-KEPT_ANSWERS) }));
  } catch {
    // The tab's storage is full. What it still holds would offer an earlier answer as the last.
    sessionStorage.removeItem(storageKey);
  }
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const useHistory = () => useSyncExternalStore(subscribe, () => history);

/** Takes up what this person did in this tab before it was loaded again, or before their sign-in lapsed. */
export function restoreHistory(person: string): void {
  storageKey = HISTORY + person;
  change(parseJson<History>(sessionStorage.getItem(storageKey) ?? '{"saved":[]}'));
}

export function forgetHistory(): void {
  isSignedOut = true;
  sessionStorage.clear();
}

/** For an answer that arrived without its reply. It cannot be undone here, and no earlier one may go in its place. */
export function noteUntraced(sent: Write): void {
  const scope = describe(sent)?.scope;
  change({ saved: history.saved.filter((one) => one.scope !== scope) });
}

function noteWithdrawal(record: string): void {
  const ended = history.saved.find(({ records }) => records.includes(record));
  if (ended) noteUndone(ended);
}

function noteUndone(ended: Saved): void {
  const { scope, said } = ended;
  change({ saved: history.saved.filter((one) => one !== ended), since: { scope, said, what: 'Undone' } });
}

export function noteFailure(sent: Write): void {
  const about = describe(sent);
  if (about) change({ ...history, since: { ...about, what: 'Not saved' } });
}

/** The answer's drafts are cleared, and come back if it is undone. */
export function noteSaved(sent: Write & Partial<Place>, response: unknown): void {
  if (sent.route === 'POST /api/runs/:run/withdrawals') noteWithdrawal((sent.args.body as { record: string }).record);
  const about = describe(sent);
  if (!about) return;
  const { route, args, draft, path } = sent;
  const drafts = Object.values(draft ? draftsOf(draft) : {}).map((key): [string, string] => [
    key,
    localStorage.getItem(key) ?? '',
  ]);
  for (const [key] of drafts) store(key, '');
  const records = (response as Partial<Answered>).records?.map(({ hash }) => hash) ?? [];
  // An answer that was replaced does not come back, so there is nothing left of it to undo.
  const others = history.saved.filter((one) => !draft || one.draft !== draft);
  change({ saved: [...others, { ...about, draft, path, at: Date.now(), sent: { route, args }, records, drafts }] });
}

/** What `undoLast` would undo. After an answer that failed it is nothing, or an earlier one would go in its place. */
export function lastIn({ saved, since }: History, scope: string): Saved | undefined {
  return since?.scope === scope && since.what === 'Not saved'
    ? undefined
    : saved.findLast((one) => one.scope === scope);
}

export async function undoLast(scope: string): Promise<{ path?: string; notice?: string }> {
  const last = lastIn(history, scope);
  if (!last) return {};
  const notice = await undo(last.sent, last.records);
  if (isSignedOut) return {};
  for (const [key, text] of last.drafts) if (text) store(key, text);
  await refresh();
  noteUndone(last);
  return typeof notice === 'string' ? { notice } : { path: last.path };
}
