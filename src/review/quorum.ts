import { groupBy } from '../common/collections';
import type { JsonObject } from '../common/json';
import { matchesWhere } from '../common/where';
import type { PlanFormat } from '../model/experiment';
import type { Person, Requirement } from '../model/records';
import { type Hashed, recordsOf } from '../model/records';
import type { ReviewersConfig } from './schema';

interface Reviewed {
  reviewers: ReviewersConfig[];
}

const ANY_ONE: Requirement[] = [{ count: 1, names: null, blind: false }];

/** `Ana` and `ana` are one person, and cannot make up two reviewers. */
export const personKey = (name: string): string => name.normalize('NFKC').trim().replace(/\s+/g, ' ').toLowerCase();

const isAmong = (names: string[], name: string) => names.some((one) => personKey(one) === personKey(name));

function requirementsOf(entries: ReviewersConfig[]): Requirement[] {
  if (entries.length === 0) return ANY_ONE;
  return entries.map(({ count, names, blind = false }) => ({
    count: count ?? names?.length ?? 1,
    names: names ?? null,
    blind,
  }));
}

/** Every entry of `reviewers` that a case matches must be met. */
export const requirementsFor = (gate: Reviewed, fields: JsonObject): Requirement[] =>
  requirementsOf(gate.reviewers.filter(({ where }) => matchesWhere(fields, where)));

/** For what bears on every case. */
export const requirementsOfAll = (gate: Reviewed): Requirement[] => requirementsOf(gate.reviewers);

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

export type Withdrawals = Map<string, { by: Person }[]>;

export function withdrawalsIn(records: readonly Hashed[]): Withdrawals {
  return groupBy(recordsOf(records, 'withdrawal'), (withdrawal) => withdrawal.record);
}

/** Anyone can type a name, so a stated one does not speak for someone who signed in. */
export function mayOverride(later: Person, earlier: Person): boolean {
  const isProven = ({ identity }: Person) => identity === 'token' || identity === 'oidc';
  return isProven(later) || !isProven(earlier);
}

/** Each person's last answer, oldest first, unless they withdrew it. An answer that was replaced does not come back. */
export function answersInForce<Answer extends Hashed<{ by: Person }>>(
  answers: Answer[],
  withdrawals: Withdrawals,
  format: PlanFormat = 2,
): Answer[] {
  const speaksFor = (by: Person, earlier: Answer) =>
    personKey(by.name) === personKey(earlier.by.name) && (format === 1 || mayOverride(by, earlier.by));
  const isWithdrawn = (answer: Answer) => withdrawals.get(answer.hash)?.some(({ by }) => speaksFor(by, answer));
  const last = new Map<string, Answer>();
  for (const answer of answers) {
    const author = personKey(answer.by.name);
    const earlier = last.get(author);
    if (earlier && !speaksFor(answer.by, earlier) && !isWithdrawn(earlier)) continue;
    last.delete(author);
    last.set(author, answer);
  }
  return [...last.values()].filter((answer) => !isWithdrawn(answer));
}

/** Who has answered, and who has yet to. */
export interface Quorum {
  answered: string[];
  /** How many more people must answer, at least. */
  needed: number;
  /** Who they can be; `null` for anyone else. */
  names: string[] | null;
}
