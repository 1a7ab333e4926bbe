import { pushTo } from '../../common/collections';
import { canonicalJson, type Json, type JsonObject, parseJson } from '../../common/json';
import { PROPERTY_FIELDS } from '../../graders/properties/expectations';
import { slug, unusedName } from '../templates/suite-text';
import type { Check, ImportedCase } from './conversion';

/** The metadata field that names the graders of a case. */
export const CHECKS_FIELD = 'checks';
const MOST_FIXED = 10;
const LONGEST_INLINE = 500;

interface Group {
  check: Check;
  values: Map<ImportedCase, Json | undefined>;
}

/** Puts the plainer grader in place of each check whose kind has few different ones. */
function withFixedGraders(cases: ImportedCase[]): (check: Check) => Check {
  const kinds = new Map<string, Set<string>>();
  for (const { name, fixed } of cases.flatMap(({ checks }) => checks))
    if (fixed) kinds.set(name, (kinds.get(name) ?? new Set<string>()).add(canonicalJson(fixed)));
  // A tracked score stays with one grader, so that it has one mean.
  const isFew = ({ name, isTracked }: Check) => (kinds.get(name)?.size ?? 0) <= (isTracked ? 1 : MOST_FIXED);
  return (check) => (check.fixed && isFew(check) ? { name: check.name, grader: check.fixed } : check);
}

function groupsOf(cases: ImportedCase[]): Group[] {
  const settled = withFixedGraders(cases);
  const groups = new Map<string, Group>();
  for (const one of cases) {
    // A case's second check of a kind goes to a second grader of that kind.
    const seen = new Map<string, number>();
    for (const check of one.checks.map(settled)) {
      const kind = canonicalJson([check.name, check.grader]);
      const key = kind + seen.set(kind, (seen.get(kind) ?? 0) + 1).get(kind);
      const group = groups.get(key) ?? { check, values: new Map() };
      groups.set(key, group);
      group.values.set(one, check.value);
    }
  }
  return [...groups.values()];
}

/** The value that all cases of a group expect, if the suite file can hold it as it is. */
function sharedValue({ check: { value }, values }: Group): Json | undefined {
  const text = canonicalJson(value);
  const fits = text.length <= LONGEST_INLINE && !text.includes('__proto__');
  if (!fits || JSON.stringify(parseJson(text)) !== text) return undefined;
  return [...values.values()].every((other) => canonicalJson(other) === text) ? value : undefined;
}

/** A few graders for all cases: each case names its own, and keeps what they expect in its reference. */
export function gatherGraders(cases: ImportedCase[]) {
  const graders: Record<string, JsonObject> = {};
  const namesOf = new Map<ImportedCase, string[]>();
  const referenceOf = new Map<ImportedCase, JsonObject>();
  const taken = new Set<string>(PROPERTY_FIELDS);
  const unaided: [JsonObject, Group][] = [];
  for (const group of groupsOf(cases)) {
    const { check, values } = group;
    const label = slug(check.name, 'check');
    const name = unusedName(label === 'human' && check.grader.type !== 'human' ? 'human_check' : label, taken);
    const grader = { ...check.grader };
    const shared = sharedValue(group);
    const isScoped = values.size < cases.length;
    if (shared !== undefined) grader.value = shared;
    else if (check.value !== undefined) grader.reference = name;
    else if (grader.type === 'judge') unaided.push([grader, group]);
    if (isScoped) grader.where = { [CHECKS_FIELD]: name };
    graders[name] = grader;
    for (const [one, value] of values) {
      if (isScoped) pushTo(namesOf, one, name);
      if (shared === undefined && value !== undefined) referenceOf.set(one, { ...referenceOf.get(one), [name]: value });
    }
  }
  // A judge that names no part of the reference would be shown what the other checks expect.
  for (const [grader, { values }] of unaided)
    if ([...values.keys()].some((one) => referenceOf.has(one))) grader.value = 'There is no reference.';
  return { graders, namesOf, referenceOf };
}
