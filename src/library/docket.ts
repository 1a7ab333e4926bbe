import type { CheckOptions } from '../app/cases/check';
import type { BacklogOptions } from '../app/judges/backlog';
import type { CalibrateOptions } from '../app/judges/calibrate';
import type { DrawOptions } from '../app/judges/draw';
import type { NoiseOptions } from '../app/measuring/noise';
import type { LeftOut } from '../app/people/answers';
import type { RunsOptions } from '../app/runs/list';
import { Workspace } from '../app/workspace';
import { InputError } from '../common/errors';
import type { Tool } from '../integrations/importers';
import type { Hashed } from '../model/records';
import { FORMATS, type FormatName } from '../report/formats';
import type { Report } from '../report/model';
import { rankingWriter } from '../report/ranking/formats';
import type { Ranking } from '../report/ranking/model';
import type { TryReport } from '../report/try/model';
import type { ServeOptions, Serving } from '../server/serve-options';
import { auditOperations, caseOperations, plain, scheduleOperations, storeOperations, tokenOperations } from './groups';
import { checked, checkedImport, stated } from './option-checks';
import type * as Given from './options';
import type { Working } from './worker';

/** An answer's records, and the report of the decision that reflects them. */
export interface Answered {
  records: Hashed[];
  /** Only of a bulk answer: the selected cases that it does not cover. */
  left_out?: LeftOut[];
  report: Report;
}

/** The operations of the `docket` command, on one state folder or database. Each loads its code when first used. */
export class Docket {
  readonly #workspace: Workspace;
  readonly #services = new Set<Serving | Working>();
  readonly audit: ReturnType<typeof auditOperations>;
  readonly cases: ReturnType<typeof caseOperations>;
  readonly schedules: ReturnType<typeof scheduleOperations>;
  readonly store: ReturnType<typeof storeOperations>;
  readonly tokens: ReturnType<typeof tokenOperations>;

  constructor(options: Given.DocketOptions = {}) {
    this.#workspace = new Workspace(options);
    this.audit = auditOperations(this.#workspace);
    this.cases = caseOperations(this.#workspace);
    this.schedules = scheduleOperations(this.#workspace);
    this.store = storeOperations(this.#workspace);
    this.tokens = tokenOperations(this.#workspace);
  }

  /** Writes a working suite from a template, or around your own cases. It overwrites nothing. */
  async init(options: Given.InitOptions = {}) {
    return (await import('../app/setup/init')).initSuite(this.#workspace, checked('init', options));
  }

  /** Writes a suite from another tool's files. What could not be converted is in the result, and is not thrown. */
  async import(tool: Tool, file: string, options: Given.ImportOptions) {
    return (await import('../app/setup/import')).importSuite(this.#workspace, tool, file, checkedImport(tool, options));
  }

  /** Asks, grades and compares some cases in this process, with no gate. Failures are results, and are not thrown. */
  async try(options: Given.TryOptions = {}): Promise<TryReport> {
    const [{ trySuite }, { wholeReport }] = await Promise.all([import('../app/tries/try'), import('../report/model')]);
    const { onCase, ...given } = checked('try', options);
    const model = await trySuite(this.#workspace, { ...given, onCase: onCase && ((tried) => onCase(plain(tried))) });
    return plain(await wholeReport(model));
  }

  /** Runs a suite to its decision. A decision other than `pass` is a result, and is not thrown. */
  async run(options: Given.RunOptions = {}): Promise<Report> {
    const { runSuite } = await import('../app/runs/run');
    return this.report((await runSuite(this.#workspace, checked('run', options))).id);
  }

  /** Counts a run's calls and estimates their cost, without making any. */
  async dryRun(options: Given.RunOptions = {}) {
    return (await import('../app/runs/planning/dry-run')).dryRun(this.#workspace, checked('run', options));
  }

  /** Runs every system, or those named, and orders them. A known `id` goes on with that ranking. */
  async rank(options: Given.RankOptions = {}): Promise<Ranking> {
    const { rank } = await import('../app/ranking/rank');
    return this.ranking((await rank(this.#workspace, checked('rank', options))).id, { by: options.by });
  }

  /** A stored ranking. `by` orders it by another grader. */
  async ranking(run: string, options: { by?: string } = {}): Promise<Ranking> {
    return (await import('../app/ranking/read')).ranking(this.#workspace, run, options);
  }

  /** Refuses a ranking before any work, for methods that end with a gated run's report. */
  async #gated(run: string): Promise<string> {
    return (await this.#workspace.run(run)).run.id;
  }

  async resume(run: string, options: Given.ResumeOptions = {}): Promise<Report> {
    const { resume } = await import('../app/runs/resume');
    return this.report((await resume(this.#workspace, await this.#gated(run), checked('resume', options))).id);
  }

  /** Makes a new run from stored samples and today's suite file. */
  async regrade(run: string, options: Given.RegradeOptions = {}): Promise<Report> {
    const { regrade } = await import('../app/runs/regrade');
    return this.report((await regrade(this.#workspace, run, checked('regrade', options))).id);
  }

  async cancel(run: string, { as }: { as?: string } = {}): Promise<Report> {
    const { cancel } = await import('../app/runs/cancel');
    return this.report(
      (await cancel(this.#workspace, await this.#gated(run), as === undefined ? null : stated(as))).id,
    );
  }

  /** Newest first. */
  async runs(options: RunsOptions = {}) {
    return (await import('../app/runs/list')).runs(this.#workspace, options);
  }

  /** While `stale` is set, `decision` is what the gate says now, and is not sealed. */
  async report(run: string): Promise<Report> {
    const { cases, ...rest } = await (await import('../app/runs/report')).report(this.#workspace, run);
    return { ...plain(rest), cases };
  }

  /** The report in one of the command's formats, piece by piece, so that a large one is never one string. */
  async *formatReport(run: string, format: FormatName): AsyncGenerator<string> {
    if (!Object.hasOwn(FORMATS, format)) throw new InputError(`The formats are ${Object.keys(FORMATS).join(', ')}.`);
    if (await (await import('../app/ranking/find')).namesRanking(this.#workspace, run)) {
      yield await rankingWriter(format)(await this.ranking(run));
      return;
    }
    yield* FORMATS[format].write(await (await import('../app/runs/report')).openReport(this.#workspace, run));
  }

  /** `revealAs` uncovers a held-out case, and records the look under that name. */
  async show(run: string, caseId: string, { unmask, revealAs }: { unmask?: boolean; revealAs?: string } = {}) {
    const reveal = revealAs === undefined ? undefined : stated(revealAs);
    return plain(await (await import('../app/runs/show')).show(this.#workspace, run, caseId, { unmask, reveal }));
  }

  /** What people are still asked about a run. */
  async waiting(run: string) {
    return (await (await import('../app/people/waiting')).outlook(this.#workspace, run)).waiting;
  }

  async #answered({ run, ...said }: { run: { id: string } } & Omit<Answered, 'report'>): Promise<Answered> {
    return { ...said, report: await this.report(run.id) };
  }

  async review(run: string, options: Given.ReviewOptions): Promise<Answered> {
    const { as, ...said } = checked('review', options);
    const { review } = await import('../app/people/review');
    return this.#answered(await review(this.#workspace, run, { ...said, by: stated(as) }));
  }

  /** Accepts or rejects the report's `suite_changes`. */
  async reviewSuiteChanges(run: string, options: Given.SuiteReviewOptions): Promise<Answered> {
    const { as, ...said } = checked('reviewSuiteChanges', options);
    const { reviewSuiteChanges } = await import('../app/people/suite-review');
    return this.#answered(await reviewSuiteChanges(this.#workspace, run, { ...said, by: stated(as) }));
  }

  /** Gives a person's verdict where one is pending, or on a judge's. */
  async label(run: string, options: Given.LabelOptions): Promise<Answered> {
    const { as, ...said } = checked('label', options);
    const { label } = await import('../app/people/label');
    return this.#answered(await label(this.#workspace, run, { ...said, by: stated(as) }));
  }

  async waive(run: string, options: Given.WaiveOptions): Promise<Answered> {
    const { owner, ...terms } = checked('waive', options);
    const { waive } = await import('../app/people/exemptions');
    return this.#answered(await waive(this.#workspace, run, { ...terms, by: stated(owner) }));
  }

  async quarantine(run: string, options: Given.QuarantineOptions): Promise<Answered> {
    const { owner, ...terms } = checked('quarantine', options);
    const { quarantine } = await import('../app/people/exemptions');
    return this.#answered(await quarantine(this.#workspace, run, { ...terms, by: stated(owner) }));
  }

  async withdraw(run: string, options: Given.WithdrawOptions): Promise<Answered> {
    const { as, ...said } = checked('withdraw', options);
    const { withdraw } = await import('../app/people/withdraw');
    return this.#answered(await withdraw(this.#workspace, run, { ...said, by: stated(as) }));
  }

  /** The waivers and quarantine that hold for a run's cases. `all` adds those that have ended. */
  async waivers(run: string, options: { all?: boolean } = {}) {
    return (await import('../app/people/exemptions')).listExemptions(this.#workspace, run, options);
  }

  /** Throws `NotReleasedError` unless the run passes as of now. */
  async release(run: string, { as }: { as?: string } = {}) {
    const { release } = await import('../app/people/release');
    const released = await release(this.#workspace, run, { by: as === undefined ? null : stated(as) });
    return { ...released, run: released.run.id };
  }

  /** Compares two stored runs' candidates, case by case. */
  async compare(baseline: string, candidate: string) {
    return (await import('../app/measuring/compare')).compareRuns(this.#workspace, candidate, { baseline });
  }

  /** Draws a run's outputs for people to label. */
  async draw(grader: string, options: DrawOptions) {
    return plain(await (await import('../app/judges/draw')).drawForLabelling(this.#workspace, grader, options));
  }

  async calibrate(grader: string, options: CalibrateOptions) {
    return (await import('../app/judges/calibrate')).calibrate(this.#workspace, grader, checked('calibrate', options));
  }

  /** Graders' false alarms and misses, as people found them. */
  async backlog(options: BacklogOptions = {}) {
    return (await import('../app/judges/backlog')).backlog(this.#workspace, options);
  }

  /** Runs one system against itself, and says how often the gate would block it. */
  async noise(options: NoiseOptions = {}) {
    return (await import('../app/measuring/noise')).noise(this.#workspace, checked('noise', options));
  }

  /** Goes through the checklist for a suite, without calling anything. */
  async check(options: CheckOptions = {}) {
    return (await import('../app/cases/check')).check(this.#workspace, options);
  }

  /** The JSON Schema of a suite file. */
  async schema() {
    return (await import('../suite/json-schema')).suiteJsonSchema();
  }

  /** Sends a stored run's traces to `OTEL_EXPORTER_OTLP_ENDPOINT`. */
  async traces(run: string) {
    return (await import('../app/runs/traces')).sendTraces(this.#workspace, run);
  }

  /** Runs a suite for the CI job around this process. The annotations, which the command prints, are in the result. */
  async ci(options: Given.CiOptions = {}) {
    const { out = 'docket-report', ...job } = checked('ci', options);
    await (await import('../app/ci/outputs')).makeOutputFolder(this.#workspace, out);
    const run = await (await import('../app/ci/job')).runInCi(this.#workspace, job);
    const { finishJob } = await import('../app/ci/finish');
    const { told, annotations } = await finishJob(this.#workspace, run, { out, release: job.release });
    return { report: await this.report(run.id), targets: told, annotations };
  }

  /** Sends what a run's webhooks, commit status and comment are still owed, and gives how each stands. */
  async notify(run: string, { keepTrying }: { keepTrying?: boolean } = {}) {
    return (await import('../app/notify/notify')).notify(this.#workspace, run, { keepTrying });
  }

  /** Starts a team's worker in this process, and gives it once it is ready. It runs until it or this is closed. */
  async worker(options: Given.WorkerOptions = {}): Promise<Working> {
    const working = await (await import('./worker')).startWorker(this.#workspace, checked('worker', options));
    this.#services.add(working);
    return working;
  }

  /** Starts the web app and the HTTP API, until it or this is closed. */
  async serve(options: ServeOptions = {}): Promise<Serving> {
    const serving = await (await import('../server/serve')).serve(this.#workspace, options);
    this.#services.add(serving);
    return serving;
  }

  /** Ends the state folder's local Temporal server, and gives whether one was running. No run is lost. */
  async stop(): Promise<boolean> {
    await this.#workspace.sessions.releaseAll();
    return (await import('../temporal/local/hold')).stopLocalServer(this.#workspace.home);
  }

  /** Closes the store, and what `serve` and `worker` started. A later call opens the store again. */
  async close(): Promise<void> {
    const closing = [...this.#services].map((service) => service.close());
    this.#services.clear();
    await Promise.allSettled(closing);
    await this.#workspace.close();
    await Promise.all(closing);
  }
}
