import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError, messageOf, ServiceError } from '../common/errors';
import { readSecret } from '../common/secrets';
import { kindOf } from '../model/experiment';
import { certificateAdvice } from '../store/certificate';
import { sqlitePath } from '../store/home';
import {
  findExperiment,
  isGated,
  listExperiments,
  listRuns,
  type RunFilter,
  type StoredExperiment,
  type StoredRun,
} from '../store/runs';
import { type Db, openStore, type Store } from '../store/store';
import { storedName } from '../store/suite-names';
import type { UnnamedSuite } from '../suite/identity';
import type { Experiment } from '../suite/plan';
import { KeptSessions } from './runs/kept-sessions';

export interface WorkspaceOptions {
  /** What relative paths start from. Default: the working folder. */
  cwd?: string;
  /** The state folder. Default: `DOCKET_HOME`, or `.docket` in `cwd`. */
  home?: string;
  /** A Postgres URL. Default: `DOCKET_DATABASE_URL`; without one, SQLite in the state folder. */
  databaseUrl?: string;
  clock?: () => Date;
  /** Gets what a person would want to know while waiting. Default: nobody. */
  say?: (message: string) => void;
}

/** Stands for the newest run wherever a run is named. */
export const LATEST = 'latest';

/** Where operations find their state. The store is opened when first needed. */
export class Workspace {
  readonly cwd: string;
  readonly home: string;
  readonly databaseUrl: string | undefined;
  readonly clock: () => Date;
  readonly say: (message: string) => void;
  readonly sessions = new KeptSessions();
  private opening?: Promise<Store>;

  constructor(options: WorkspaceOptions = {}) {
    this.cwd = resolve(options.cwd ?? '.');
    this.home = resolve(this.cwd, options.home ?? (process.env.DOCKET_HOME || '.docket'));
    this.databaseUrl = options.databaseUrl ?? readSecret('DOCKET_DATABASE_URL');
    this.clock = options.clock ?? (() => new Date());
    this.say = options.say ?? (() => undefined);
  }

  /** With a shared store and a shared Temporal, `docket worker` runs the workflows and gates. */
  get team(): boolean {
    return Boolean(this.databaseUrl && process.env.TEMPORAL_ADDRESS);
  }

  store(): Promise<Store> {
    this.opening ??= openStore(this).catch((error) => {
      this.opening = undefined;
      if (error instanceof ServiceError) throw error;
      const place = this.databaseUrl ? 'at DOCKET_DATABASE_URL' : `in ${this.home}`;
      throw new ServiceError(`The store ${place} cannot be opened: ${messageOf(error)}${certificateAdvice(error)}`, {
        cause: error,
      });
    });
    return this.opening;
  }

  /** For operations that only read, which must not leave a state folder behind. */
  async existingStore(): Promise<Store | undefined> {
    return this.databaseUrl || existsSync(sqlitePath(this.home)) ? this.store() : undefined;
  }

  /** With `cwd`, this makes a workspace a place to load suites in. */
  readonly nameFor = async (suite: UnnamedSuite): Promise<string> => {
    const store = await this.existingStore();
    return store ? storedName(store.db, this.home, suite) : suite.names[0];
  };

  /** A gated run. `latest` passes over tries and rankings. */
  async run(id: string): Promise<{ store: Store; run: StoredRun }> {
    const { store, run } = await this.named(id, listRuns);
    if (isGated(run)) return { store, run };
    throw new InputError(
      `${id} is a ${kindOf(run.plan)}, which has no decision. This needs a run made by \`docket run\`.`,
    );
  }

  /** A gated run, a try or a ranking. `latest` is the newest of them all, or of one `purpose`. */
  experiment(id: string, purpose?: Experiment['purpose']): Promise<{ store: Store; run: StoredExperiment }> {
    return this.named(id, (db, filter) => listExperiments(db, { ...filter, purpose }));
  }

  /** The try that `id` names. `latest` names one when no run or ranking came after it. */
  async tried(id: string): Promise<StoredRun | undefined> {
    const { run } = await this.experiment(id);
    // A try's plan has the two roles of a gated run's.
    return run.plan.purpose === 'try' ? (run as StoredRun) : undefined;
  }

  private async named(id: string, list: (db: Db, filter: RunFilter) => Promise<StoredExperiment[]>) {
    const store = await this.existingStore();
    const run =
      store &&
      (id === LATEST ? (await list(store.db, { limit: 1 }))[0] : isRunId(id) && (await findExperiment(store.db, id)));
    if (store && run) return { store, run };
    const place = this.databaseUrl ? 'the store' : this.home;
    if (store && id === LATEST && list === listRuns && (await listExperiments(store.db, { limit: 1 })).length > 0) {
      throw new NotFoundError(
        `There is no gated run in ${place}, and only one has a decision. \`docket run\` makes one.`,
      );
    }
    throw new NotFoundError(`There is no run "${id}" in ${place}. \`docket runs\` lists them.`);
  }

  async close(): Promise<void> {
    await this.sessions.releaseAll();
    await (await this.opening?.catch(() => undefined))?.close();
    this.opening = undefined;
  }
}

/** Bad input that names a run, case or record that is not there. */
export class NotFoundError extends InputError {}

/** An id is safe as it is in a command line, a file name and a URL. */
export function isRunId(id: string): boolean {
  return /^[A-Za-z0-9][\w.-]{0,127}$/.test(id) && id !== LATEST;
}
