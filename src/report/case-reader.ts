import type { CaseResult } from '../gate/types';
import { type Mask, rememberingMask } from '../privacy/mask';
import { pagesOf, readCases } from '../store/cases';
import type { Results } from '../store/results';
import type { StoredRun } from '../store/runs';
import type { Db } from '../store/store';
import { type Withheld, withholdOutcome, withholdVerdicts } from './blind-votes';
import { type CaseEvidence, rangeOver, readReportEvidence } from './case-evidence';
import { maskResult } from './masking';

export interface Detailed {
  result: CaseResult;
  /** Absent for a case that was not wanted. */
  evidence?: CaseEvidence;
}

interface Hiding {
  mask: Mask;
  maskedIds: Map<string, string>;
  withheld: Withheld;
}

/** Reads a run's cases, masked, a page at a time. */
export function caseReader(db: Db, run: StoredRun, results: Results, { mask, maskedIds, withheld }: Hiding) {
  // Slices, stages and causes repeat from case to case.
  const label = rememberingMask(run.plan.suite.patterns);

  async function* cases(): AsyncGenerator<CaseResult> {
    for await (const result of results.cases())
      yield { ...maskResult(withholdOutcome(result, withheld), label), id: maskedIds.get(result.id) ?? result.id };
  }

  /** For results that lie close together, in order. */
  async function* evidenceOf(close: CaseResult[]): AsyncGenerator<CaseEvidence> {
    const positions = new Set(close.map(({ position }) => position));
    const stored = await readCases(db, run, rangeOver(close));
    const planned = stored.filter(({ position }) => positions.has(position));
    for await (const one of readReportEvidence(db, run, planned, mask)) {
      yield {
        ...withholdVerdicts(one, withheld),
        case: { ...one.case, id: maskedIds.get(one.case.id) ?? one.case.id },
      };
    }
  }

  async function* details(wanted: (result: CaseResult) => boolean): AsyncGenerator<Detailed> {
    const all = cases();
    for (const { from, to } of pagesOf(run)) {
      const page: CaseResult[] = [];
      while (page.length < to - from) {
        const next = await all.next();
        if (next.done) break;
        page.push(next.value);
      }
      const chosen = new Set(page.filter(wanted));
      const evidence = evidenceOf([...chosen]);
      for (const result of page)
        yield chosen.has(result) ? { result, evidence: (await evidence.next()).value } : { result };
    }
  }

  const evidence = async (result: CaseResult): Promise<CaseEvidence> => (await evidenceOf([result]).next()).value;
  return { cases, details, evidence };
}
