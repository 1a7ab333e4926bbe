import type { Evaluation } from '../types';

export const isWaiting = ({ state }: Evaluation['suite_changes'][number]) => state === 'waiting';

/** The suite's changes take one answer together. */
export const answersOwed = ({ waiting, suite_changes }: Pick<Evaluation, 'waiting' | 'suite_changes'>): number =>
  waiting.length + Number(suite_changes.some(isWaiting));
