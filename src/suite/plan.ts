import type { ChangelogStatus } from '../cases/changelog';
import type { LoadedCase } from '../cases/types';
import type { CiOrigin } from '../ci/types';
import type { PerRole, Role } from '../common/role';
import type { GraderInfo } from '../graders/types';
import type { SystemConfig } from '../systems/schema';
import type { SuiteChange } from './changes/types';
import type { SuiteOrigin } from './identity';
import type { SuiteConfig } from './schema';
import type { Pins } from './types';

export interface PlannedSystem {
  name: string;
  config: SystemConfig;
  /** The hash of its settings and of the files that they name. */
  version: string;
  /** The revision of the code that answered. */
  revision: string | null;
  /** `SystemCode.content`. A plan of format 1 does not have it. */
  content?: string | null;
  /** Set when its samples are copied from a stored run, and the system is not called. */
  reuses?: { run: string; role: Role };
}

/** A run is graded and decided by the rules of its plan's format, also when a later version resumes or verifies it. */
export type PlanFormat = 1 | 2;

/** All that is fixed about a run before any result is seen. */
export interface Plan {
  format: PlanFormat;
  run: string;
  created_at: string;
  seed: number;
  suite: SuiteConfig;
  pins: Pins;
  /** Where `resume` looks for the suite file: from the state folder, and then where it was. */
  file?: { from_home: string; absolute: string; origin?: SuiteOrigin };
  /** Set when `--revision` named the revision. */
  revision_stated?: true;
  /** `cases` of the set's `total_cases` are in this run; fewer only with a `tier`. */
  dataset: { version: string; cases: number; total_cases: number; tier: string | null };
  systems: { baseline?: PlannedSystem; candidate: PlannedSystem };
  graders: Record<string, GraderInfo>;
  /** The suite's last release, and those of its graders that are still the same. */
  release?: { run: string; graders: string[] };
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
  /** Set when `docket noise` made it: what the suite itself says, where this run departs from it. */
  noise_of?: Pick<SuiteConfig, 'name' | 'repeats' | 'gate'> & { case_repeats: [id: string, repeats: number][] };
}

export interface PlannedCase extends LoadedCase {
  /** From 0, in the order of the case files. */
  position: number;
  /** How many samples each role owes. No baseline samples: there is no baseline, or the case is new since it. */
  planned: PerRole<number>;
  /** It passed in the last release, with the same input and expectations. */
  passed_in_release?: true;
  /** Its position in the run whose samples a role reuses. */
  reuses?: Partial<PerRole<number>>;
}
