import type { SuiteConfig } from '../schema';
import type { Loosening } from './types';

export interface ListedExcuse {
  kind: 'waiver' | 'quarantine';
  case_id: string;
  owner: string;
  expires: string;
  graders?: string[];
}

export function listedExcuses({ waivers, quarantine }: Pick<SuiteConfig, 'waivers' | 'quarantine'>): ListedExcuse[] {
  const lists = [['waiver', waivers] as const, ['quarantine', quarantine] as const];
  return lists.flatMap(([kind, entries]) =>
    entries.flatMap(({ cases, ...terms }) => cases.map((case_id) => ({ kind, case_id, ...terms }))),
  );
}

/** Those of `now` that excuse more, or for longer, than `before` did: a change must not waive its own failure unseen. */
export function newExcuses(before: ListedExcuse[], now: ListedExcuse[]): Loosening[] {
  const covers = (old: ListedExcuse, { kind, case_id, expires, graders = [] }: ListedExcuse) =>
    old.kind === kind &&
    old.case_id === case_id &&
    old.expires >= expires &&
    graders.every((one) => old.graders?.includes(one));
  return now
    .filter((excuse) => !before.some((old) => covers(old, excuse)))
    .map(({ kind, case_id, ...terms }) => ({ subject: kind, name: case_id, before: null, after: { ...terms } }));
}
