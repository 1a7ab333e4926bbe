import { defineQuery, defineSignal, defineUpdate } from '@temporalio/workflow';
import type { RunStatus } from './messages';

// A signal follows what was committed to the store, and the workflow acts on what it finds there. So one that is lost
// or repeated does no harm.

/** Someone asked for the run's missing samples and grades. */
export const workRequested = defineSignal<[{ request: number }]>('workRequested');

/** A person reviewed, labelled, waived or withdrew. `records` is how many the gate now has to read. */
export const answered = defineSignal<[{ records: number }]>('answered');

export const cancelled = defineSignal('cancelled');

/** Nothing was said, and yet the store is ahead: after a crash, or when a waiver has lapsed. */
export const wake = defineSignal('wake');

export const status = defineQuery<RunStatus>('status');

/** Returns once the workflow rests on a decision with at least this number. */
export const awaitDecision = defineUpdate<void, [number: number]>('awaitDecision');
