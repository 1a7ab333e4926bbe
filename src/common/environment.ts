const seen = new Map<string, string>();

/** The variables that were set or changed since the last call. */
export function changedVariables(): [name: string, value: string][] {
  const changed: [string, string][] = [];
  // Several times quicker than `Object.entries`, and this runs for each sample of a module.
  for (const name of Object.getOwnPropertyNames(process.env)) {
    const value = process.env[name] ?? '';
    if (seen.get(name) !== value) changed.push([name, value]);
    seen.set(name, value);
  }
  return changed;
}
