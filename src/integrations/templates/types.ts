import type { Files } from './write';

/** A new suite, not yet written. */
export interface Starter {
  files: Files;
  /** What was chosen, and what the user should do about it. */
  notes: string[];
  /** A file of `files` that Node must be running before the suite is. */
  service?: string;
  /** The columns of the user's file that were taken. */
  columns?: { id: string | null; input: string; reference: string | null; outputs: string[] };
}
