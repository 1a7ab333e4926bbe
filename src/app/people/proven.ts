import { InputError } from '../../common/errors';
import type { EvidenceRecord, Hashed, Person } from '../../model/records';
import { mayOverride, personKey, withdrawalsIn } from '../../review/quorum';

export function refuseOverride(by: Person, earlier: Person): void {
  if (mayOverride(by, earlier)) return;
  throw new InputError(
    `${JSON.stringify(earlier.name)} gave this answer while signed in, and a stated name cannot change it. ` +
      'Sign in at `docket serve`, or answer under your own name.',
  );
}

function isSameQuestion(one: EvidenceRecord, other: EvidenceRecord): boolean {
  if (one.kind === 'review' && other.kind === 'review') {
    return one.case_id === other.case_id && (one.subject === other.subject || one.run === other.run);
  }
  if (one.kind === 'suite_review' && other.kind === 'suite_review') {
    return other.answer !== null && one.changes.some((id) => other.changes.includes(id));
  }
  if (one.kind !== 'label' || other.kind !== 'label') return false;
  return (['case_id', 'content', 'grader_version', 'output_hash'] as const).every((key) => one[key] === other[key]);
}

/** Refuses answers under a stated name that would take the place of those that this person gave while signed in. */
export function keepProvenAnswers(answers: EvidenceRecord[], known: Hashed[]): void {
  const withdrawn = withdrawalsIn(known);
  for (const earlier of known) {
    if (!('by' in earlier) || !earlier.by || earlier.by.identity === 'stated' || withdrawn.has(earlier.hash)) continue;
    for (const answer of answers) {
      const by = 'by' in answer && answer.by;
      const isTheirs = by && personKey(by.name) === personKey(earlier.by.name);
      if (isTheirs && isSameQuestion(answer, earlier)) refuseOverride(by, earlier.by);
    }
  }
}
