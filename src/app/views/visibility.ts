import { maskRecord } from '../../audit/chain';
import { isHeldOut } from '../../cases/splits';
import { groupBy, pushTo } from '../../common/collections';
import { type OpenVote, openVotes, withheldBy } from '../../decisions/blind-guard';
import { blindVoters } from '../../gate/people/blind-votes';
import type { Waiting } from '../../gate/types';
import type { PlannedCase } from '../../model/plan';
import { type Hashed, type Person, type RecordOf, recordsOf } from '../../model/records';
import type { Withheld } from '../../report/blind-votes';
import { personKey } from '../../review/quorum';
import { findCase } from '../../store/cases';
import { readGateRecords, readRecords } from '../../store/records';
import type { StoredRun } from '../../store/runs';
import type { Db } from '../../store/store';
import { openSets } from './open-sets';

export const isSame = (name: string, { name: other }: Pick<Person, 'name'>) => personKey(name) === personKey(other);

/** The outputs of this run in the open sets on which a person has begun. */
async function inOwnSets(db: Db, run: StoredRun, me: Person): Promise<Withheld> {
  const withheld: Withheld = new Map();
  for (const { set, begun, cases } of await openSets(db, run.plan.suite.name, me)) {
    if (begun && set.run === run.id) for (const id of cases) pushTo(withheld, id, set.grader);
  }
  return withheld;
}

/**
 * What one person may not see of a run yet: held-out cases that they have not asked for, and blind verdicts. A reader
 * who gives no name is `null`, and has asked for and voted on nothing.
 */
export class Visibility {
  private readonly byCase = new Map<string, Hashed[]>();

  private constructor(
    private readonly db: Db,
    private readonly run: StoredRun,
    private readonly me: Person | null,
    private readonly waiting: Waiting[],
    /** Those that the gate reads, and then the looks. */
    readonly records: Hashed[],
    private readonly unlabelled: Withheld,
    private readonly votes: Map<string, OpenVote[]>,
    readonly withheld: Withheld,
  ) {
    for (const record of records) if ('case_id' in record) pushTo(this.byCase, record.case_id, record);
  }

  static async of(db: Db, run: StoredRun, me: Person | null, waiting: Waiting[]): Promise<Visibility> {
    const records = [...(await readGateRecords(db, run)), ...(await readRecords(db, { run }, ['look']))];
    const unlabelled: Withheld = me ? await inOwnSets(db, run, me) : new Map();
    const votes = await openVotes(db, run, me, { records, waiting });
    const withheld = await withheldBy(db, run, votes);
    for (const [id, graders] of unlabelled) for (const grader of graders) pushTo(withheld, id, grader);
    return new Visibility(
      db,
      run,
      me,
      waiting,
      records,
      unlabelled,
      groupBy(votes, ({ case_id }) => case_id),
      withheld,
    );
  }

  private isMe(name: string): boolean {
    return this.me !== null && isSame(name, this.me);
  }

  about(id: string): Hashed[] {
    return this.byCase.get(id) ?? [];
  }

  lookAt({ case: { id } }: PlannedCase): RecordOf<'look'> | undefined {
    return recordsOf(this.about(id), 'look').find(({ by }) => this.isMe(by.name));
  }

  hides(planned: PlannedCase): boolean {
    return isHeldOut(planned.case) && !this.lookAt(planned);
  }

  /** Whether a blind vote on this output is open, and this person has yet to give theirs. */
  isBlind(planned: PlannedCase, grader: string, outputHash: string | null): boolean {
    if (this.unlabelled.get(planned.case.id)?.includes(grader)) return true;
    if (this.votes.get(planned.case.id)?.some((one) => one.grader === grader && one.output_hash === outputHash))
      return true;
    // Every open vote on a judge's verdict is among `votes`.
    return !this.run.plan.graders[grader]?.judge && this.lacksMyLabel(planned, grader, outputHash);
  }

  /** Whether this run has too few blind labels of the output, and none from this person. */
  private lacksMyLabel(planned: PlannedCase, grader: string, outputHash: string | null): boolean {
    const vote = { grader, output_hash: outputHash };
    const voters = blindVoters(this.run.plan, planned, vote, this.about(planned.case.id), this.waiting);
    return voters !== null && !voters.some((name) => this.isMe(name));
  }

  /** A withdrawn label stays hidden too, since its vote can begin again. */
  private isOthersBlindLabel(planned: PlannedCase, record: Hashed | undefined): boolean {
    if (record?.kind !== 'label' || this.isMe(record.by.name)) return false;
    const { grader, output_hash } = record;
    return this.isBlind(planned, grader, output_hash) || this.lacksMyLabel(planned, grader, output_hash);
  }

  /** Masked, without others' blind labels and their withdrawals, and without notes on a case that is covered. */
  async filter(records: Hashed[], mask: (text: string) => string): Promise<Hashed[]> {
    const shown: Hashed[] = [];
    for (const record of records) {
      const tells = record.kind === 'label' || 'note' in record;
      const planned = tells && 'case_id' in record ? await findCase(this.db, this.run, record.case_id) : undefined;
      const meant =
        record.kind === 'withdrawal' ? this.about(record.case_id).find(({ hash }) => hash === record.record) : record;
      if (planned && this.isOthersBlindLabel(planned, meant)) continue;
      shown.push(
        maskRecord(planned && this.hides(planned) ? ({ ...record, note: undefined } as Hashed) : record, mask),
      );
    }
    return shown;
  }
}
