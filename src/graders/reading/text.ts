/** The same text in one Unicode form and, if asked, one letter case. */
export function normalise(text: string, ignoreCase = false): string {
  // Through upper case, so that ß meets SS; a final sigma would otherwise depend on what follows it.
  return (ignoreCase ? text.toUpperCase().toLowerCase().replaceAll('ς', 'σ') : text).normalize('NFC');
}

/** A text as a grader compares it. With `exact`, only `ignore_case` changes it. */
export function comparable(text: string, { exact, ignore_case }: { exact?: boolean; ignore_case?: boolean }): string {
  if (exact) return ignore_case ? text.toLowerCase() : text;
  return normalise(text, ignore_case);
}

const SPACED_SCRIPT = /^[\p{Ll}\p{N}]{2}$/u;
const NUMBER_GOES_ON = /^\d(?:\d|[.,](?!00?(?!\d))\d)/;
const NUMBER_BEGAN_EARLIER = /\d[.,]?\d$/;

/** A text to search without regard to letter case, spacing and Unicode form. */
export class LooseText {
  private readonly spaced: string;
  private readonly tight: string;
  private places?: number[];

  constructor(text: string) {
    const visible = text.normalize('NFKC').replace(/\p{Cf}/gu, '');
    this.spaced = normalise(visible, true).replace(/[‘’]/g, "'").replace(/\s+/g, ' ').trim();
    this.tight = this.spaced.replaceAll(' ', '');
  }

  get isEmpty(): boolean {
    return this.tight === '';
  }

  /**
   * A match with other spacing must begin and end with a word: `class number` does not hold `ssn`.
   * With `wholeNumbers`, `130 days` does not hold `30 days`.
   */
  holds(item: LooseText, wholeNumbers = false): boolean {
    if (item.isEmpty) return false;
    if (this.spaced.includes(item.spaced) && !(wholeNumbers && /^\d|\d$/.test(item.tight))) return true;
    for (let at = this.tight.indexOf(item.tight); at >= 0; at = this.tight.indexOf(item.tight, at + 1)) {
      const [start, end] = [this.placeOf(at), this.placeOf(at + item.tight.length - 1) + 1];
      if (wholeNumbers && this.cutsNumber(start, end)) continue;
      if (this.spaced.startsWith(item.spaced, start) || !(this.cutsWord(start) || this.cutsWord(end))) return true;
    }
    return false;
  }

  private placeOf(tightIndex: number): number {
    if (!this.places) {
      this.places = [];
      for (let at = 0; at < this.spaced.length; at++) if (this.spaced[at] !== ' ') this.places.push(at);
    }
    return this.places[tightIndex] as number;
  }

  private cutsWord(at: number): boolean {
    return at > 0 && SPACED_SCRIPT.test(this.spaced.slice(at - 1, at + 1));
  }

  private cutsNumber(start: number, end: number): boolean {
    const before = this.spaced.slice(Math.max(0, start - 2), start + 1);
    return NUMBER_BEGAN_EARLIER.test(before) || NUMBER_GOES_ON.test(this.spaced.slice(end - 1, end + 4));
  }
}
