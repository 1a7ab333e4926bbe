import { asText, type JsonObject } from '../common/json';
import { plural, shortHash } from '../common/words';
import type { SuiteChangeResult } from '../gate/people/suite-changes';
import type { Since } from '../model/suite-change';
import { maskJson } from '../privacy/mask-json';

export function maskSuiteChange(change: SuiteChangeResult, mask: (text: string) => string): SuiteChangeResult {
  const masked = (values: JsonObject | null) => maskJson(values, mask) as JsonObject | null;
  const name = change.subject === 'base' ? change.name : mask(change.name);
  return { ...change, name, before: masked(change.before), after: masked(change.after) };
}

const SINCE: Record<Since['kind'], (id: string) => string> = {
  release: (id) => `the release ${id}`,
  base: (id) => `the base branch at ${shortHash(id)}`,
  blocked: (id) => `the blocked run ${id}`,
  unresolved: (id) => `it held up run ${id}`,
  calibration: () => 'its calibration',
  plan: () => 'the run began',
};

function whatChanged({ subject, name, before, after }: SuiteChangeResult): string {
  const happened = after === null ? 'was removed' : 'changed';
  switch (subject) {
    case 'case':
      return `${before?.critical === true ? 'Critical case' : 'Case'} ${name} ${happened}`;
    case 'cases':
      return `${plural(Number(name), 'more case')} changed`;
    case 'grader':
      return `Grader ${name} ${happened}`;
    case 'judge':
      return `The judge of ${name} was swapped`;
    case 'gate':
      return `The gate's ${name} changed`;
    case 'setting':
      return `The suite's ${name} changed`;
    case 'waiver':
    case 'quarantine':
      return `A ${subject} for case ${name} was added`;
    case 'base':
      return 'It is unknown what changed';
  }
}

export const changeTitle = (change: SuiteChangeResult) =>
  `${whatChanged(change)} since ${SINCE[change.since.kind](change.since.id)}`;

export interface DiffLine {
  sign: '-' | '+';
  text: string;
}

/** A line for each value that is gone or new. Of a list, only the items that differ. */
export function diffLines({ before, after }: Pick<SuiteChangeResult, 'before' | 'after'>): DiffLine[] {
  const keys = [...new Set([...Object.keys(before ?? {}), ...Object.keys(after ?? {})])];
  return keys.flatMap((key) => {
    const [was, is] = [before, after].map((values) => values?.[key] ?? null);
    const areLists = Array.isArray(was) && Array.isArray(is);
    const texts = (value = was) =>
      value === null || value === undefined ? [] : (areLists ? (value as []) : [value]).map(asText);
    const [old, now] = [texts(was), texts(is)];
    const [gone, added] = [old.filter((text) => !now.includes(text)), now.filter((text) => !old.includes(text))];
    // Masking, or another order alone, can leave no item that differs.
    const [minus, plus] = gone.length + added.length > 0 ? [gone, added] : [old, now];
    return [
      ...minus.map((text): DiffLine => ({ sign: '-', text: `${key}: ${text}` })),
      ...plus.map((text): DiffLine => ({ sign: '+', text: `${key}: ${text}` })),
    ];
  });
}

export function changeState({ state, answered, rejected_by, needed, names }: SuiteChangeResult): string {
  if (state === 'rejected') return `rejected by ${rejected_by.join(', ')}`;
  if (state === 'accepted') return `accepted by ${answered.join(', ')}`;
  const who = names
    ? `${needed < names.length ? `${needed} of ` : ''}${names.join(', ')}`
    : needed === 1
      ? 'a reviewer'
      : `${needed} reviewers`;
  return `waits for ${who}${answered.length > 0 ? `; accepted by ${answered.join(', ')}` : ''}`;
}

/** Those that were accepted come last. */
export const openFirst = (changes: SuiteChangeResult[]) =>
  changes.toSorted((a, b) => Number(a.state === 'accepted') - Number(b.state === 'accepted'));
