/**
 * Which samples and grades a decision read, since more can come later. For each planned sample, in the export's order,
 * it gives how often each of its retries had been graded: `[1]` as a rule, and `[]` for one that was not made yet.
 * Neighbours that are alike share an entry, with their number.
 */
export type Gradings = [samples: number, byRetry: number[]][];

export function addGradings(gradings: Gradings, byRetry: number[]): void {
  const last = gradings.at(-1);
  const isAlike = last?.[1].length === byRetry.length && last[1].every((count, retry) => count === byRetry[retry]);
  if (isAlike) last[0]++;
  else gradings.push([1, byRetry]);
}

/** Gives each planned sample's entry in turn. */
export function* eachGrading(gradings: Gradings): Generator<number[], undefined> {
  for (const [samples, byRetry] of gradings) for (let given = 0; given < samples; given++) yield byRetry;
}
