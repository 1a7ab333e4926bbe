import type { Case } from '../../model/case';

export interface CheckItem {
  id: string;
  status: 'holds' | 'to_do' | 'not_applicable';
  finding: string;
  /** What to do; `null` unless the status is `to_do`. */
  advice: string | null;
  /** The ids of the cases concerned, cut at `MOST_NAMED`. Never their content: some are held out. */
  cases: string[];
}

export type CheckOutcome = Omit<CheckItem, 'id'>;

const MOST_NAMED = 1000;

export const holds = (finding: string): CheckOutcome => ({ status: 'holds', finding, advice: null, cases: [] });

export const notApplicable = (finding: string): CheckOutcome => ({ ...holds(finding), status: 'not_applicable' });

export const toDo = (finding: string, advice: string, cases: Pick<Case, 'id'>[] = []): CheckOutcome => ({
  ...{ status: 'to_do', finding, advice },
  cases: cases.slice(0, MOST_NAMED).map(({ id }) => id),
});
