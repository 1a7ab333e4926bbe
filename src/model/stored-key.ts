import type { SampleKey } from './sample';

// Seals cover the text of samples and grades, and exports and reports publish it, so its names are fixed: a system's
// key is `role` there, and a retry is `round`.

export interface StoredKey extends Pick<SampleKey, 'run' | 'case_id' | 'repeat'> {
  role: string;
  round: number;
  /** Absent in the first pass over the set. */
  set_round?: number;
}

export type AsStored<Keyed> = Keyed extends SampleKey ? StoredKey & Omit<Keyed, keyof SampleKey> : never;

export function asStored<Keyed extends SampleKey>(keyed: Keyed): AsStored<Keyed> {
  const { run, case_id, system, round, repeat, retry, ...rest } = keyed;
  const key: StoredKey = { run, case_id, role: system, repeat, round: retry, ...(round > 0 && { set_round: round }) };
  // Node 20 gives each object that starts with a spread and then grows a shape of its own, which slows all its readers.
  return Object.assign(key, rest) as AsStored<Keyed>;
}

export function fromStored<Keyed extends SampleKey>(stored: AsStored<Keyed>): Keyed {
  const { role, round, set_round = 0, ...rest } = stored;
  return Object.assign(rest, { system: role, round: set_round, retry: round }) as unknown as Keyed;
}
