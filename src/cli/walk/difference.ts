import { printable } from '../../common/printable';
import { type Piece, wordDifference } from '../../common/word-difference';
import { count } from '../../common/words';
import type { PerRole } from '../../model/role';
import type { Colors } from '../../report/terminal';

const LONGEST_COMPARED = 200_000;
const LEAST_SHARED = 0.3;
const CONTEXT = 120;

export const plainText = (text: string) => printable(text.replaceAll('\r\n', '\n')).replaceAll('\t', '  ');

function shortened(same: string, { dim }: Colors): string {
  if (same.length < 4 * CONTEXT) return plainText(same);
  const gap = dim(` … ${count(same.length - 2 * CONTEXT)} characters alike … `);
  return plainText(same.slice(0, CONTEXT)) + gap + plainText(same.slice(-CONTEXT));
}

/** Both texts, safe to print, with `[-dropped-]` and `{+added+}` words marked unless they share too little. */
export function markDifference(before: string, after: string, colors: Colors): PerRole<string> {
  const comparable = before !== after && before.length + after.length < LONGEST_COMPARED;
  const [old = [], now = []] = (comparable && wordDifference(before, after)) || [];
  const shared = now.reduce((sum, { text, changed }) => (changed ? sum : sum + text.trim().length), 0);
  if (shared <= LEAST_SHARED * Math.min(before.length, after.length)) {
    return { baseline: plainText(before), candidate: plainText(after) };
  }
  const marked = (pieces: Piece[], mark: (text: string) => string) =>
    pieces.map(({ text, changed }) => (changed ? mark(plainText(text)) : shortened(text, colors))).join('');
  return {
    baseline: marked(old, (text) => colors.red(`[-${text}-]`)),
    candidate: marked(now, (text) => colors.green(`{+${text}+}`)),
  };
}
