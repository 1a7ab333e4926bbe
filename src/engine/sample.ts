import { isKey, reveal, unknownSecrets } from '../common/revealed-secrets';
import { secretsIn } from '../common/secrets';
import type { PlannedCase } from '../model/plan';
import type { Halt } from '../model/records';
import type { Response } from '../model/response';
import { ROLES, type Role } from '../model/role';
import type { Sample, SampleKey } from '../model/sample';
import { pagesOf, readCases } from '../store/cases';
import { getRun } from '../store/runs';
import {
  findSample,
  lastBySlot,
  readSampleHeads,
  type SampleRow,
  sampleRow,
  saveSamples,
  slotOf,
} from '../store/samples';
import type { PlannedSystem } from '../suite/plan';
import { recordTrace } from '../telemetry/recorder';
import { runSpan } from '../telemetry/run-trace';
import { markFailed } from '../telemetry/spans';
import { type BatchOptions, BatchWork } from './batch';
import type { DueScope } from './due';
import { fixturesOf } from './prepare';

interface Due {
  planned: PlannedCase;
  key: SampleKey;
}

/** The roles take turns, so that a provider's bad minute hits both. */
export async function* dueSamples(work: DueScope): AsyncGenerator<Due> {
  const { db, run, batch } = work;
  for (const page of pagesOf(run, batch)) {
    const stored = lastBySlot(await readSampleHeads(db, run, page));
    for (const planned of await readCases(db, run, page)) {
      for (let repeat = 0; repeat < Math.max(planned.planned.baseline, planned.planned.candidate); repeat++) {
        for (const role of ROLES) {
          if (repeat >= planned.planned[role]) continue;
          const last = stored.get(slotOf({ position: planned.position, role, repeat }));
          // The system behind a reused sample is not there to be asked again.
          if (run.plan.systems[role]?.reuses ? last : !work.isDue(last)) continue;
          yield {
            planned,
            key: { run: run.id, case_id: planned.case.id, role, repeat, round: last ? last.round + 1 : 0 },
          };
        }
      }
    }
  }
}

/** A secret that the case holds is one that the system was given, or is expected to say. */
function secretsOf(response: Response, given: string[]): Pick<Sample, 'secrets'> {
  const names = response.status === 'answered' ? secretsIn(response.turns ?? [response.reply]) : [];
  const secrets = names.map((name) => ({ name, leaked: isKey(name) && !given.includes(name) }));
  return secrets.length > 0 ? { secrets } : {};
}

async function call({ run, batch, resources, signal }: BatchWork, { planned, key }: Due): Promise<Sample> {
  const { case_id, role, repeat, round } = key;
  const system = await resources.system(role, batch);
  const attributes = { 'docket.run': run.id, 'docket.case': case_id, 'docket.role': role, 'docket.repeat': repeat };
  const { result, trace_id, spans } = await recordTrace('sample', { attributes, link: runSpan(run) }, async (span) => {
    const [lacking] = unknownSecrets(planned.secrets ?? []);
    const prepared = lacking
      ? {
          error: {
            kind: 'fixture',
            message: `The case holds the value of ${lacking}, which is not set here.`,
          } as const,
        }
      : await fixturesOf(resources, planned, span);
    const response: Response =
      'error' in prepared
        ? { status: 'errored', error: prepared.error, attempts: [], usage: null, cost_usd: 0 }
        : await system.sample({
            case: reveal(planned.case, planned.secrets),
            repeat,
            fixtures: prepared.fixtures,
            signal,
            parent: span,
          });
    if (response.status === 'errored') markFailed(span, response.error);
    return response;
  });
  return {
    run: run.id,
    case_id,
    role,
    repeat,
    round,
    ...result,
    ...secretsOf(result, planned.secrets ?? []),
    trace_id,
    spans,
  };
}

/** Gives a function that copies a stored run's samples into this one, or nothing when the role is to be called. */
async function reuserFor({ db, run }: BatchWork, role: Role) {
  const reuses = run.plan.systems[role]?.reuses;
  if (!reuses) return undefined;
  const source = await getRun(db, reuses.run);
  return async ({ planned, key }: Due): Promise<Sample | undefined> => {
    const position = planned.reuses?.[role];
    const found = position === undefined ? undefined : await findSample(db, source, position, reuses.role, key.repeat);
    return found && { ...found, ...key, reused_from: found.reused_from ?? source.id };
  };
}

const isFree = ({ reuses, config }: PlannedSystem) => reuses !== undefined || config.type === 'recorded';

/** Makes the batch's missing samples. A crash loses at most the calls in flight and as many again. */
export async function sample(options: BatchOptions): Promise<Halt | null> {
  const work = new BatchWork(options);
  const { run, request } = work;
  const reusers = { baseline: await reuserFor(work, 'baseline'), candidate: await reuserFor(work, 'candidate') };

  async function make(due: Due): Promise<SampleRow | undefined> {
    const { role } = due.key;
    const reuse = reusers[role];
    if (!reuse && !work.maySpend()) return undefined;
    const made = await (reuse ? reuse(due) : call(work, due));
    if (!made) return undefined;
    if (!reuse && made.status === 'errored' && made.error.halts) {
      work.stop({ reason: 'auth', message: `The ${role}'s provider refuses its key, quota or model.` });
      // It waited behind the call that was refused, and was never sent.
      if (made.attempts.length === 0) return undefined;
    }
    return sampleRow(run, request.number, due.planned.position, made);
  }

  const paid = !Object.values(run.plan.systems).every(isFree);
  return work.commitEach({ kind: 'sample', paid, save: saveSamples }, dueSamples(work), make);
}
