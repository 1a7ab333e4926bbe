import type { JsonObject } from '../common/json';
import type { Requirement } from './records';

/** What a suite is held against: the last release, the base branch, a run that did not pass, a calibration or its own plan. */
export interface Since {
  kind: 'release' | 'base' | 'blocked' | 'unresolved' | 'calibration' | 'plan';
  /** A run, a commit, or the hash of a calibration. */
  id: string;
}

/** A difference between two suites that could hide a loss. */
export interface Loosening {
  /** `cases` stands for more cases than a plan lists. `base`: the base branch's suite could not be read. */
  subject: 'case' | 'cases' | 'grader' | 'judge' | 'gate' | 'setting' | 'waiver' | 'quarantine' | 'base';
  name: string;
  /** The keys that differ. `null`: it was not there, or is gone. */
  before: JsonObject | null;
  after: JsonObject | null;
}

export interface SuiteChange extends Loosening {
  /** The same for the same change in a later run, so that an answer carries over. */
  id: string;
  since: Since;
  /** Who must answer, by the gate from before the change. */
  reviewers: Requirement[];
}
