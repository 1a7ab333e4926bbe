import { StringDecoder } from 'node:string_decoder';
import { scrub, unfinishedSecret } from '../common/secrets';
import { createMask } from '../privacy/mask';

const writeResult = process.stdout.write.bind(process.stdout);
const writeAside = process.stderr.write.bind(process.stderr);

/** A `write` to standard error that lets no secret or personal data through. A secret may come in several pieces. */
function cleaningWrite(): typeof process.stderr.write {
  const decoder = new StringDecoder();
  const mask = createMask();
  let held = '';
  process.on('exit', () => held && writeAside(held));
  return (chunk: string | Uint8Array, ...rest: unknown[]) => {
    const text = scrub(held + (typeof chunk === 'string' ? chunk : decoder.write(chunk)));
    const ready = text.length - unfinishedSecret(text);
    held = text.slice(ready);
    const done = rest.find((argument) => typeof argument === 'function') as (() => void) | undefined;
    return writeAside(mask(text.slice(0, ready)), done);
  };
}

/** A system or grader that prints would otherwise spoil the one document on standard output, or leak into a CI log. */
export function reserveStandardOutput(): void {
  process.stdout.write = cleaningWrite();
  process.stderr.write = cleaningWrite();
  // A reader such as `head` may leave early. The exit status still has to tell the decision.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
}

/** Resolves once the text has been handed on, so that a slow reader holds the writer back. */
export function print(text: string): Promise<void> {
  return new Promise((resolve) => writeResult(text, () => resolve()));
}

const PIECE_LENGTH = 65_536;

export async function printAll(pieces: AsyncIterable<string>): Promise<void> {
  let held = '';
  for await (const piece of pieces) {
    held += piece;
    if (held.length < PIECE_LENGTH) continue;
    await print(held);
    held = '';
  }
  await print(held);
}

/** For the person at the terminal, and never part of the result. */
export function tell(message: string): void {
  writeAside(`${scrub(message)}\n`);
}
