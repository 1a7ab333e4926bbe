import { createPublicKey, type KeyObject } from 'node:crypto';
import { isHeldOut } from '../../cases/splits';
import { InputError, ServiceError } from '../../common/errors';
import { sha256 } from '../../common/hash';
import { readSealStatus } from '../../decisions/seal-status';
import { RunningDigest } from '../../gate/seal/digest';
import type { SealedDecision } from '../../gate/seal/sealed-decision';
import type { Decision } from '../../gate/types';
import { pagesOf, readCaseRows } from '../../store/cases';
import { readDecisionRows } from '../../store/decisions';
import { readGradedSamples } from '../../store/graded-samples';
import { readPlanText } from '../../store/plan-text';
import { readGateRecordRows } from '../../store/records';
import { readCounters, type StoredRun } from '../../store/runs';
import { readSampleHeads } from '../../store/samples';
import type { Db } from '../../store/store';
import { keyIdOf, signerOf, signManifest } from '../signature';
import { type CreateFile, type ExportFile, fillFolder } from './folder';
import {
  EVIDENCE,
  type Evidence,
  EXPORT_FORMAT,
  fileOf,
  indexLine,
  MANIFEST_FILE,
  type Manifest,
  manifestText,
  SIGNATURE_FILE,
} from './format';

export interface Exported {
  run: string;
  dir: string;
  decision: Decision;
  seal: { number: number; hash: string; at: string };
  /** Why the sealed decision no longer stands, if it does not. */
  stale: string | null;
  /** Of the key that signed it. */
  key_id: string | null;
  counts: Record<Evidence, number>;
  /** How many of the cases are held out. The export shows them like any other. */
  held_out: number;
}

type Line = [list: Evidence, text: string];

/** All that a decision read, in the order of the index: each case, then each of its samples with its grades. */
async function* linesOf(db: Db, run: StoredRun, chain: string[], records: number): AsyncGenerator<Line> {
  yield ['plan', await readPlanText(db, run)];
  for (const text of chain) yield ['decisions', text];
  for (const { body } of (await readGateRecordRows(db, run)).slice(0, records)) yield ['records', body];
  for (const page of pagesOf(run)) {
    const cases = (await readCaseRows(db, run, page)).map(({ body }): Line => ['cases', body]);
    let written = 0;
    for await (const { sample, grades } of readGradedSamples(db, run, page, await readSampleHeads(db, run, page))) {
      while (written <= sample.position - page.from) yield cases[written++] as Line;
      yield ['samples', sample.body];
      for (const { body } of grades) yield ['grades', body];
    }
    yield* cases.slice(written);
  }
}

async function writeLists(create: CreateFile, lines: AsyncIterable<Line>) {
  const index = await create(fileOf('index'));
  const lists = {} as Record<Evidence, { file: ExportFile; digest: RunningDigest }>;
  const counts = {} as Exported['counts'];
  for (const list of EVIDENCE) {
    lists[list] = { file: await create(fileOf(list)), digest: new RunningDigest() };
    counts[list] = 0;
  }
  let held_out = 0;
  for await (const [list, text] of lines) {
    const [hash, record] = [sha256(text), JSON.parse(text)];
    if (list === 'cases' && isHeldOut(record.case)) held_out++;
    lists[list].digest.add([{ hash }]);
    await lists[list].file.add(`${text}\n`);
    await index.add(`${indexLine(list, ++counts[list], hash, record)}\n`);
  }
  const files = { [fileOf('index')]: await index.end() };
  for (const list of EVIDENCE) files[fileOf(list)] = await lists[list].file.end();
  return { files, counts, held_out, digestOf: (list: Evidence) => lists[list].digest.end().digest };
}

async function writeWhole(create: CreateFile, name: string, text: string): Promise<void> {
  const file = await create(name);
  await file.add(text);
  await file.end();
}

/** Writes what the run's last sealed decision read. The manifest comes last: without it, nothing verifies. */
export async function writeExport(
  db: Db,
  run: StoredRun,
  { dir, now, privateKey }: { dir: string; now: Date; privateKey?: KeyObject },
): Promise<Exported> {
  const { head, stale } = await readSealStatus(db, run, now);
  const undecided = (why: string) => new InputError(`Run ${run.id} ${why}. To decide it: docket resume ${run.id}`);
  if (!head) throw undecided('has no sealed decision yet');
  const checkNoLaterWork = async () => {
    if ((await readCounters(db, run)).revision !== head.revision) {
      throw undecided('has samples or grades that came after its last decision');
    }
  };
  await checkNoLaterWork();
  const chain = (await readDecisionRows(db, run)).slice(0, head.number).map(({ body }) => body);
  const { evidence, decision, number, at } = JSON.parse(chain.at(-1) as string) as SealedDecision;

  return fillFolder(dir, async (create) => {
    const { files, counts, held_out, digestOf } = await writeLists(create, linesOf(db, run, chain, head.records));
    for (const list of ['cases', 'samples', 'grades', 'records'] as const) {
      if (digestOf(list) === evidence[list].digest) continue;
      await checkNoLaterWork();
      throw new ServiceError(`The ${list} of run ${run.id} in the store are not the ones that its decision sealed.`);
    }
    const signer = privateKey ? signerOf(createPublicKey(privateKey)) : null;
    const manifest: Manifest = { format: EXPORT_FORMAT, run: run.id, decision, seal: head.hash, stale, signer, files };
    if (privateKey) await writeWhole(create, SIGNATURE_FILE, signManifest(manifest, privateKey));
    await writeWhole(create, MANIFEST_FILE, manifestText(manifest));
    const seal = { number, hash: head.hash, at };
    return { run: run.id, dir, decision, seal, stale, key_id: signer && keyIdOf(signer), counts, held_out };
  });
}
