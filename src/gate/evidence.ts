import { groupBy } from '../common/collections';
import { fieldText } from '../common/where';
import { EMPTY_REPLY, LEAKS } from '../graders/needs';
import { recordsOf } from '../review/records';
import type { Plan } from '../suite/plan';
import { markEarlierBlocks } from './earlier-blocks';
import { applyExcuses, type Excuses } from './excuses';
import type { CaseTally } from './input-types';
import { marksReader } from './marks';
import { personKey, standing, withdrawalsIn } from './people';
import type { Row } from './rows';
import type { GateInput } from './types';

export interface Evidence extends Excuses {
  plan: Plan;
  /** In order of id, which is the order that resampling needs. */
  rows: Row[];
}

const NO_REVIEWS: Row['reviews'] = [];

function joinHistory({ plan, records }: GateInput, rows: Map<string, Row>): void {
  const fixed = recordsOf(records, 'release').flatMap((release) => (release.run === plan.run ? [] : release.fixed));
  for (const row of fixed.flatMap((id) => rows.get(id) ?? [])) row.fixedByRelease = true;
  markEarlierBlocks(plan, records, rows);
}

function joinReviews({ plan, records }: GateInput, rows: Map<string, Row>): void {
  const withdrawals = withdrawalsIn(records);
  for (const [id, reviews] of groupBy(recordsOf(records, 'review'), (review) => review.case_id)) {
    const row = rows.get(id);
    if (!row) continue;
    const { subject } = row.tally;
    // Retrying an error changes the subject within a run. That ends an acceptance, and no rejection.
    const relevant = reviews.filter((review) => review.subject === subject || review.run === plan.run);
    const rejections = standing(relevant, withdrawals, plan.format).filter(({ answer }) => answer === 'reject');
    const rejecters = new Set(rejections.map(({ by }) => personKey(by.name)));
    // Nor does accepting the error replace what that person said of this output in an earlier run.
    const ofSubject = relevant.filter((one) => one.subject === subject && !rejecters.has(personKey(one.by.name)));
    const kept = new Set([...rejections, ...standing(ofSubject, withdrawals, plan.format)]);
    row.reviews = relevant.filter((review) => kept.has(review));
  }
}

/** Both roles have one definition, and were asked in one run. A released baseline answered at another time. */
export function isSameSystem({ format, systems: { baseline, candidate } }: Plan): boolean {
  return format > 1 && baseline?.version === candidate.version && baseline.reuses?.run === candidate.reuses?.run;
}

export function readEvidence(input: GateInput): Evidence {
  const { plan, tallies, records, at } = input;
  const { cluster_by } = plan.suite;
  const read = marksReader(plan);
  const sameSystem = isSameSystem(plan);
  const unchanged = [...(plan.release?.graders ?? []), LEAKS, EMPTY_REPLY];
  const failsSinceRelease = ({ passed_in_release, candidate }: CaseTally) =>
    Boolean(passed_in_release) && read(candidate.marks).failedGraders.some((grader) => unchanged.includes(grader));
  const rows = tallies.map(
    (tally): Row => ({
      tally,
      critical: tally.critical,
      baseline: tally.baseline ? read(tally.baseline.marks) : null,
      candidate: read(tally.candidate.marks),
      cluster: cluster_by ? fieldText(tally.fields, cluster_by) : null,
      covered: null,
      waived: false,
      quarantined: false,
      failsSinceRelease: failsSinceRelease(tally),
      sameSystem,
      fixedByRelease: false,
      blockedBefore: false,
      reviews: NO_REVIEWS,
    }),
  );
  rows.sort((a, b) => (a.tally.id < b.tally.id ? -1 : 1));

  const named = new Set(
    records.flatMap((record) => {
      if (record.kind === 'release') return record.fixed;
      if (record.kind === 'block') return record.cases;
      return 'case_id' in record ? [record.case_id] : [];
    }),
  );
  const byId = new Map(rows.filter(({ tally }) => named.has(tally.id)).map((row) => [row.tally.id, row]));
  joinHistory(input, byId);
  joinReviews(input, byId);
  return { plan, rows, ...applyExcuses(byId, records, Date.parse(at)) };
}
