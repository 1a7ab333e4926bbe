import { quote } from 'shell-quote';
import { oneLine } from './printable';

/** A command that can be pasted into a shell, whatever its arguments hold. */
export const commandLine = (...args: string[]) => oneLine(quote(['docket', ...args]));

/** The arguments of a command about one case, whose id may look like a flag. */
export function aboutCase(command: string, run: string, id: string, ...flags: string[]): string[] {
  return id.startsWith('-') ? [command, run, ...flags, '--', id] : [command, run, id, ...flags];
}
