/** Where a text is cut: after lines, then sentences, then words. Scripts without spaces are cut after each sign. */
const CUTS = [
  /(?<=\n)/,
  /(?<=[.!?]\s|[。！？\n])/,
  /(?<=\s)(?=\S)|(?<=[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])/u,
];

export interface Shrinking {
  /** Costs nothing, and is asked first. */
  allows(text: string): boolean;
  /** `undefined` when no more can be tried. */
  stillFails(text: string): Promise<boolean | undefined>;
}

/** Delta debugging: drops ever smaller runs of pieces while the failure stays. `minimal`: no single word can go. */
export async function shrink(
  text: string,
  { allows, stillFails }: Shrinking,
): Promise<{ text: string; minimal: boolean }> {
  let best = text;
  const tried = new Set([text.trim(), '']);
  for (const cut of CUTS) {
    let pieces = best.split(cut);
    for (let size = Math.ceil(pieces.length / 2); size > 0; ) {
      const before = pieces.length;
      for (let from = 0; from < pieces.length; ) {
        const rest = pieces.toSpliced(from, size);
        const shorter = rest.join('').trim();
        const fails = !tried.has(shorter) && allows(shorter) && (await stillFails(shorter));
        if (fails === undefined) return { text: best, minimal: false };
        tried.add(shorter);
        if (fails) [pieces, best] = [rest, shorter];
        else from += size;
      }
      // Dropping a late piece can free an earlier one.
      size = size > 1 ? Math.ceil(size / 2) : Number(pieces.length < before);
    }
  }
  return { text: best, minimal: true };
}
