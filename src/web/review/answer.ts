import type { Waiting } from '../../gate/types';
import type { Answered } from '../../server/api-types';
import { call } from '../api/client';
import { store } from '../ui/stored';

export interface Answer {
  word: 'accept' | 'reject' | 'pass' | 'fail';
  ask?: Waiting;
  cause?: string;
  note?: string;
  /** Where the note is kept until the server has it. */
  draft: string;
  /** The case as it was on screen. If a retry has changed it since, the review is refused. */
  seen: string;
}

export const DONE: Record<Answer['word'], string> = {
  accept: 'accepted',
  reject: 'rejected',
  pass: 'passed',
  fail: 'failed',
};

export async function sendAnswer(
  run: string,
  id: string,
  { word, ask, cause, note, draft, seen }: Answer,
): Promise<Answered> {
  const said = { cause, note };
  const answered = await (ask?.kind === 'verdict'
    ? call('POST /api/runs/:run/labels', {
        run,
        body: { case: id, grader: ask.grader, role: ask.role, repeat: ask.repeat, verdict: word as 'pass', ...said },
      })
    : call('POST /api/runs/:run/reviews', { run, body: { cases: [id], answer: word as 'accept', seen, ...said } }));
  store(draft, '');
  return answered;
}

/** What tells one question about a case from another. */
export const askKey = (ask?: Waiting) =>
  ask?.kind === 'verdict' ? `${ask.role}.${ask.repeat}.${ask.grader}` : undefined;

/** A verdict is on one repeat's output, and a review on the whole case. */
export const repeatOf = (ask?: Waiting) => (ask?.kind === 'verdict' ? ask.repeat : undefined);

export const isAbout = (ask: Waiting | undefined, repeat: number | undefined) =>
  ask?.kind !== 'verdict' || ask.repeat === repeat;
