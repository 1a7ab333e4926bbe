import { findDecoded } from './encodings';
import { namedPatterns } from './patterns';
import { TimeLimitError } from './time-limit';

export type Mask = (text: string) => string;

/**
 * Gives a function that replaces each match of a named pattern with its name, such as `[card-number]`. The email
 * addresses among `people` stay: they are the names that reviewers answer under.
 */
export function createMask(suitePatterns: Record<string, string> = {}, people?: Set<string>): Mask {
  const patterns = namedPatterns(suitePatterns);

  function mask(text: string): string {
    const found = findDecoded(patterns, text);
    found.sort((a, b) => a.start - b.start || b.end - a.end);
    let masked = '';
    let done = 0;
    for (const { name, start, end } of found) {
      if (name === 'email' && people?.has(text.slice(start, end))) continue;
      if (start >= done) masked += `${text.slice(done, start)}[${name}]`;
      done = Math.max(done, end);
    }
    return masked + text.slice(done);
  }

  return (text) => {
    try {
      return mask(text);
    } catch (error) {
      if (error instanceof TimeLimitError) return '[withheld: a pattern of the suite took too long on this text]';
      throw error;
    }
  };
}

const REMEMBERED = { texts: 10_000, length: 200 };

/** `createMask` for where short texts, such as keys and names, come many times. */
export function rememberingMask(suitePatterns?: Record<string, string>): Mask {
  const mask = createMask(suitePatterns);
  const known = new Map<string, string>();
  return (text) => {
    if (text.length > REMEMBERED.length) return mask(text);
    if (known.size >= REMEMBERED.texts) known.clear();
    const masked = known.get(text) ?? mask(text);
    known.set(text, masked);
    return masked;
  };
}
