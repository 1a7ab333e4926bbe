import type { ChangelogStatus, LoadedCase } from './case';
import type { CiOrigin } from './ci-job';
import type { PerRole, Role } from './role';
import type { SuiteChange } from './suite-change';
import type { GraderInfo } from './verdict';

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

/** What tells a suite file from others on any machine, and in any clone. */
export interface SuiteOrigin {
  /** The last part of the remote's address, which forks share and which holds no login. */
  repository: string | null;
  /** From the repository's top. */
  path: string;
}

/** A run is graded and decided by the rules of its plan's format, also when a later version resumes or verifies it. */
export type PlanFormat = 1 | 2;

export interface PlannedCase extends LoadedCase {
  /** From 0, in the order of the case files. */
  position: number;
  /** How many samples each role owes. No baseline samples: there is no baseline, or the case is new since it. */
  planned: PerRole<number>;
  /** It passed in the last release, with the same input and expectations. */
  passed_in_release?: true;
  /** The share of its samples that passed in the plan's `release` or `last_pass`. */
  earlier_rate?: number;
  /** Its position in the run whose samples a role reuses. */
  reuses?: Partial<PerRole<number>>;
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
  /** Set when its samples are copied from a stored run, and the system is not called. */
  reuses?: { run: string; role: Role };
}

/** All that is fixed about a run before any result is seen. Each layer names the part of the suite that it reads. */
export interface PlanOf<Suite, Config = unknown> {
  format: PlanFormat;
  run: string;
  created_at: string;
  seed: number;
  suite: Suite;
  pins: Pins;
  /** Where `resume` looks for the suite file: from the state folder, and then where it was. */
  file?: { from_home: string; absolute: string; origin?: SuiteOrigin };
  /** Set when `--revision` named the revision. */
  revision_stated?: true;
  /** `cases` of the set's `total_cases` are in this run; fewer only with a `tier`. */
  dataset: { version: string; cases: number; total_cases: number; tier: string | null };
  systems: { baseline?: PlannedSystemOf<Config>; candidate: PlannedSystemOf<Config> };
  graders: Record<string, GraderInfo>;
  /** The suite's last release, and those of its graders that are still the same. */
  release?: { run: string; graders: string[] };
  /** Without a release: the last run that passed with this baseline, and likewise its graders. */
  last_pass?: { run: string; graders: string[] };
  /** How the suite differs from its earlier forms, where that could hide a loss. */
  suite_changes?: SuiteChange[];
  /** The run that this one grades again, the run that that one graded again, and so on. */
  regrades: string[];
  /** Set when that run has the same content, and its verdicts stand as well as its samples. */
  keeps_verdicts?: true;
  warnings: string[];
  /** The variables whose values stand in the suite, and are taken out when it is stored. */
  secrets?: string[];
  /** Absent when the suite has no changelog. */
  changelog?: ChangelogStatus;
  /** The name of the schedule that this run is a turn of. */
  schedule?: string;
  /** Set when `docket ci` made it. */
  ci?: CiOrigin;
}
