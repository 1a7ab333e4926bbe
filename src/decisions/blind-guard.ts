import { LRUCache } from 'lru-cache';
import { groupBy, pushTo } from '../common/collections';
import { plural } from '../common/words';
import type { Facts } from '../compare/tally/types';
import { blindVoters } from '../gate/people/blind-votes';
import type { Waiting } from '../gate/types';
import { type Hashed, type Label, type Person, recordsOf } from '../model/records';
import { personKey } from '../review/quorum';
import { findCase, rangeOf } from '../store/cases';
import { lastDecision } from '../store/decisions';
import { readGradeHeads } from '../store/grades';
import { nextNumber } from '../store/numbers';
import { readLastDecisions } from '../store/overviews';
import { readGateRecords, readRecords } from '../store/records';
import { readResults } from '../store/results';
import { getRun, isGated, listRuns, type StoredExperiment, type StoredRun } from '../store/runs';
import type { Db } from '../store/store';
import { readWorkState } from '../store/work';

// Whatever tells a case's outcome asks here first. A regrade, a try or a ranking repeats a judge's verdict on the same
// output, so a vote in one run holds for all of the suite's.

/** By case id, the graders whose judge's verdicts are kept from a reader. */
export type Withheld = Map<string, string[]>;

/** An open blind vote on a judge's verdict on one output. */
export interface OpenVote extends Pick<Label, 'case_id' | 'grader' | 'output_hash'> {
  run: string;
  voters: string[];
}

/** What a caller has already read of a gated run. */
interface AlreadyRead {
  records: Hashed[];
  waiting: Waiting[];
}

const hasBlindVotes = ({ plan }: StoredExperiment) => plan.suite.gate.reviewers.some(({ blind }) => blind);

const keyOf = ({ case_id, grader, output_hash }: Omit<OpenVote, 'run' | 'voters'>) =>
  JSON.stringify([case_id, grader, output_hash]);

const notGivenBy = (reader: Person | null) => (vote: OpenVote) =>
  !reader || !vote.voters.some((name) => personKey(name) === personKey(reader.name));

/** The blind verdicts that the gate waits for. */
const askedIn = (waiting: Waiting[]) =>
  waiting.flatMap((one) => (one.kind === 'verdict' && one.blind ? [{ ...one, case_id: one.case }] : []));

async function votesIn(db: Db, run: StoredRun, { records, waiting }: AlreadyRead): Promise<OpenVote[]> {
  const { plan } = run;
  const asked = askedIn(waiting);
  const askedKeys = new Set(asked.map(keyOf));
  const begun = [...asked, ...recordsOf(records, 'label')].filter(({ grader }) => plan.graders[grader]?.judge);
  const about = groupBy(records, (record) => ('case_id' in record ? record.case_id : null));
  const open: OpenVote[] = [];
  for (const [key, vote] of new Map(begun.map((one) => [keyOf(one), one]))) {
    const { case_id, grader, output_hash } = vote;
    const planned = await findCase(db, run, case_id);
    const voters = planned && blindVoters(plan, planned, vote, about.get(case_id) ?? [], waiting);
    // A vote that nobody asked for ends when all its labels are withdrawn.
    if (voters && (voters.length > 0 || askedKeys.has(key)))
      open.push({ run: run.id, case_id, grader, output_hash, voters });
  }
  return open;
}

/** Labels carry only forward, so a vote that someone else took up in a later run is that run's. */
async function notTakenUp(db: Db, run: StoredRun, votes: OpenVote[]): Promise<OpenVote[]> {
  if (votes.length === 0) return votes;
  const read = new Set((await readGateRecords(db, run)).map(({ hash }) => hash));
  const labels = await readRecords(db, { suite: run.plan.suite.name }, ['label']);
  const later = groupBy(
    labels.filter(({ hash }) => !read.has(hash)),
    keyOf,
  );
  return votes.filter((vote) => !later.get(keyOf(vote))?.some(({ by }) => notGivenBy(by)(vote)));
}

/** By the run's last seal. */
async function storedVotesIn(db: Db, run: StoredRun): Promise<OpenVote[]> {
  if (!hasBlindVotes(run)) return [];
  const head = await lastDecision(db, run);
  const { waiting = [] } = (head && (await readResults(db, run, head.number)))?.evaluation ?? {};
  return notTakenUp(db, run, await votesIn(db, run, { records: await readGateRecords(db, run), waiting }));
}

/** For a reader of the run itself. What its gate waits for is open there, whatever a later run was told. */
async function ownVotesIn(db: Db, run: StoredRun, known: AlreadyRead): Promise<OpenVote[]> {
  const askedKeys = new Set(askedIn(known.waiting).map(keyOf));
  const votes = groupBy(await votesIn(db, run, known), (vote) => askedKeys.has(keyOf(vote)));
  return [...(votes.get(true) ?? []), ...(await notTakenUp(db, run, votes.get(false) ?? []))];
}

/** The inbox asks once for each run that waits, and each answer reads them all. */
const caches = new WeakMap<Db, LRUCache<string, { state: string; votes: OpenVote[] }>>();

/** Those of the suite's last decided run, and of its runs that wait for people. */
export async function votesInSuite(db: Db, suite: string): Promise<OpenVote[]> {
  const cache = caches.get(db) ?? new LRUCache({ max: 64 });
  caches.set(db, cache);
  const decided = await readLastDecisions(db, suite);
  const current = decided.filter(({ decision }, at) => at === 0 || decision === 'awaiting_review');
  const state = JSON.stringify([current, await nextNumber(db, 'records')]);
  const kept = cache.get(suite);
  if (kept?.state === state) return kept.votes;
  const votes: OpenVote[] = [];
  for (const { id } of current) {
    const run = await getRun(db, id);
    if (!(await readWorkState(db, run)).cancelled) votes.push(...(await storedVotesIn(db, run)));
  }
  cache.set(suite, { state, votes });
  return votes;
}

/** The open votes that bear on a run, try or ranking, and in which `reader` has not voted. `null` is anyone. */
export async function openVotes(db: Db, run: StoredExperiment, reader: Person | null = null, known?: AlreadyRead) {
  const { plan } = run as StoredRun;
  if (!Object.values(plan.graders).some(({ judge }) => judge)) return [];
  const { name: suite } = plan.noise_of ?? plan.suite;
  if (!hasBlindVotes(run) && !(await listRuns(db, { suite, limit: 1 })).some(hasBlindVotes)) return [];
  const own = await (known && isGated(run) ? ownVotesIn(db, run, known) : storedVotesIn(db, run as StoredRun));
  const others = (await votesInSuite(db, suite)).filter((vote) => vote.run !== run.id);
  return [...own, ...others].filter(notGivenBy(reader)).filter(({ grader }) => plan.graders[grader]?.judge);
}

/** Those of these votes that are on an output which this run has graded, by case. */
export async function withheldBy(db: Db, run: StoredExperiment, votes: OpenVote[]): Promise<Withheld> {
  const withheld: Withheld = new Map();
  for (const [id, onCase] of groupBy(votes, ({ case_id }) => case_id)) {
    const planned = await findCase(db, run, id);
    const grades = planned ? await readGradeHeads(db, run, rangeOf(planned)) : [];
    const outputs = new Set(grades.map(({ facts }) => (JSON.parse(facts) as Facts).output_hash));
    for (const { grader, output_hash } of onCase) if (outputs.has(output_hash)) pushTo(withheld, id, grader);
  }
  return withheld;
}

/** The judges' verdicts in a run, try or ranking that `reader` may not learn yet. */
export async function underBlindVote(db: Db, run: StoredExperiment, reader: Person | null = null, known?: AlreadyRead) {
  return withheldBy(db, run, await openVotes(db, run, reader, known));
}

/** For what is read from many runs at once: the cases with a vote on any output, in the suite or in `also`. */
export async function casesUnderBlindVote(db: Db, suite: string, reader: Person | null = null, also: StoredRun[] = []) {
  const votes = [...(await votesInSuite(db, suite))];
  for (const run of also) votes.push(...(await storedVotesIn(db, run)));
  return new Set(votes.filter(notGivenBy(reader)).map(({ case_id }) => case_id));
}

/** Said whatever their outcomes are. */
export const leftOutNotice = (cases: number) => `Left out: ${plural(cases, 'case')} under an open blind vote.`;
