import { createInterface } from 'node:readline';
import { print } from '../output';

/** Ctrl-C and Ctrl-D leave as `q` does. */
const NAMED: Record<string, string> = { '\u001b[C': 's', '\u001b[D': 'b', '\u0003': 'q', '\u0004': 'q' };

/** The terminal's keys, one at a time. What is typed ahead or pasted is dropped: it would answer for a case unseen. */
export class Keyboard {
  private take?: (key: string) => void;
  private closed = false;
  private readonly onData = (typed: string) => this.take?.(NAMED[typed] ?? typed.toLowerCase());
  private readonly onEnd = () => {
    this.closed = true;
    this.take?.('q');
  };

  constructor(private readonly input: NodeJS.ReadStream) {
    input.setEncoding('utf8').setRawMode(true).on('data', this.onData).on('end', this.onEnd).on('error', this.onEnd);
  }

  /** Shows `text`, and gives the next of these keys that is pressed. */
  async key(text: string, keys: string[]): Promise<string> {
    // Lets through what was typed while the last answer was being saved, with nobody listening.
    await new Promise((resolve) => setTimeout(resolve, 10));
    const pressed = new Promise<string>((resolve) => {
      this.take = (key) => keys.includes(key) && resolve(key);
    });
    await print(text);
    const key = this.closed ? 'q' : await pressed;
    this.take = undefined;
    return key;
  }

  /** A line of text; empty after Ctrl-C. */
  async line(prompt: string): Promise<string> {
    const reader = createInterface({ input: this.input, output: process.stdout, terminal: true });
    const typed = await new Promise<string>((resolve) => {
      reader.on('close', () => resolve('')).question(prompt, resolve);
    });
    reader.close();
    if (!this.closed) this.input.setRawMode(true).resume();
    return typed.trim();
  }

  close(): void {
    this.input.off('data', this.onData).off('end', this.onEnd).pause();
    if (!this.closed) this.input.setRawMode(false);
  }
}
