import type { CaseFile, PlacedCase } from '../../cases/read';
import type { Split } from '../../cases/splits';

/** The splits to write into one case file. */
export interface Rewrite {
  source: CaseFile;
  /** Every case of the file, in order. */
  cases: PlacedCase[];
  splits: Map<string, Split>;
}

/** Puts `text` in place of what stands from `from` to `to`. All else stays as it was written. */
export interface Splice {
  from: number;
  to?: number;
  text: string;
}

/** Gives `undefined` for a file that it cannot change. What it gives is read back before it is trusted. */
export type Editor = (text: string, rewrite: Rewrite) => Splice[] | undefined | Promise<Splice[] | undefined>;

export function spliced(text: string, splices: Splice[]): string {
  const lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
  let done = 0;
  const parts = splices
    .toSorted((a, b) => a.from - b.from)
    .map(({ from, to = from, text: put }) => {
      const kept = text.slice(done, from);
      done = to;
      return kept + put.replaceAll('\n', lineEnd);
    });
  return parts.join('') + text.slice(done);
}

export const atEnd = (text: string, lines: string): Splice => ({
  from: text.length,
  text: /[\r\n]$/.test(text) ? lines : `\n${lines}`,
});

/** Where each line starts, by its number. */
export const lineStarts = (text: string) => [
  0,
  0,
  ...[...text.matchAll(/\r\n?|\n/g)].map((end) => end.index + end[0].length),
];

/** Where a record may keep its split, the likeliest first. */
export const splitPaths = ({ fields }: CaseFile) =>
  fields?.split ? [[fields.split], fields.split.split('.')] : [['split'], [fields?.metadata ?? 'metadata', 'split']];
