import type { KeyObject } from 'node:crypto';
import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { codeOf, messageOf } from '../../common/errors';
import { IGNORE_FILE } from '../../common/git-ignore';
import { sha256 } from '../../common/hash';
import { isJsonObject } from '../../common/json';
import { hashFile } from '../../suite/pins';
import { IGNORED_BY_GIT } from '../export/folder';
import {
  EXPORT_FORMAT,
  fileOf,
  LISTS,
  MANIFEST_FILE,
  type Manifest,
  manifestText,
  SIGNATURE_FILE,
} from '../export/format';
import { isSignedBy, keyIdOf, signerOf } from '../signature';
import { parsed } from './lines';
import { type Problems, Unverifiable, unreadable } from './problems';
import { DECISION, HASH } from './shapes';
import type { Verification } from './types';

const LARGEST_SMALL_FILE = 2 ** 20;

const MANIFEST = z.object({
  format: z.literal(EXPORT_FORMAT),
  run: z.string(),
  decision: DECISION,
  seal: HASH,
  stale: z.string().nullable(),
  signer: z.string().nullable(),
  files: z.record(z.enum(LISTS.map(fileOf)), HASH),
});

/** Each name in the folder, and whether it is a plain file. The export's own `.gitignore` is left out while it is unchanged. */
export async function listFolder(dir: string): Promise<Map<string, boolean>> {
  try {
    const folder = new Map((await readdir(dir, { withFileTypes: true })).map((entry) => [entry.name, entry.isFile()]));
    if (folder.get(IGNORE_FILE) && (await hashFile(join(dir, IGNORE_FILE))) === sha256(IGNORED_BY_GIT))
      folder.delete(IGNORE_FILE);
    return folder;
  } catch (error) {
    const missing = ['ENOENT', 'ENOTDIR'].includes(codeOf(error) ?? '');
    throw unreadable({}, missing ? `There is no folder ${dir}.` : `The folder cannot be read: ${messageOf(error)}`);
  }
}

async function readSmall(dir: string, file: string): Promise<Buffer> {
  if ((await stat(join(dir, file))).size <= LARGEST_SMALL_FILE) return readFile(join(dir, file));
  throw unreadable({ file }, 'It is larger than 1 MB, which this file of an export never is.');
}

export async function readManifest(dir: string, folder: Map<string, boolean>): Promise<Manifest> {
  const file = MANIFEST_FILE;
  if (!folder.get(file)) {
    const message = 'This file is missing. The folder is not an export, or the export was never finished.';
    throw new Unverifiable({ problem: 'dropped', file, message });
  }
  const bytes = await readSmall(dir, file);
  const value = parsed(bytes.toString());
  const format = isJsonObject(value) ? value.format : undefined;
  if (typeof format === 'number' && format > EXPORT_FORMAT) {
    const reads = `this Docket reads formats up to ${EXPORT_FORMAT}`;
    throw unreadable({ file }, `The export has format ${format}, and ${reads}. Upgrade docket-evals.`);
  }
  const { data: manifest } = MANIFEST.safeParse(value);
  if (manifest && bytes.equals(Buffer.from(manifestText(manifest)))) return manifest;
  const resaved = manifest && /\r|^\s|\n./.test(bytes.toString()) ? ' Its layout or line ends were rewritten.' : '';
  throw new Unverifiable({ problem: 'changed', file, message: `This is not a manifest as Docket wrote it.${resaved}` });
}

export async function checkSignature(
  dir: string,
  manifest: Manifest,
  trusted: KeyObject | undefined,
  problems: Problems,
): Promise<Verification['signature']> {
  const { signer } = manifest;
  if (signer === null) {
    if (trusted)
      problems.add('signature', {}, 'The export is not signed, and a key was given that must have signed it.');
    return { status: 'unsigned', key_id: null };
  }
  const [place, key_id] = [{ file: SIGNATURE_FILE }, keyIdOf(signer)];
  if (!isSignedBy(manifest, signer, await readSmall(dir, SIGNATURE_FILE))) {
    problems.add('signature', place, 'This is not a valid signature of this export.');
    return { status: 'invalid', key_id };
  }
  if (trusted && signerOf(trusted) === signer) return { status: 'trusted', key_id };
  if (trusted) problems.add('signature', place, `It was signed with the key ${key_id}, not with the one given.`);
  return { status: 'untrusted', key_id };
}
