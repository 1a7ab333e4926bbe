import { readFile, stat } from 'node:fs/promises';
import { codeOf, messageOf } from '../common/errors';
import { sha256 } from '../common/hash';
import { Fault } from './fault';
import type { PreparedFixture } from './types';

const LARGEST_FIXTURE_MIB = 100;

/** A fixture's bytes, which must be the ones that the run pinned. Throws a `fixture` fault. */
export async function readFixture({ name, path, sha256: pinned }: PreparedFixture): Promise<Buffer> {
  try {
    const found = await stat(path);
    if (!found.isFile()) throw new Error('it is not a file');
    if (found.size > LARGEST_FIXTURE_MIB * 2 ** 20)
      throw new Error(`it is over the limit of ${LARGEST_FIXTURE_MIB} MiB`);
    const bytes = await readFile(path);
    if (sha256(bytes) !== pinned) throw new Error('it has changed since the run began');
    return bytes;
  } catch (error) {
    const why = codeOf(error) === 'ENOENT' ? 'there is no such file' : messageOf(error);
    throw new Fault('fixture', `fixture://${name} cannot be used: ${why}.`);
  }
}

export async function dataUrlOf(fixture: PreparedFixture): Promise<string> {
  return `data:${fixture.media_type};base64,${(await readFixture(fixture)).toString('base64')}`;
}
