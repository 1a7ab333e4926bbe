/**
 * Which samples and grades a decision read, since more can come later. For each planned sample, in the export's order,
 * it gives how often each of its rounds had been graded: `[1]` as a rule, and `[]` for one that was not made yet.
 * Neighbours that are alike share an entry, with their number.
 */
export type Gradings = [samples: number, byRound: number[]][];

export function addGradings(gradings: Gradings, byRound: number[]): void {
  const last = gradings.at(-1);
  const isAlike = last?.[1].length === byRound.length && last[1].every((count, round) => count === byRound[round]);
  if (isAlike) last[0]++;
  else gradings.push([1, byRound]);
}

/** Gives each planned sample's entry in turn. */
export function* eachGrading(gradings: Gradings): Generator<number[], undefined> {
  for (const [samples, byRound] of gradings) for (let given = 0; given < samples; given++) yield byRound;
}
