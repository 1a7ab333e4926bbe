import { scrub, unfinishedSecret } from '../common/secrets';
import { createMask } from '../privacy/mask';

/** An unfinished line waits for its end, unless it is longer than this. */
const LONGEST_HELD_LINE = 1000;

/** Passes a stream of text on to standard error, without secrets or personal data. Either may come in pieces. */
export class Printer {
  private readonly mask = createMask();
  private held = '';

  print(piece: string): void {
    const text = scrub(this.held + piece);
    const unfinishedLine = text.length - 1 - text.lastIndexOf('\n');
    const ready =
      text.length - Math.max(unfinishedSecret(text), unfinishedLine > LONGEST_HELD_LINE ? 0 : unfinishedLine);
    this.held = text.slice(ready);
    if (ready > 0) process.stderr.write(this.mask(text.slice(0, ready)));
  }

  end(): void {
    if (this.held) process.stderr.write(this.mask(scrub(this.held)));
  }
}
