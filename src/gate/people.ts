import { groupBy } from '../common/collections';
import type { JsonObject } from '../common/json';
import { matchesWhere } from '../common/where';
import { type Hashed, type Label, type Review, recordsOf } from '../review/records';
import type { GateConfig } from './schema';
import type { Quorum } from './types';

export interface Requirement {
  count: number;
  names: string[] | null;
  blind: boolean;
}

const ANY_ONE: Requirement[] = [{ count: 1, names: null, blind: false }];

/** `Ana` and `ana` are one person, and cannot make up two reviewers. */
export const personKey = (name: string): string => name.normalize('NFKC').trim().replace(/\s+/g, ' ').toLowerCase();

const isAmong = (names: string[], name: string) => names.some((one) => personKey(one) === personKey(name));

/** Every entry of `reviewers` that a case matches must be met. */
export function requirementsFor(gate: GateConfig, fields: JsonObject): Requirement[] {
  const matching = gate.reviewers.filter(({ where }) => matchesWhere(fields, where));
  if (matching.length === 0) return ANY_ONE;
  return matching.map(({ count, names, blind = false }) => ({
    count: count ?? names?.length ?? 1,
    names: names ?? null,
    blind,
  }));
}

export function mayAnswer(requirements: Requirement[], name: string): boolean {
  return requirements.some(({ names }) => !names || isAmong(names, name));
}

/** The named people who have not answered; `null` when there are none. */
export function yetToAnswer(requirements: Requirement[], answered: string[]): string[] | null {
  const left = requirements.flatMap(({ names }) => names ?? []).filter((name) => !isAmong(answered, name));
  return left.length > 0 ? [...new Set(left)] : null;
}

export function quorumOf(requirements: Requirement[], answered: string[]): Quorum {
  const missing = ({ count, names }: Requirement) =>
    count - answered.filter((name) => !names || isAmong(names, name)).length;
  const unmet = requirements.filter((requirement) => missing(requirement) > 0);
  return { answered, needed: Math.max(0, ...unmet.map(missing)), names: yetToAnswer(unmet, answered) };
}

export type Withdrawals = Map<string, { by: { name: string } }[]>;

export function withdrawalsIn(records: readonly Hashed[]): Withdrawals {
  return groupBy(recordsOf(records, 'withdrawal'), (withdrawal) => withdrawal.record);
}

/** Each person's last answer, oldest first, unless they withdrew it. An answer that was replaced does not come back. */
export function standing<Answer extends Hashed<Review | Label>>(answers: Answer[], withdrawals: Withdrawals): Answer[] {
  const last = new Map<string, Answer>();
  for (const answer of answers) {
    last.delete(personKey(answer.by.name));
    last.set(personKey(answer.by.name), answer);
  }
  return [...last]
    .filter(([author, { hash }]) => !withdrawals.get(hash)?.some(({ by }) => personKey(by.name) === author))
    .map(([, answer]) => answer);
}
