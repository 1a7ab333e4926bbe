import { parseJson } from '../common/json';
import type { Role } from '../model/role';
import type { Sample } from '../model/sample';
import { inRange, type Range, rangeOf } from './cases';
import { encode, inChunks } from './encoding';
import { addToCounters, type StoredRun } from './runs';
import type { Db } from './store';
import type { Counters, SampleColumns, Stored, Tables } from './tables';

export type SampleRow = Tables['samples'];

/** What is known of a sample without reading it. */
export type SampleHead = Omit<SampleColumns, 'run' | 'spent_usd'> & { hash: string; bytes: number };

const BYTES_PER_READ = 8_000_000;
const ROWS_PER_READ = 256;

export function slotOf({ position, role, repeat }: { position: number; role: Role; repeat: number }): string {
  return `${position}/${role}/${repeat}`;
}

/** Of rows in key order, the last one of each role's repeat of each case: the one that counts. */
export function lastBySlot<T extends Parameters<typeof slotOf>[0]>(rows: T[]): Map<string, T> {
  return new Map(rows.map((row) => [slotOf(row), row]));
}

export function sampleRow(run: StoredRun, request: number, position: number, sample: Sample): SampleRow {
  const { role, repeat, round } = sample;
  const stored = encode(sample);
  const status = sample.status === 'answered' ? 'done' : sample.error.halts ? 'halted' : 'errored';
  const spent_usd = sample.reused_from ? 0 : (sample.cost_usd ?? 0);
  return {
    run: run.number,
    position,
    role,
    repeat,
    round,
    request,
    status,
    spent_usd,
    bytes: stored.body.length,
    ...stored,
  };
}

/** One commit. The first row stored under a key wins, whatever a stale worker writes later. */
export function saveSamples(db: Db, run: StoredRun, rows: SampleRow[]): Promise<Counters> {
  return db.transaction().execute(async (tx) => {
    const added = { revision: 0, sampled: 0, errored: 0, product_usd: 0 };
    for (const chunk of inChunks(rows)) {
      const insert = tx.insertInto('samples').values(chunk);
      const won = insert.onConflict((conflict) => conflict.doNothing()).returning(['round', 'status', 'spent_usd']);
      for (const { round, status, spent_usd } of await won.execute()) {
        added.revision = 1;
        if (round === 0) added.sampled++;
        else added.errored--;
        if (status !== 'done') added.errored++;
        added.product_usd += spent_usd;
      }
    }
    return addToCounters(tx, run, added);
  });
}

function samplesIn(db: Db, run: StoredRun, range: Range) {
  return db.selectFrom('samples').where(inRange(run, range));
}

/** Every round, in key order. */
export function readSampleHeads(db: Db, run: StoredRun, range: Range): Promise<SampleHead[]> {
  return samplesIn(db, run, range)
    .select(['position', 'role', 'repeat', 'round', 'request', 'status', 'bytes', 'hash'])
    .orderBy('position')
    .orderBy('role')
    .orderBy('repeat')
    .orderBy('round')
    .execute();
}

function* boundedReads(heads: SampleHead[]): Generator<SampleHead[]> {
  let read: SampleHead[] = [];
  let bytes = 0;
  for (const head of heads) {
    read.push(head);
    bytes += head.bytes;
    if (bytes < BYTES_PER_READ && read.length < ROWS_PER_READ) continue;
    yield read;
    [read, bytes] = [[], 0];
  }
  if (read.length > 0) yield read;
}

/** The stored text of these samples, in the order given, a few megabytes at a time. */
export async function* readSampleRows(
  db: Db,
  run: StoredRun,
  heads: SampleHead[],
): AsyncGenerator<SampleHead & Stored> {
  for (const read of boundedReads(heads)) {
    const positions = read.map((head) => head.position);
    const rows = await samplesIn(db, run, { from: Math.min(...positions), to: Math.max(...positions) + 1 })
      .select(['hash', 'body'])
      .where(
        'hash',
        'in',
        read.map((head) => head.hash),
      )
      .execute();
    const bodies = new Map(rows.map((row) => [row.hash, row.body]));
    for (const head of read) yield { body: bodies.get(head.hash) as string, ...head };
  }
}

export const decodeSample = ({ body }: Pick<Stored, 'body'>) => parseJson<Sample>(body);

/** The last round of one role's repeat of a case. */
export async function findSample(db: Db, run: StoredRun, position: number, role: Role, repeat: number) {
  const row = await samplesIn(db, run, rangeOf({ position }))
    .select('body')
    .where('role', '=', role)
    .where('repeat', '=', repeat)
    .orderBy('round', 'desc')
    .limit(1)
    .executeTakeFirst();
  return row && decodeSample(row);
}
