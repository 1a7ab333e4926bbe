import type { SampleKey } from './sample';
import type { StoredSpan } from './span';
import type { Verdict } from './verdict';

/** The verdicts on one sample, as they are stored and hashed. An errored sample has none. */
export interface Grade extends SampleKey {
  /** From 0. Only errored verdicts are asked again; the others are repeated unchanged, and the last grade counts. */
  grading: number;
  /** The hash of the sample that was graded. */
  sample: string;
  verdicts: Verdict[];
  /** The graders' spans, which belong to the sample's trace. */
  spans: StoredSpan[];
}
