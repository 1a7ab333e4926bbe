import type { ReviewCard } from '../../app/people/review-card';
import { oneLine } from '../../common/printable';
import type { Waiting } from '../../gate/types';
import type { Role } from '../../model/role';
import { columns, hanging, type Screen } from '../../report/terminal';
import type { Cause } from '../../review/causes';
import { recordWords } from '../handlers/people/answer-text';
import { distinctSamples } from './card';
import type { Stop } from './queue';

const KEYS = {
  a: ['accept', 'The failure is read, and may ship. It stays a failure.'],
  r: ['reject', 'The case blocks this change.'],
  p: ['pass', 'Your verdict, where one is asked for or in place of a judge’s.'],
  f: ['fail', 'Likewise.'],
  v: ['uncover', 'Show a held-out case. The look is recorded.'],
  c: ['cause', 'Choose why it fails, before you answer. 1 to 7 choose at once.'],
  n: ['note', 'Write a note, before you answer.'],
  u: ['undo', 'Withdraw the answer that you gave here.'],
  m: ['more', 'Print the whole case, with raw responses and attempts.'],
  s: ['skip', 'Leave it for later; also →.'],
  b: ['back', 'Go to the one before; also ←.'],
  q: ['quit', 'Every answer is already saved.'],
  '?': ['help', ''],
} as const;

export type Key = keyof typeof KEYS;

export interface Target {
  grader: string;
  role: Role;
  repeat: number;
  words: string;
}

/** The verdicts that `p` and `f` could stand for: the one that is asked for, or else the candidate's that people may decide. */
export function targetsOf(card: ReviewCard, item: Waiting): Target[] {
  if (item.kind === 'verdict')
    return [{ grader: item.grader, role: item.role, repeat: item.repeat, words: item.grader }];
  const samples = distinctSamples(card, 'candidate');
  return samples.flatMap(({ sample: { role, repeat, verdicts } }) =>
    verdicts
      .filter(({ by }) => by === 'judge' || by === 'human')
      .map(({ grader }) => ({
        grader,
        role,
        repeat,
        words: samples.length > 1 ? `${grader}, repeat ${repeat}` : grader,
      })),
  );
}

export function keysFor(card: ReviewCard, { item, given }: Stop): Key[] {
  const reading = item.kind === 'reading';
  const undo: Key[] = given.length > 0 ? ['u'] : [];
  // Nothing that could let a case through is offered before it has been seen.
  if (card.covered) return ['v', ...(reading ? (['r'] as const) : []), ...undo, 's', 'b', 'q', '?'];
  const answers: Key[] = [
    ...(reading ? (['a', 'r'] as const) : []),
    ...(targetsOf(card, item).length > 0 ? (['p', 'f'] as const) : []),
  ];
  return [...answers, 'c', 'n', ...undo, 'm', 's', 'b', 'q', '?'];
}

/** What is saved, what will go with the next answer, and the keys. */
export function footerLines({ given, cause, note }: Stop, keys: Key[], screen: Screen): string[] {
  const { bold, green } = screen.colors;
  const draft = [cause && `cause: ${cause}`, note && `note: ${note}`].filter(Boolean).join('; ');
  return [
    ...given.slice(-1).map((record) => green(`Saved: ${oneLine(recordWords(record))}`)),
    ...(draft ? [hanging('With your answer: ', oneLine(draft), screen)] : []),
    hanging('', keys.map((key) => `${bold(key)}\u00a0${KEYS[key][0]}`).join('  '), screen).replaceAll('\u00a0', ' '),
  ];
}

export const helpLines = () => columns(Object.entries(KEYS).map(([key, words]) => [`  ${key}`, ...words])).slice(0, -1);

export const causeLines = (causes: Cause[]) =>
  columns(
    causes.map(({ cause, kind, meaning }, at) => [
      `  ${at + 1}`,
      oneLine(cause),
      kind === 'stage' ? 'a stage' : meaning,
    ]),
    'rll',
  );
