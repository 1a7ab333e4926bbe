import { createHash } from 'node:crypto';
import { parseJson } from '../../common/json';
import { type ListDigest, RunningDigest } from '../../gate/seal/digest';
import type { SealedDecision } from '../../gate/seal/sealed-decision';
import type { Grade } from '../../model/grade';
import type { PlannedCase } from '../../model/plan';
import type { EvidenceRecord } from '../../model/records';
import type { Sample } from '../../model/sample';
import type { StoredKey } from '../../model/stored-key';
import { fromStored } from '../../model/stored-key';
import type { Plan } from '../../suite/plan';
import { EVIDENCE, type Evidence, fileOf, indexLine, nameOf } from '../export/format';
import { type Line, parsed, readLines } from './lines';
import { unreadable } from './problems';
import { SHAPES } from './shapes';
import type { Place } from './types';

interface Records {
  plan: Plan;
  decisions: SealedDecision;
  records: EvidenceRecord;
  cases: PlannedCase;
  samples: Sample;
  grades: Grade;
}

export interface Read<T> {
  value: T;
  text: string;
  hash: string;
  place: Place;
}

interface Cursor {
  lines: AsyncGenerator<Line>;
  digest: RunningDigest;
  next?: Read<unknown> & { line: number; published: unknown };
}

function decode(list: Evidence, { line, text, hash }: Line): Cursor['next'] {
  const value = parsed(text, parseJson);
  const place = { file: fileOf(list), line, ...nameOf(value) };
  if (value === undefined) throw unreadable(place, 'This line is not JSON.');
  const issue = SHAPES[list].safeParse(value).error?.issues[0];
  const isKeyed = list === 'samples' || list === 'grades';
  if (!issue)
    return { value: isKeyed ? fromStored(value as StoredKey) : value, text, hash, place, line, published: value };
  const where = issue.path.length > 0 ? ` at ${issue.path.join('.')}` : '';
  throw unreadable(place, `This is not a record of this file. ${issue.message}${where}.`);
}

/** Reads an export's lists side by side, a record at a time, and digests what is taken from them. */
export class ExportReader {
  private readonly cursors = {} as Record<Evidence, Cursor>;
  private readonly index = createHash('sha256');

  constructor(dir: string) {
    for (const list of EVIDENCE)
      this.cursors[list] = { lines: readLines(dir, fileOf(list)), digest: new RunningDigest() };
  }

  async peek<L extends Evidence>(list: L): Promise<Read<Records[L]> | undefined> {
    const cursor = this.cursors[list];
    if (!cursor.next) {
      const { value, done } = await cursor.lines.next();
      if (!done) cursor.next = decode(list, value);
    }
    return cursor.next as Read<Records[L]> | undefined;
  }

  /** The next record, if there is one and it is `wanted`. */
  async take<L extends Evidence>(list: L, wanted: (record: Records[L]) => boolean = () => true) {
    const [read, cursor] = [await this.peek(list), this.cursors[list]];
    if (!read || !cursor.next || !wanted(read.value)) return undefined;
    cursor.digest.add([read]);
    this.index.update(`${indexLine(list, cursor.next.line, read.hash, cursor.next.published)}\n`);
    cursor.next = undefined;
    return read;
  }

  async *all<L extends Evidence>(list: L): AsyncGenerator<Read<Records[L]>> {
    for (let read = await this.take(list); read; read = await this.take(list)) yield read;
  }

  digestOf(list: Evidence): ListDigest {
    return this.cursors[list].digest.end();
  }

  /** The hash that the index must have, if the records were taken in its order. */
  indexHash(): string {
    return this.index.digest('hex');
  }

  async close(): Promise<void> {
    for (const list of EVIDENCE) await this.cursors[list].lines.return(undefined);
  }
}
