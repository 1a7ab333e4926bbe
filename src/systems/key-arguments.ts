import { scryptSync } from 'node:crypto';
import {
  isNamedSecret,
  isSecret,
  type NamedValue,
  namedValues,
  type PlacedValue,
  secretsWithin,
} from '../common/secret-shapes';
import { keepSecret, noticeVariable } from '../common/secrets';

const FLAG = /^--?[\w-]+$/;
const WHOLE = /^(?!-)(?<value>.+)$/dgs;
const ASSIGNED = /^(?<name>[\w-]+)=(?<value>.+)$/dgs;
/** `--api-key X`, `API_KEY=X` or `X-Api-Key: X` within one argument, such as a shell's script. */
const WITHIN = /(?<![^\s"'])(?<name>--?[\w-]+(?= )|[\w-]+(?=[=:]))(?:[ =]|: )["']?(?=(?<value>[^\s"'-][^\s"']*))/dg;
const STAND_IN = /\[\w+_[\dA-F]{8}\]/g;

const keyByStandIn = new Map<string, string>();

/** In the order that they stand, the longest first. */
function keysIn(argument: string, before = ''): PlacedValue[] {
  const named = [
    ...namedValues(argument, WHOLE, FLAG.test(before) ? before : ''),
    ...namedValues(argument, ASSIGNED),
    ...namedValues(argument, WITHIN),
  ];
  const keys = named.filter(({ name, value }) => isNamedSecret(name, value) || isSecret(name, value));
  return [...keys, ...secretsWithin(argument)].sort((a, b) => a.start - b.start || b.value.length - a.value.length);
}

/** Two keys never share a stand-in, and every process makes the same one. The hash is slow, as passwords are short. */
function standInFor({ name, value }: NamedValue): string {
  const label = `${name || 'KEY'}_${scryptSync(value, 'docket', 4).toString('hex').toUpperCase()}`;
  keyByStandIn.set(`[${label}]`, value);
  if (isSecret('PASSWORD', value)) keepSecret(value, label);
  noticeVariable(label, value);
  return `[${label}]`;
}

/** A command with a stand-in for each key among its arguments. This is what is pinned, stored and shown. */
export function withoutKeys(run: string[]): string[] {
  return run.map((argument, at) => {
    let hidden = '';
    let done = 0;
    for (const key of keysIn(argument, run[at - 1])) {
      if (key.start < done) continue;
      hidden += argument.slice(done, key.start) + standInFor(key);
      done = key.start + key.value.length;
    }
    return hidden + argument.slice(done);
  });
}

/** The command as its suite has it. Any process that starts it has read that suite. */
export function withKeys(run: string[]): string[] {
  return run.map((argument) => argument.replace(STAND_IN, (standIn) => keyByStandIn.get(standIn) ?? standIn));
}
