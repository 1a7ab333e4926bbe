import type { Span } from '@opentelemetry/api';
import { reveal, unknownSecrets } from '../common/revealed-secrets';
import { sampleFacts } from '../compare/tally/facts';
import { gradersDue, needsBaseline } from '../graders/judges/settings';
import { asksModel, counterpartOf, isSlow, needsHelp } from '../graders/needs';
import { safeguarded } from '../graders/safeguards';
import type { ReuseReply } from '../graders/types';
import type { ExperimentCase } from '../model/experiment';
import { CONTROL, isReused } from '../model/experiment';
import { CONFIRMING } from '../model/extra-samples';
import type { Halt } from '../model/records';
import type { Answered } from '../model/response';
import type { Sample } from '../model/sample';
import type { Verdict } from '../model/verdict';
import { readCases } from '../store/cases';
import { findGrade, type GradeHead, type GradeRow, gradeRow, readGradeHeads, saveGrades } from '../store/grades';
import { getRun } from '../store/runs';
import type { Slot } from '../store/samples';
import {
  decodeSample,
  findSample,
  lastBySlot,
  readSampleHeads,
  readSampleRows,
  type SampleHead,
  slotOf,
} from '../store/samples';
import type { BatchedCalls } from '../systems/providers/batch-jobs/types';
import { recordBeneath } from '../telemetry/recorder';
import { sampleSpan } from '../telemetry/run-trace';
import { type BatchOptions, BatchWork } from './batch';
import { Outbox } from './batch-jobs/outbox';
import { batchedGraders, mayWait } from './batch-jobs/use';
import type { DueScope } from './due';
import { rangesOf } from './due';
import { judgeReuse } from './judge-reuse';
import { fixturesOf } from './prepare';

interface Due {
  planned: ExperimentCase;
  head: SampleHead;
  sample: Sample;
  /** The grade whose errors are to be asked again. */
  last?: GradeHead;
}

/** The control's sample that a pairwise judge sets beside this one. */
function counterpartSlot({ run }: DueScope, planned: ExperimentCase, head: SampleHead): Slot | undefined {
  const compared = head.system !== CONTROL && planned.graders.some((name) => needsBaseline(run.plan.suite, name));
  const repeat = compared ? counterpartOf(head.repeat, planned.planned) : undefined;
  if (repeat === undefined) return undefined;
  if (head.round !== CONFIRMING) return { ...head, system: CONTROL, repeat };
  const hasOwn = run.plan.extra_samples_of?.includes(CONTROL);
  return hasOwn ? { ...head, system: CONTROL } : { ...head, system: CONTROL, round: 0, repeat };
}

export async function* dueGrades(work: DueScope): AsyncGenerator<Due> {
  const { db, run, extra } = work;
  for (const page of rangesOf(work)) {
    const samples = lastBySlot(await readSampleHeads(db, run, page));
    const grades = lastBySlot(await readGradeHeads(db, run, page));
    const lastGrade = (head: SampleHead) => {
      const last = grades.get(slotOf(head));
      return last?.retry === head.retry ? last : undefined;
    };
    const ungraded = [...samples.values()].filter(
      (head) => (extra ? head.round > 0 : head.round === 0) && work.isDue(lastGrade(head)),
    );
    if (ungraded.length === 0) continue;

    const cases = await readCases(db, run, page);
    const caseOf = (head: SampleHead) => cases[head.position - page.from] as ExperimentCase;
    const ready = ungraded.filter((head) => {
      const slot = counterpartSlot(work, caseOf(head), head);
      if (!slot) return true;
      const counterpart = samples.get(slotOf(slot));
      if (isReused(run.plan.systems[CONTROL], caseOf(head).reuses?.[CONTROL], head.round))
        return counterpart !== undefined;
      return counterpart?.status !== 'halted' && !work.isDue(counterpart);
    });
    for await (const row of readSampleRows(db, run, ready)) {
      yield { planned: caseOf(row), head: row, sample: decodeSample(row), last: lastGrade(row) };
    }
  }
}

async function ask(
  work: BatchWork,
  { planned, head, sample }: Due,
  answer: Answered,
  graders: string[],
  parent: Span,
  reuse: ReuseReply | undefined,
  batched?: BatchedCalls,
): Promise<Verdict[]> {
  const { db, run, batch, resources, signal } = work;
  const inReply = sample.secrets?.map(({ name }) => name) ?? [];
  const [lacking] = unknownSecrets([...inReply, ...(planned.secrets ?? [])]);
  if (lacking) {
    const reason = `The reply or the case holds the value of ${lacking}, which is not stored. Set it, and grade again.`;
    const due = gradersDue(run.plan.suite, { case: planned.case, graders, system: head.system }, run.plan.seed);
    return due.map((grader): Verdict => ({ grader, verdict: 'error', by: 'program', reason }));
  }
  const prepared = await fixturesOf(resources, planned, parent);
  const slot = counterpartSlot(work, planned, head);
  const other = slot && (await findSample(db, run, slot));
  const grading = await resources.grading(batch);
  const subject = {
    case: reveal(planned.case, planned.secrets),
    system: head.system,
    answer: reveal(answer, inReply),
    spans: sample.spans,
    signal,
    parent,
    reuse,
    batched,
  };
  const counterpart = other?.status === 'answered' ? other : undefined;
  if (!('error' in prepared)) return grading.grade({ graders, counterpart, fixtures: prepared.fixtures, ...subject });

  // Built-in code reads no fixture. Any other grader would decide without its evidence.
  const isBuiltIn = (name: string) => !needsHelp(work.run.plan.graders[name]);
  const reason = `The fixture could not be read: ${prepared.error.message}`;
  const blind = graders.filter((name) => !isBuiltIn(name));
  const verdicts = await grading.grade({ ...subject, graders: graders.filter(isBuiltIn), fixtures: {} });
  return [...verdicts, ...blind.map((grader): Verdict => ({ grader, verdict: 'error', by: 'program', reason }))];
}

const judgeSpend = (verdicts: Verdict[]) =>
  verdicts
    .flatMap((verdict) => verdict.judge_calls ?? [])
    .reduce((sum, call) => sum + (call.reused_from ? 0 : (call.response.cost_usd ?? 0)), 0);

/** The grade whose verdicts stand, but for errors: the sample's last, or that in a run of the same content. */
async function gradeToKeep({ db, run }: BatchWork, { planned, head, sample: own, last }: Due) {
  if (last) return findGrade(db, run, head);
  const [from, position] = [run.plan.regrades[0], planned.reuses?.[head.system]];
  if (!run.plan.keeps_verdicts || !own.reused_from || from === undefined || position === undefined) return undefined;
  const source = await getRun(db, from);
  // Its verdicts were given by other rules, which an audit of this run would not repeat. Formats 2 and 3 grade alike.
  if ((source.plan.format === 1) !== (run.plan.format === 1)) return undefined;
  const sample = await findSample(db, source, { ...head, position });
  return sample && findGrade(db, source, { ...head, position, retry: sample.retry });
}

/** Those of `graders` that put this sample to a judge through a batch job. */
function throughJobs({ run }: BatchWork, { planned, head }: Due, graders: string[]): string[] {
  const batched = mayWait(run, head) ? batchedGraders(run) : [];
  const due = gradersDue(run.plan.suite, { case: planned.case, graders, system: head.system }, run.plan.seed);
  return due.filter((name) => batched.includes(name));
}

async function gradeOne(
  work: BatchWork,
  due: Due,
  reuse: ReuseReply | undefined,
  outbox?: Outbox,
): Promise<GradeRow | undefined> {
  const { run, request } = work;
  const { planned, head, sample, last } = due;
  const kept = (await gradeToKeep(work, due))?.verdicts.filter(({ verdict }) => verdict !== 'error') ?? [];
  const graders = planned.graders.filter((name) => !kept.some(({ grader }) => grader === name));
  const grading = last ? last.grading + 1 : 0;
  const { case_id, system, round, repeat, retry } = sample;
  const askOf = (names: string[], batched?: BatchedCalls) =>
    recordBeneath(sampleSpan(sample), async (parent) =>
      sample.status === 'answered' ? ask(work, due, sample, names, parent, reuse, batched) : [],
    );

  // These go first and alone, since any other grader would be paid again each time that they have to wait.
  const waiting = outbox ? throughJobs(work, due, graders) : [];
  const owner = { position: head.position, system, round, repeat, retry, grading };
  const heard = waiting.length > 0 ? await outbox?.whenAnswered(owner, (calls) => askOf(waiting, calls)) : null;
  if (heard === undefined) return undefined;
  const direct = outbox && mayWait(run, head) ? graders.filter((name) => !batchedGraders(run).includes(name)) : graders;
  if (direct.some((name) => asksModel(run.plan.graders[name])) && !work.maySpend()) return undefined;

  const { result: asked, spans } = await askOf(graders, heard?.calls);
  const halting = asked.find((verdict) => verdict.halts);
  if (halting)
    work.stop({
      reason: 'auth',
      message: `The provider of the ${halting.by === 'code' ? 'grader' : 'judge'} ${halting.grader} refuses its key, quota, model or settings.`,
    });

  const verdicts = safeguarded(run.plan, planned, sample, [...kept, ...asked]);
  return gradeRow(run, {
    request: request.number,
    position: head.position,
    grade: { run: run.id, case_id, system, round, repeat, retry, grading, sample: head.hash, verdicts, spans },
    facts: sampleFacts(run.plan, planned, sample, verdicts),
    spent_usd: judgeSpend(asked),
  });
}

/** Grades the batch's stored samples that have no grade yet. It calls no system. */
export async function grade(options: BatchOptions): Promise<Halt | null> {
  const work = new BatchWork(options);
  const paid = Object.values(work.run.plan.graders).some(isSlow);
  const reuseFor = judgeReuse(work);
  const outbox = await Outbox.open(work);
  const halt = await work.commitEach({ kind: 'grade', paid, save: saveGrades }, dueGrades(work), (due) =>
    gradeOne(work, due, reuseFor(due.sample), outbox),
  );
  await outbox?.flush();
  return halt;
}
