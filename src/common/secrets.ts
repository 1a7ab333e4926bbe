import { mapLeaves, stringifyJson } from './json';

/** Shorter values are placeholders such as `none`, and scrubbing them would rewrite ordinary answers. */
const SHORTEST_SECRET = 8;
const SECRET_NAME = /(^|_)(API_?KEY|SECRET|SECRET_(ACCESS_)?KEY|TOKEN|PASSWORD)$/i;
/** Such as the `postgres` or `password` of a CI job's own database. */
const PLAIN_WORD = /^[A-Za-z][a-z]{0,11}$/;

const escaped = (text: string) => JSON.stringify(text).slice(1, -1);

/** Each spelling of a secret that this process has seen, and the name of its variable. */
const known = new Map<string, string>();

export function keepSecret(value: string, name: string): void {
  if (value.length < SHORTEST_SECRET) return;
  for (const spelling of [value, escaped(value), encodeURIComponent(value)]) known.set(spelling, name);
}

/** Reads an environment variable whose value must never be written anywhere. */
export function readSecret(name: string): string | undefined {
  const value = process.env[name]?.trim();
  if (value) keepSecret(value, name);
  return value || undefined;
}

// A system's own code can echo a key that no suite names.
for (const [name, value = ''] of Object.entries(process.env)) {
  if (SECRET_NAME.test(name) && !PLAIN_WORD.test(value)) readSecret(name);
}

/** The variables whose values stand in any of these values. */
export function secretsIn(values: unknown[]): string[] {
  if (known.size === 0) return [];
  const found = new Set<string>();
  for (const value of values) {
    const text = stringifyJson(value);
    for (const [secret, name] of known) if (text.includes(escaped(secret))) found.add(name);
  }
  return [...found];
}

/** The value that `scrub` replaces by `[name]`, if this process has it. */
export function secretNamed(name: string): string | undefined {
  return [...known].find(([, own]) => own === name)?.[0];
}

export function scrub(text: string): string {
  let clean = text;
  for (const [secret, name] of known) clean = clean.replaceAll(secret, `[${name}]`);
  return clean;
}

/** A value as JSON, with every known secret replaced by the name of its variable. */
export function scrubbedJson(value: unknown): string {
  const text = stringifyJson(value);
  if (![...known.keys()].some((secret) => text.includes(escaped(secret)))) return text;
  const clean = stringifyJson(mapLeaves(value, (leaf) => (typeof leaf === 'string' ? scrub(leaf) : leaf)));
  // What is left stands in an object's key.
  return clean.replace(/"(?:[^"\\]|\\.)*"/g, scrub);
}
