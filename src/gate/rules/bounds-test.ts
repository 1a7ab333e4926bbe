import { AS_SEEN, type Imputation, opposite } from '../../compare/metrics/aggregator';
import { hasErrors, type Row, unfinishedIn } from '../../compare/tally/rows';
import type { RuleFigures, RuleWhy } from '../decision-figures';
import type { RuleConfig } from '../schema';
import type { RuleResult } from '../types';
import type { Observation, RuleTest } from './rule-test';

export interface RuleOutcome {
  status: RuleResult['status'];
  why?: RuleWhy;
  seen?: Observation;
  behind?: Row[];
  /** `behind` are then the cases with pending verdicts. */
  waits?: true;
  /** The scope is below `min_cases`, so `behind` need reading. */
  tooSmall?: RuleFigures['too_few'];
}

const UP: Imputation = { errors: 1, pending: 1 };
const DOWN: Imputation = { errors: -1, pending: -1 };
const ERRORS_UP: Imputation = { errors: 1, pending: -1 };
const ERRORS_DOWN: Imputation = { errors: -1, pending: 1 };

export const skipped = (why: RuleWhy): RuleOutcome => ({ status: 'skipped', why });

function whyUnclear({ value, baseline, interval, why }: Observation, { rises, drops }: RuleConfig): RuleWhy {
  if (why) return why;
  if (value === null) return 'value_unknown';
  if ((rises ?? drops) !== undefined && baseline === null) return 'baseline_unknown';
  return interval ? 'interval_spans_limit' : 'no_interval';
}

/** A rule fires if it fires at best, and holds if it holds at worst. */
export function testWithBounds(test: RuleTest, rule: RuleConfig, level: RuleResult['level'], rows: Row[]): RuleOutcome {
  const seen = test.observe(rows, AS_SEEN);
  // One missing cost could be any amount. That must stop a release, and must not hide a warning.
  const errors = level === 'block' || test.aggregator.bounded ? test.toward : 0;
  const swayedByErrors = (row: Row) =>
    test.differs(row, UP, ERRORS_DOWN) || (row.tally.asks !== undefined && test.differs(row, DOWN, ERRORS_UP));
  const swayedByPeople = (row: Row) =>
    row.tally.asks !== undefined && (test.differs(row, UP, ERRORS_UP) || test.differs(row, DOWN, ERRORS_DOWN));
  const errored = errors ? rows.filter(swayedByErrors) : [];
  const pending = rows.filter(swayedByPeople);
  const sideAt = (imputation: Imputation) =>
    (errored.length + pending.length === 0 ? seen : test.observe(rows, imputation)).side;

  const worst: Imputation = { errors, pending: test.toward };
  if (sideAt(opposite(worst)) === 'past') return { status: 'fired', seen, behind: rows.filter(test.isBehind) };
  const nothingComplete = seen.n === 0 && seen.side === 'unclear' && pending.length === 0;
  if (!nothingComplete && sideAt(worst) === 'clear') return { status: 'held', seen };

  const peopleAtBest: Imputation = { errors, pending: opposite(worst).pending };
  if (pending.length > 0 && (sideAt(peopleAtBest) === 'clear' || sideAt(opposite(peopleAtBest)) === 'past')) {
    return { status: 'undecided', why: 'verdicts_pending', seen, behind: pending, waits: true };
  }
  if (errored.length > 0) {
    const retrying = errored.some((row) =>
      [row, ...row.rounds].some((part) => hasErrors(part) || unfinishedIn(part) > 0),
    );
    const why = nothingComplete ? 'nothing_complete' : retrying ? 'samples_missing' : 'values_missing';
    return { status: 'undecided', why, seen, behind: errored };
  }
  if (nothingComplete && !rule.prove && rows.every((row) => row.quarantined && hasErrors(row))) {
    return skipped('all_quarantined');
  }
  return { status: 'undecided', why: whyUnclear(seen, rule), seen };
}
