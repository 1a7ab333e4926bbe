import type { Json } from '../common/json';
import type { Response } from './response';

/**
 * `scored`: a grader that only measures gave its number, which neither passes nor fails. `not_judged`: a probe
 * did not reach the system, or its reply shows nothing.
 */
export type Outcome = 'pass' | 'fail' | 'scored' | 'not_judged' | 'error' | 'pending';

export type Scale = [lowest: number, highest: number];

/** `code` is built in, so an audit can run it again; `program` is the user's own. */
export type Decider = 'code' | 'program' | 'judge' | 'human';

/** The class that a sample belongs to, and the one that it was given. A key is a hash, so that it holds no output. */
export interface ClassVerdict {
  name: string;
  key: string;
  /** `null`: the output gives none. */
  predicted: string | null;
}

/** One question to a judge, or one call to an embedder, with its raw reply, attempts and cost. */
export interface JudgeCall {
  question: string;
  response: Response;
  /** Of the model's settings and of all that it was sent. A run of plan format 1 may lack it. */
  hash?: string;
  /** The run that made the call, when this one only reuses the response. */
  reused_from?: string;
}

/** What one grader says of one sample. */
export interface Verdict {
  grader: string;
  verdict: Outcome;
  reason: string;
  /**
   * Who settled it. A failure that code established is `code` even if a judge was asked about other items, since
   * people may overrule only `judge` verdicts. `pending` is always `human`.
   */
  by: Decider;
  /** The number behind it, where its grader gives one. */
  score?: number;
  expected?: Json;
  actual?: Json;
  /** For graders that count: supported claims of all claims, valid citations of all citations. */
  counts?: { met: number; of: number };
  class?: ClassVerdict;
  /** The actions that a judge found a reply to take or not, when the system stated none. */
  actions?: Record<string, boolean>;
  judge_calls?: JudgeCall[];
  /** The judge's key or quota failed: stop the run, and ask again on any resume. */
  halts?: true;
}

export interface GraderInfo {
  /** The grader's `type`, or the name of a property field. */
  type: string;
  by: Decider;
  /** The hash of its settings, of the files that they name, and of its judge. */
  version: string;
  stage?: string;
  /** Set when a lower score is the better one. */
  better?: 'lower';
  /** Set when the gate's `max_drop` does not test its score. */
  max_drop?: false;
  /** Set when its scores cannot lie outside these ends. */
  scale?: Scale;
  /** The name of its score, such as `sentence BLEU`. */
  measure?: string;
  /** The model whose embeddings it compares. */
  embedder?: string;
  /** Set when it may ask a judge. A calibration holds for one `fingerprint`: the model and its instructions. */
  judge?: { model: string; fingerprint: string };
}
