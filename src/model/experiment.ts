import type { LoadedCase } from './case';
import type { GraderInfo } from './verdict';

/** By the key under which an experiment lists each of its systems. */
export type PerSystem<T> = Partial<Record<string, T>>;

/** The key of the system that a pairwise judge sets beside each of the others, where an experiment has one. */
export const CONTROL = 'baseline';

/** What a run is bound to. A process with other pins may not sample or grade it. */
export interface Pins {
  /** The hash of the suite's content, whatever its layout and comments. */
  suite: string;
  /** The set version. */
  cases: string;
  /** The hash of each other file that the suite or its cases name, by its path from the suite's folder. */
  files: Record<string, string>;
  /** `--revision`, or git's commit and uncommitted changes; `null` outside a repository. */
  revision: string | null;
  /** The hash of the four above. */
  digest: string;
}

/** A run is graded and decided by the rules of its plan's format, also when a later version resumes or verifies it. */
export type PlanFormat = 1 | 2 | 3;

export const PLAN_FORMAT = 3 satisfies PlanFormat;

export interface ExperimentCase extends LoadedCase {
  /** From 0, in the order of the case files. */
  position: number;
  /** How many samples each system owes in a round. */
  planned: PerSystem<number>;
  /** Its position in the run whose samples a system reuses. */
  reuses?: PerSystem<number>;
}

/** Where the code of a system is found that is not the working tree's. */
export interface AtCommit {
  commit: string;
  /** The suite's folder, from the repository's top: empty, or ending in a slash. */
  folder: string;
  /** Run once, in that folder of the copy. Without it, the copy shares the packages that are installed. */
  setup?: string[];
  /** The hashes of files that the commit lacks and the working tree gives, by their paths from the top. */
  added?: Record<string, string>;
}

export interface PlannedSystemOf<Config = unknown> {
  name: string;
  config: Config;
  /** The hash of its settings and of the files that they name. */
  version: string;
  /** The revision of the code that answered. */
  revision: string | null;
  /** `SystemCode.content`. A plan of format 1 does not have it. */
  content?: string | null;
  /** Set when its samples are copied from a stored run, where `role` is its key. */
  reuses?: { run: string; role: string };
  /** Set when a system that `reuses` can still be called for what that run does not hold. */
  asked_again?: true;
  at_commit?: AtCommit;
}

/** Whether a system's samples of a case, in a round, are copied from a stored run. All others are asked for. */
export function isReused(system: PlannedSystemOf | undefined, position: number | undefined, round: number): boolean {
  return system?.reuses !== undefined && (!system.asked_again || (position !== undefined && round === 0));
}

/** Which systems to ask over which cases, and how to grade them. Each layer names the part of the suite that it reads. */
export interface ExperimentOf<Suite, Config = unknown> {
  format: PlanFormat;
  /** Absent in a gated run. These two end in no decision. */
  purpose?: 'try' | 'rank';
  run: string;
  created_at: string;
  seed: number;
  suite: Suite;
  pins: Pins;
  /** `cases` of the set's `total_cases` are in this run; fewer only with a `tier`. */
  dataset: { version: string; cases: number; total_cases: number; tier: string | null };
  systems: PerSystem<PlannedSystemOf<Config>>;
  graders: Record<string, GraderInfo>;
  /** The systems that may be asked for extra samples: to confirm a flip, or in a further round. */
  extra_samples_of?: string[];
  /** The run that this one grades again, the run that that one graded again, and so on. */
  regrades: string[];
  /** Set when that run has the same content, and its verdicts stand as well as its samples. */
  keeps_verdicts?: true;
  /** Set by `--fresh`: a try or a regrade reuses no judge's reply. */
  fresh?: true;
  /** The variables whose values stand in the suite, and are taken out when it is stored. */
  secrets?: string[];
}

const KINDS = { try: 'try', rank: 'ranking' };

/** What a message calls it. */
export const kindOf = ({ purpose }: Pick<ExperimentOf<unknown>, 'purpose'>) => (purpose ? KINDS[purpose] : 'gated run');
