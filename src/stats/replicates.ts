import { DEFAULT_CONFIDENCE, type Estimate, type Level, withoutInterval } from './types';

export interface Resampling extends Level {
  seed: number;
  /** How many tests share this one's Holm family. A large family needs finer p values, so more replicates. */
  family?: number;
}

/** `p_value` tests against 0, and is null whenever the interval is. */
export type TestedEstimate = Estimate & { p_value: number | null };

export const TOO_LITTLE_DATA = 'too little data for an interval';

const REPLICATES = 2000;
const REPLICATES_PER_TEST = 100;
const LEAST_IN_A_TAIL = 10;
const MOST_FOR_CONFIDENCE = 200_000;
const MOST_UNDEFINED = 0.01;

function replicateCount({ family = 1, confidence = DEFAULT_CONFIDENCE }: Resampling): number {
  const forConfidence = Math.min(MOST_FOR_CONFIDENCE, Math.round((2 * LEAST_IN_A_TAIL) / (1 - confidence)));
  return Math.max(REPLICATES, REPLICATES_PER_TEST * family, forConfidence);
}

export function untested(value: number | null, reason: string): TestedEstimate {
  return { ...withoutInterval(value, reason), p_value: null };
}

/** The percentile interval and p value of a bootstrap. `replicate` draws once, and gives null where undefined. */
export function fromReplicates(value: number, replicate: () => number | null, options: Resampling): TestedEstimate {
  const wanted = replicateCount(options);
  const drawn = new Float64Array(wanted);
  let kept = 0;
  let notAbove = 0;
  let notBelow = 0;
  for (let i = 0; i < wanted; i++) {
    const result = replicate();
    if (result === null) continue;
    drawn[kept++] = result;
    if (result <= 0) notAbove++;
    if (result >= 0) notBelow++;
  }
  if (wanted - kept > MOST_UNDEFINED * wanted)
    return untested(value, 'the denominator is too often zero for an interval');

  const sorted = drawn.subarray(0, kept).sort();
  const at = (rank: number) => sorted[rank - 1] ?? value;
  if (at(kept) - at(1) <= 1e-12 * Math.abs(value)) return untested(value, TOO_LITTLE_DATA);

  const tail = Math.max(1, Math.round((kept * (1 - (options.confidence ?? DEFAULT_CONFIDENCE))) / 2));
  const p_value = Math.min(1, (2 * (1 + Math.min(notAbove, notBelow))) / (kept + 1));
  return { value, interval: [at(tail), at(kept - tail)], p_value };
}
