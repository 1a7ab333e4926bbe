import { createHash } from 'node:crypto';
import { sha256 } from '../../common/hash';

/** Stands for an ordered list of records. */
export interface ListDigest {
  count: number;
  /** SHA-256 of the records' hashes, each followed by a line feed. */
  digest: string;
}

export interface WorkDigests {
  cases: ListDigest;
  samples: ListDigest;
  grades: ListDigest;
}

export interface EvidenceDigest extends WorkDigests {
  plan: string;
  records: ListDigest;
  /** The digest of the list: plan, cases, samples, grades, records. */
  digest: string;
}

export class RunningDigest {
  private readonly hash = createHash('sha256');
  private count = 0;

  add(records: readonly { hash: string }[]): this {
    this.hash.update(records.map(({ hash }) => `${hash}\n`).join(''));
    this.count += records.length;
    return this;
  }

  end(): ListDigest {
    return { count: this.count, digest: this.hash.digest('hex') };
  }
}

export function evidenceDigest(plan: string, work: WorkDigests, read: readonly { hash: string }[]): EvidenceDigest {
  const { cases, samples, grades } = work;
  const records = new RunningDigest().add(read).end();
  const parts = [plan, cases.digest, samples.digest, grades.digest, records.digest];
  return { plan, cases, samples, grades, records, digest: sha256(parts.map((part) => `${part}\n`).join('')) };
}
