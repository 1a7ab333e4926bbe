import type { Facts } from '../../compare/tally/types';
import { CONFIRMING } from '../../model/extra-samples';
import type { PlannedCase } from '../../model/plan';
import type { Person } from '../../model/records';
import { tellsJudge, withholdOutcome, withholdWhy } from '../../report/blind-votes';
import { readSamples, type SampleEvidence } from '../../report/case-evidence';
import { redactHeldOut } from '../../report/held-out';
import { maskResult } from '../../report/masking';
import { rangeOf } from '../../store/cases';
import { readGradeHeads } from '../../store/grades';
import type { StoredRun } from '../../store/runs';
import { readSampleHeads, type SampleHead, slotOf } from '../../store/samples';
import type { Db } from '../../store/store';
import { waitingFor } from '../people/waiting';
import { caseOf } from '../runs/results';
import { recordLook } from '../runs/show';
import { NotFoundError, type Workspace } from '../workspace';
import { stillAsked } from './cancelled';
import { shownDocuments } from './document';
import { Masking } from './masking';
import { pageOf } from './paging';
import { peoplesVerdicts } from './peoples-verdicts';
import { contentNumbering, replyDifferences } from './reply-differences';
import { fromSnapshot, snapshotOf } from './snapshot';
import type { CaseView, Clip, PageQuery, SampleView } from './types';
import { Visibility } from './visibility';

const USUAL_REPEATS = 5;

interface Reading {
  db: Db;
  run: StoredRun;
  planned: PlannedCase;
  visibility: Visibility;
}

/** The case with these samples, as this person may see it, not yet masked. */
async function readEvidence({ db, run, planned, visibility }: Reading, heads: SampleHead[]) {
  const whole = await readSamples(db, run, planned, heads);
  const evidence = visibility.hides(planned) ? redactHeldOut(whole, run.plan.suite.slice_by) : whole;
  const grades = await readGradeHeads(db, run, rangeOf(planned));
  const outputs = new Map(grades.map((grade) => [slotOf(grade), (JSON.parse(grade.facts) as Facts).output_hash]));
  const outputOf = new Map(heads.map((head) => [head.hash, outputs.get(slotOf(head))]));

  function withhold(sample: SampleEvidence): Omit<SampleView, 'clipped'> {
    const output = outputOf.get(sample.hash) ?? null;
    const withheld = sample.verdicts
      .filter((one) => tellsJudge(one) && visibility.isBlind(planned, one.grader, output))
      .map(({ grader }) => grader);
    if (withheld.length === 0) return { ...sample, withheld };
    // A judge's spans tell its verdict too.
    return {
      ...sample,
      withheld,
      verdicts: sample.verdicts.filter(({ grader }) => !withheld.includes(grader)),
      spans: [],
    };
  }
  return {
    ...evidence,
    samples: evidence.samples.map(withhold),
    superseded: evidence.superseded.map(withhold),
    extra: evidence.extra.map(withhold),
  };
}

export async function caseView(
  workspace: Workspace,
  run: StoredRun,
  me: Person,
  query: PageQuery & { id: string; whole?: boolean; skip_extra?: boolean },
): Promise<CaseView> {
  const { db } = await workspace.store();
  const planned = await caseOf(db, run, query.id);
  const { result, asked } = await fromSnapshot(workspace, run, async ({ caseAt, evaluation }) => ({
    result: await caseAt(planned.position),
    asked: evaluation.waiting.filter((item) => item.case === planned.case.id),
  }));
  const visibility = await Visibility.of(db, run, me, asked);
  const open = await stillAsked(db, run);
  const waiting = open.waiting(asked).map((item) => withholdWhy(item, visibility.withheld));
  const most = Math.max(planned.planned.baseline, planned.planned.candidate);
  const { items: repeats, total, next } = pageOf([...Array(most).keys()], query, USUAL_REPEATS);
  const heads = (await readSampleHeads(db, run, rangeOf(planned))).filter(({ round, repeat }) =>
    repeats.includes(round === CONFIRMING ? 0 : repeat),
  );
  const ofPlan = heads.filter(({ round }) => round === 0);
  const evidence = await readEvidence({ db, run, planned, visibility }, query.skip_extra ? ofPlan : heads);

  const masking = new Masking(run);
  const withPeople = await peoplesVerdicts(db, run, planned, visibility);
  const clip = (sample: Omit<SampleView, 'clipped'>): SampleView => {
    const clipped: Clip[] = [];
    return withPeople({ ...masking.clip(sample, clipped), hash: sample.hash, trace_id: sample.trace_id, clipped });
  };
  const clipped: Clip[] = [];
  const shown = query.whole ? masking.whole(evidence.case) : masking.clip(evidence.case, clipped, 'case.');
  const records = visibility.about(planned.case.id).toSorted((a, b) => Date.parse(a.at) - Date.parse(b.at));
  const idsOf = contentNumbering();
  const documents = shownDocuments(evidence.fixtures, masking.text);
  return {
    ...evidence,
    fixtures: evidence.fixtures && Object.fromEntries(documents.map(({ shown, sha256 }) => [shown, sha256])),
    run: run.id,
    result: maskResult(withholdOutcome(open.result(result), visibility.withheld), masking.text),
    case: { ...shown, id: planned.case.id },
    samples: evidence.samples.map((sample) => ({ ...clip(sample), content_ids: idsOf(sample) })),
    superseded: evidence.superseded.map(clip),
    extra: evidence.extra.map(clip),
    extra_total: heads.length - ofPlan.length,
    differences: evidence.covered ? [] : replyDifferences(evidence.samples),
    repeats: { total, next },
    clipped,
    waiting,
    waiting_for_me: await waitingFor(db, run, me, waiting),
    records: await visibility.filter(records, masking.text),
    documents: documents.map(({ shown, media_type }) => ({ name: shown, media_type })),
  };
}

export async function sampleView(workspace: Workspace, run: StoredRun, me: Person, id: string, hash: string) {
  const { db } = await workspace.store();
  const planned = await caseOf(db, run, id);
  const head = (await readSampleHeads(db, run, rangeOf(planned))).find((one) => one.hash === hash);
  if (!head) throw new NotFoundError('The case has no such sample.');
  const visibility = await Visibility.of(db, run, me, (await snapshotOf(workspace, run)).evaluation.waiting);
  const { samples, extra } = await readEvidence({ db, run, planned, visibility }, [head]);
  const [sample] = [...samples, ...extra] as [SampleView];
  const withPeople = await peoplesVerdicts(db, run, planned, visibility);
  return withPeople<SampleView>({ ...new Masking(run).whole(sample), hash, trace_id: sample.trace_id, clipped: [] });
}

/** Uncovers a held-out case for this person. The look is on record before anything is read. */
export async function lookAtCase(workspace: Workspace, run: StoredRun, me: Person, id: string): Promise<CaseView> {
  const { db } = await workspace.store();
  const planned = await caseOf(db, run, id);
  if ((await Visibility.of(db, run, me, [])).hides(planned)) await recordLook(workspace, run, planned, me);
  return caseView(workspace, run, me, { id });
}
