import { dirname, resolve } from 'node:path';
import { isTextType, mediaTypeOf } from '../../cases/fixtures/media-types';
import { resolveFixture } from '../../cases/fixtures/references';
import { messageOf } from '../../common/errors';
import type { PlannedCase } from '../../model/plan';
import type { Person } from '../../model/records';
import { createMask, type Mask } from '../../privacy/mask';
import { maskedId } from '../../report/masking';
import type { StoredRun } from '../../store/runs';
import { readFixture } from '../../systems/fixture-content';
import { caseOf } from '../runs/results';
import { suiteFileOf } from '../runs/resume';
import { NotFoundError, type Workspace } from '../workspace';
import { Visibility } from './visibility';

export interface SourceDocument {
  /** `text/plain` for any text. */
  media_type: string;
  /** `false` for a picture, a PDF or any other file that is not text: no pattern can be looked for in it. */
  masked: boolean;
  bytes: Buffer;
}

/** A case's files, each under the name that a page shows and asks for it by. */
export function shownDocuments(fixtures: PlannedCase['fixtures'], mask: Mask) {
  return Object.entries(fixtures ?? {}).map(([name, sha256], place) => {
    return { name, shown: maskedId(name, place, mask), sha256, media_type: mediaTypeOf(name) };
  });
}

/** These can be valid UTF-8, and still draw what no pattern finds. */
const DRAWN_TYPE = /^image\/|^application\/(pdf|postscript|rtf)$/;

function asText(bytes: Buffer): string | undefined {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** A file that a case names, and only with the content that the run pinned. `suiteFile` is where its suite is now. */
export async function caseDocument(
  workspace: Workspace,
  run: StoredRun,
  me: Person,
  { id, name: asked, suiteFile = suiteFileOf(workspace, run) }: { id: string; name: string; suiteFile?: string },
): Promise<SourceDocument> {
  const { db } = await workspace.store();
  const planned = await caseOf(db, run, id);
  const covered = (await Visibility.of(db, run, me, [])).hides(planned);
  const { fixtures, patterns } = run.plan.suite;
  const mask = createMask(patterns);
  const found = shownDocuments(planned.fixtures, mask).find(({ shown }) => shown === asked);
  if (covered || !found?.sha256 || !fixtures) throw new NotFoundError('The case has no such document, or is covered.');
  if (!suiteFile) throw new NotFoundError("The suite's files are not on this server.");

  const { name, sha256, media_type } = found;
  const path = resolveFixture(resolve(dirname(suiteFile), fixtures.dir), name);
  const bytes = await readFixture({ name, path, sha256, media_type }).catch((error) => {
    throw new NotFoundError(mask(messageOf(error)));
  });
  if (DRAWN_TYPE.test(media_type)) return { media_type, masked: false, bytes };
  const text = asText(bytes) ?? (isTextType(media_type) ? bytes.toString('latin1').replaceAll('\0', '') : undefined);
  if (text === undefined) return { media_type, masked: false, bytes };
  return { media_type: 'text/plain', masked: true, bytes: Buffer.from(mask(text)) };
}
