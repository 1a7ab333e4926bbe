import { extname } from 'node:path';
import { isAbsent } from '../../cases/expectation';
import { InputError, type Problem } from '../../common/errors';
import type { Json, JsonObject } from '../../common/json';
import { readRecords } from '../../files/read';
import type { ReadOptions } from '../../files/types';
import type { Case } from '../../model/case';
import { linesIn, saidBy } from './spans';

export interface Logs extends Pick<ReadOptions, 'cwd' | 'encoding' | 'columns'> {
  files: string[];
}

export interface LogLine {
  value: JsonObject;
  /** Such as `logs.jsonl:12`. */
  origin: string;
  /** Counts lines and spans over all files. */
  position: number;
}

export const MOST_LOG_LINES = 2_000_000;

/** A log often ends in half a line, so the lines that cannot be read go to `skip` and stop nothing. */
export async function* logLines(
  { files, ...options }: Logs,
  skip?: (problems: Problem[]) => void,
): AsyncGenerator<LogLine> {
  let position = 0;
  for (const path of files) {
    const extension = /^(\.log|\.\d+|)$/i.test(extname(path)) ? '.jsonl' : undefined;
    const first = position;
    try {
      // Loggers repeat a key when a message has one of its context's, and nobody can mend a log.
      for await (const { value, file, line } of readRecords(path, { ...options, extension, lastKeyWins: true })) {
        for (const one of linesIn(value)) yield { value: one, origin: `${file}:${line}`, position: position++ };
      }
    } catch (error) {
      if (!(error instanceof InputError) || position === first) throw error;
      skip?.(error.problems);
    }
  }
}

/** Of chat messages the user's are the input, and several of them make a conversation. */
export function inputIn(value: Json | undefined): Pick<Case, 'input' | 'turns'> | undefined {
  if (isAbsent(value)) return undefined;
  const said = saidBy('user', value);
  if (!said) return { input: value };
  if (said.length > 1) return { input: said, turns: said.map(() => ({})) };
  return said[0] === undefined ? undefined : { input: said[0] };
}

export const outputIn = (value: Json | undefined) =>
  isAbsent(value) ? undefined : (saidBy('assistant', value)?.at(-1) ?? value);
