import type { ChangelogStatus } from '../cases/changelog';
import type { PlacedCase } from '../cases/read';
import type { LoadedCase } from '../cases/types';
import type { GraderInfo } from '../graders/types';
import type { SuiteOrigin } from './identity';
import type { SuiteConfig } from './schema';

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

/** The code behind a system, which need not lie in the suite's checkout. */
export interface SystemCode {
  revision: string | null;
  /**
   * The hash of its version and of all tracked files that it, a grader or `prepare` may read, whatever their commit.
   * `null`: it may read files that neither git nor `--revision` accounts for.
   */
  content: string | null;
}

/** A suite that was read and checked. Nothing has been called. */
export interface LoadedSuite {
  /** Absolute. */
  path: string;
  dir: string;
  /** Only of a suite without a `name`, in a repository. */
  origin?: SuiteOrigin;
  /** With defaults filled in and schema files inlined. Plain JSON that holds no secret. */
  config: SuiteConfig;
  /** In the order of their files. */
  cases: LoadedCase[];
  /** Every grader that applies to some case, property fields included. */
  graders: Record<string, GraderInfo>;
  pins: Pins;
  /** For each system, the hash of its settings and of the files that they name or import. */
  system_versions: Record<string, string>;
  system_code: Record<string, SystemCode>;
  /** The hash of the `prepare` module and of what it imports. */
  prepare_version: string;
  warnings: string[];
  /** What a plan carries of the changelog; `null` when the suite has none. */
  changelog: ChangelogStatus | null;
  /** Where each of `cases` is written. */
  placed: PlacedCase[];
}
