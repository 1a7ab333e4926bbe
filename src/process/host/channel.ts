import { writeFileSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import { changedVariables } from '../../common/environment';
import { type FromHost, REPLIES_FD } from './messages';

changedVariables();

/**
 * New variables go first, so that Docket knows a secret before it sees any text that holds it. The write is
 * synchronous, as the user's code may never yield again.
 */
export function send(...messages: FromHost[]): void {
  const changed = changedVariables();
  const all = changed.length > 0 ? [{ variables: Object.fromEntries(changed) }, ...messages] : messages;
  writeFileSync(REPLIES_FD, all.map((message) => `${JSON.stringify(message)}\n`).join(''));
}

/** On pipes of their own, the two streams would overtake each other, and the variables that they may quote. */
export function sendWhatIsPrinted(): void {
  for (const stream of [process.stdout, process.stderr]) {
    const decoder = new StringDecoder();
    stream.write = (chunk: string | Uint8Array, ...rest: unknown[]) => {
      send({ printed: decoder.write(chunk) });
      const done = rest.find((argument) => typeof argument === 'function');
      if (done) process.nextTick(done);
      return true;
    };
  }
}
