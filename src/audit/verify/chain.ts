import { evidenceDigest } from '../../gate/seal/digest';
import type { SealedDecision } from '../../gate/seal/sealed-decision';
import type { Hashed } from '../../model/records';
import type { Plan } from '../../suite/plan';
import { fileOf } from '../export/format';
import { type Problems, unreadable } from './problems';
import type { ExportReader, Read } from './reader';

export interface Chain {
  /** Oldest first. */
  decisions: Read<SealedDecision>[];
  last: Read<SealedDecision>;
  records: Hashed[];
}

/** Checks that the decisions follow each other, each on the same plan and on the records up to its time. */
export async function checkChain(reader: ExportReader, plan: Read<Plan>, problems: Problems): Promise<Chain> {
  const decisions: Chain['decisions'] = [];
  let last: Chain['last'] | undefined;
  for await (const read of reader.all('decisions')) {
    const { value: sealed, place } = read;
    const follows = sealed.number === decisions.length + 1 && sealed.previous === (last?.hash ?? null);
    problems.expect(follows, place, 'This decision does not follow the one before it.');
    const ofPlan = sealed.run === plan.value.run && sealed.evidence.plan === plan.hash;
    problems.expect(ofPlan, place, `This decision was sealed on another plan than the one in ${fileOf('plan')}.`);
    const isLater = sealed.format >= (last?.value.format ?? (plan.value.format === 1 ? 1 : 2));
    problems.expect(isLater, place, 'It has an older format than what came before it.');
    decisions.push({ ...read, text: '', value: JSON.parse(read.text) });
    last = read;
  }
  if (!last) throw unreadable({ file: fileOf('decisions') }, 'It holds no decision.');

  const records: Hashed[] = [];
  for await (const { value, hash, place } of reader.all('records')) {
    problems.expect(value.suite === plan.value.suite.name, place, 'This record belongs to another suite.');
    records.push({ ...value, hash });
  }
  let readBefore = 0;
  for (const { value, place } of decisions) {
    const { evidence } = value;
    const again = evidenceDigest(evidence.plan, evidence, records.slice(0, evidence.records.count));
    const sound = again.records.digest === evidence.records.digest && again.records.count === evidence.records.count;
    problems.expect(sound, place, `This decision sealed other records than those in ${fileOf('records')}.`);
    problems.expect(!sound || again.digest === evidence.digest, place, 'Its digest does not follow from its parts.');
    problems.expect(evidence.records.count >= readBefore, place, 'It read fewer records than the decision before it.');
    readBefore = evidence.records.count;
  }
  const unread = { file: fileOf('records'), line: readBefore + 1 };
  problems.expect(records.length <= readBefore, unread, 'No decision read this record.');
  return { decisions, last, records };
}
