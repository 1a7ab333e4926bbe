import type { Loosening } from '../../model/suite-change';

export interface ListedExemption {
  kind: 'waiver' | 'quarantine';
  case_id: string;
  owner: string;
  expires: string;
  graders?: string[];
}

/** The waivers and quarantine that a suite file lists. */
export type ExemptionLists = Record<
  'waivers' | 'quarantine',
  (Omit<ListedExemption, 'kind' | 'case_id'> & { cases: string[] })[]
>;

export function listedExemptions({ waivers, quarantine }: ExemptionLists): ListedExemption[] {
  const lists = [['waiver', waivers] as const, ['quarantine', quarantine] as const];
  return lists.flatMap(([kind, entries]) =>
    entries.flatMap(({ cases, ...terms }) => cases.map((case_id) => ({ kind, case_id, ...terms }))),
  );
}

/** Those of `now` that excuse more, or for longer, than `before` did: a change must not waive its own failure unseen. */
export function newExemptions(before: ListedExemption[], now: ListedExemption[]): Loosening[] {
  const covers = (old: ListedExemption, { kind, case_id, expires, graders = [] }: ListedExemption) =>
    old.kind === kind &&
    old.case_id === case_id &&
    old.expires >= expires &&
    graders.every((one) => old.graders?.includes(one));
  return now
    .filter((exemption) => !before.some((old) => covers(old, exemption)))
    .map(({ kind, case_id, ...terms }) => ({ subject: kind, name: case_id, before: null, after: { ...terms } }));
}
