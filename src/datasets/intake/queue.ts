import { existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { sha256 } from '../../common/hash';
import type { Json } from '../../common/json';
import { scrubbedJson } from '../../common/secrets';
import { readRecords } from '../../files/read';
import type { Case } from '../../model/case';
import type { Person } from '../../model/records';
import { makeHome } from '../../store/home';
import { wordsOf } from '../duplicates';

export interface PrivacyFinding {
  pattern: string;
  count: number;
}

/** A masked case that waits for a person's privacy review. */
export interface Waiting {
  case: Case;
  /** Where it came from. */
  source: string;
  /** What was masked in it. */
  findings: PrivacyFinding[];
  /** The risk signals that it showed. */
  signals: string[];
  /** What production answered, masked. It does not join the set. */
  output?: Json;
  note?: string;
}

/** What is kept once a person has answered: enough not to ask again, and no content. */
export interface Settled {
  id: string;
  key: string;
  answer: 'approve' | 'reject';
  by: Person;
  at: string;
  note?: string;
}

export interface Queue {
  waiting: Waiting[];
  settled: Settled[];
}

export const MOST_WAITING = 10_000;

export const inputKey = (input: Json) => sha256(wordsOf(input)).slice(0, 24);

/** In the state folder, so that nothing unreviewed is committed. */
export const queuePath = (home: string, suite: string) => join(home, 'intake', `${sha256(suite).slice(0, 16)}.jsonl`);

export async function readQueue(path: string): Promise<Queue> {
  const queue: Queue = { waiting: [], settled: [] };
  if (!existsSync(path)) return queue;
  for await (const { value } of readRecords(path, { columns: [] })) {
    if ('answer' in value) queue.settled.push(value as unknown as Settled);
    else queue.waiting.push(value as unknown as Waiting);
  }
  return queue;
}

export async function writeQueue(path: string, { waiting, settled }: Queue): Promise<void> {
  makeHome(dirname(dirname(path)));
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const text = [...settled, ...waiting].map((line) => `${scrubbedJson(line)}\n`).join('');
  await writeFileAtomic(path, text, { mode: 0o600 });
}
