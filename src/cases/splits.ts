import { keyword, looseName } from '../files/names';
import type { Case } from '../model/case';

export const SPLITS = ['dev', 'held_out', 'challenge'] as const;

export type Split = (typeof SPLITS)[number];

const BY_SPELLING = new Map<string, Split>([
  ['dev', 'dev'],
  ['development', 'dev'],
  ['heldout', 'held_out'],
  ['holdout', 'held_out'],
  ['challenge', 'challenge'],
]);

/** The split that a name stands for in any spelling, such as `Held Out`. */
export function splitNamed(name: unknown): Split | undefined {
  return typeof name === 'string' ? BY_SPELLING.get(looseName(keyword(name).replace(/\p{Pd}/gu, '-'))) : undefined;
}

export const isHeldOut = ({ metadata }: Pick<Case, 'metadata'>) =>
  [metadata.split].flat().some((name) => splitNamed(name) === 'held_out');
