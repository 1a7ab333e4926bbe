import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { cacheFolder } from '../common/cache-folder';

/** The hash of the bundle that this launcher was built for. V8 itself compares only the source's length. */
declare const BUNDLE_HASH: string;

function readCode(file: string): Buffer | undefined {
  try {
    const kept = readFileSync(file);
    return kept.toString('latin1', 0, BUNDLE_HASH.length) === BUNDLE_HASH
      ? kept.subarray(BUNDLE_HASH.length)
      : undefined;
  } catch {
    return undefined;
  }
}

function writeCode(file: string, script: Script): void {
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(`${file}.${process.pid}`, Buffer.concat([Buffer.from(BUNDLE_HASH), script.createCachedData()]), {
      flush: true,
    });
    renameSync(`${file}.${process.pid}`, file);
  } catch {
    // A cache that cannot be written costs only time.
  }
}

/**
 * Runs a bundle with the code that V8 compiled for this `use` of it before: Node 20 has no such cache of its own.
 * Gives a function that keeps what has been compiled by then, if there was nothing to go by.
 */
export function runBundle(filename: string, use: string): () => void {
  const file = join(cacheFolder(), 'compiled', `${process.version}-${process.arch}-${use}`);
  const cachedData = readCode(file);
  const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData });
  script.runInThisContext()(createRequire(filename), filename, dirname(filename), {});
  let kept = cachedData !== undefined && !script.cachedDataRejected;
  return () => {
    if (!kept) writeCode(file, script);
    kept = true;
  };
}
