import { groupBy } from '../../common/collections';
import { fingerprint } from '../../common/hash';
import type { Row } from '../../compare/tally/rows';
import { type Hashed, recordsOf } from '../../model/records';
import { answersInForce, quorumOf, requirementsFor, withdrawalsIn } from '../../review/quorum';
import type { GatedPlan } from '../types';

/** The same while the candidate's settings, pinned files and stated revision are, whatever else is committed. */
export const candidateKey = ({ systems, revision_stated, pins }: GatedPlan): string =>
  fingerprint([systems.candidate.version, revision_stated ? pins.revision : null]);

/**
 * Marks the cases that blocked an earlier run of the same work, so that no rerun or commit rolls a failure away. Under
 * other pins the system may really have been mended, so there a release or the reviewers' acceptance ends the mark.
 */
export function markEarlierBlocks(plan: GatedPlan, records: Hashed[], rows: Map<string, Row>): void {
  const others = records.filter(({ run }) => run !== plan.run);
  const withdrawals = withdrawalsIn(records);
  const candidate = plan.format > 1 && candidateKey(plan);
  // A case that now has other expectations or graders is put to a reviewer as a change to the suite.
  const changed = (subject: string) =>
    new Set(plan.suite_changes?.flatMap((one) => (one.subject === subject ? one.name : [])));
  const [cases, graders] = [changed('case'), changed('grader')];
  const isEdited = ({ tally }: Row) => cases.has(tally.id) || graders.size > 0;
  const released = others.findLastIndex(({ kind }) => kind === 'release');

  others.forEach((block, place) => {
    if (block.kind !== 'block') return;
    const isSameWork = block.pins === plan.pins.digest || plan.regrades.includes(block.run ?? '');
    if (!isSameWork && (block.candidate !== candidate || place < released)) return;
    const later = recordsOf(others.slice(place), 'review').filter(({ run }) => run !== block.run);
    const reviews = groupBy(isSameWork ? [] : later, (review) => review.case_id);
    for (const row of block.cases.flatMap((id) => rows.get(id) ?? [])) {
      if (!isSameWork && isEdited(row)) continue;
      const accepted = answersInForce(reviews.get(row.tally.id) ?? [], withdrawals).filter(
        ({ answer }) => answer === 'accept',
      );
      const readers = accepted.map(({ by }) => by.name);
      row.blockedBefore ||= quorumOf(requirementsFor(plan.suite.gate, row.tally.fields), readers).needed > 0;
    }
  });
}
