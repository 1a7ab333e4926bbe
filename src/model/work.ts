/** An open work request, divided up. */
export interface Work {
  run: string;
  request: number;
  queue: string;
  cases: number;
  cases_per_batch: number;
  /** Batches go through lanes side by side. Each number is a lane's share of the suite's `concurrency`. */
  lanes: number[];
  prepare: boolean;
  /** Grade while a batch is still being sampled: its graders are slow, or a block should stop it early. */
  grade_early: boolean;
  fail_fast: boolean;
}

/** The cases at positions `from` up to `to`, which one step works through. */
export interface Batch {
  run: string;
  request: number;
  from: number;
  to: number;
  lane: number;
  concurrency: number;
}
