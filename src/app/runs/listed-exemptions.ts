import { type Person, type Quarantine, recordsOf, type Waiver, type Withdrawal } from '../../model/records';
import { termsOf } from '../../review/terms';
import { findCase } from '../../store/cases';
import { insertRecords, readRecords } from '../../store/records';
import type { StoredRun } from '../../store/runs';
import type { Db } from '../../store/store';
import { entryFor } from '../../store/work';
import type { SuiteConfig } from '../../suite/schema';
import type { Workspace } from '../workspace';

type Listing = Pick<SuiteConfig, 'waivers' | 'quarantine'>;

const THE_SUITE: Person = { name: 'the suite file', identity: 'suite' };

/** What the file lists about this run's cases, by its terms. */
async function listedFor(db: Db, run: StoredRun, { waivers, quarantine }: Listing, now: Date) {
  const entries = [
    ...waivers.map((entry) => ({ kind: 'waiver' as const, ...entry })),
    ...quarantine.map((entry) => ({ kind: 'quarantine' as const, ...entry })),
  ];
  const listed = new Map<string, Waiver | Quarantine>();
  for (const { cases, owner, ...terms } of entries) {
    for (const case_id of cases) {
      const planned = await findCase(db, run, case_id);
      if (!planned) continue;
      const about = { case_id, content: planned.content, owner: { ...THE_SUITE, name: owner } };
      const exemption = { ...terms, ...entryFor(run, now), ...about };
      listed.set(termsOf(exemption), exemption);
    }
  }
  return listed;
}

/**
 * Makes a run's records agree with the waivers and quarantine that a suite file lists: adds the new ones, and
 * withdraws those that are gone. No later run reads these records.
 */
export async function recordListedExemptions(workspace: Workspace, run: StoredRun, listing: Listing): Promise<void> {
  const store = await workspace.store();
  const listed = await listedFor(store.db, run, listing, workspace.clock());
  await store.exclusive(async (tx) => {
    const scope = listed.size > 0 ? { suite: run.plan.suite.name } : { run };
    const records = await readRecords(tx, scope, ['waiver', 'quarantine', 'withdrawal']);
    const earlier = records.flatMap((one) =>
      one.kind !== 'withdrawal' && one.owner.identity === 'suite' ? [one] : [],
    );
    // One that a person withdrew from this run is not brought back by the file.
    const unlisted = recordsOf(records, 'withdrawal').filter(({ by }) => by.identity === 'suite');
    const gone = new Set(unlisted.map(({ record }) => record));
    const own = earlier.filter((exemption) => exemption.run === run.id && !gone.has(exemption.hash));
    const recorded = new Set(own.map(termsOf));
    // An entry covers the case as it was when the entry first counted, and does not follow it through edits.
    const firstContent = new Map(earlier.toReversed().map((exemption) => [termsOf(exemption), exemption.content]));

    const added = [...listed]
      .filter(([terms]) => !recorded.has(terms))
      .map(([terms, exemption]) => ({ ...exemption, content: firstContent.get(terms) ?? exemption.content }));
    const entry = { kind: 'withdrawal', ...entryFor(run, workspace.clock()), by: THE_SUITE } as const;
    const ended = own
      .filter((exemption) => !listed.has(termsOf(exemption)))
      .map(({ case_id, content, hash }): Withdrawal => ({ ...entry, case_id, content, record: hash }));
    await insertRecords(tx, run.number, [...added, ...ended]);
  });
}
