import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { posix } from 'node:path';
import { fingerprint } from '../common/hash';
import { shortHash } from '../common/words';
import type { Pins } from '../model/experiment';
import type { SuiteFile } from './file';

export async function hashFile(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const bytes of createReadStream(path)) hash.update(bytes);
  return hash.digest('hex');
}

/** A file's key in `Pins.files`, from its path from the suite's folder: the same on every system. */
export const pinName = (file: string) => posix.normalize(file.replaceAll('\\', '/'));

/** Waivers, quarantine and webhooks are left out, as they change no result; so is a name that only the folder gave. */
export function makePins({ config, writtenName }: SuiteFile, parts: Pick<Pins, 'cases' | 'files' | 'revision'>): Pins {
  const { waivers: _waivers, quarantine: _quarantine, notify: _notify, $schema: _schema, ...pinned } = config;
  // Left out at its default, so that a run of a release without this key keeps its pins.
  const gate = { ...pinned.gate, max_drop: pinned.gate.max_drop === 0 ? undefined : pinned.gate.max_drop };
  const pins = { suite: fingerprint({ ...pinned, gate, name: writtenName }), ...parts };
  return { ...pins, digest: fingerprint(pins) };
}

/** The hash of some settings and of the pinned content of `files`. */
export function versionOf(config: unknown, files: string[], pins: Pick<Pins, 'files'>): string {
  const names = [...new Set(files.map(pinName))].filter((name) => Object.hasOwn(pins.files, name)).sort();
  return fingerprint([config, names.map((name) => [name, pins.files[name]])]);
}

const MOST_FILES_NAMED = 10;

function fileChanges(before: Pins['files'], now: Pins['files']): string[] {
  const changes = [...new Set([...Object.keys(before), ...Object.keys(now)])].sort().flatMap((name) => {
    if (!Object.hasOwn(before, name)) return [`the file ${name} is new`];
    if (!Object.hasOwn(now, name)) return [`the file ${name} is gone, or no longer named`];
    return before[name] === now[name] ? [] : [`the file ${name} changed`];
  });
  const more = changes.length - MOST_FILES_NAMED;
  return more > 1 ? [...changes.slice(0, MOST_FILES_NAMED), `${more} more files differ`] : changes;
}

/** What differs between two sets of pins, in plain words; empty if nothing does. */
export function pinChanges(before: Pins, now: Pins): string[] {
  const short = (revision: string | null) => revision?.replace(/^([0-9a-f]{12})[0-9a-f]{28,}/, '$1') ?? 'none';
  return [
    ...(before.suite === now.suite ? [] : ['the suite changed']),
    ...(before.cases === now.cases
      ? []
      : [`the cases changed (set version ${shortHash(before.cases)} is now ${shortHash(now.cases)})`]),
    ...fileChanges(before.files, now.files),
    ...(before.revision === now.revision
      ? []
      : [`the revision changed (${short(before.revision)} is now ${short(now.revision)})`]),
  ];
}
