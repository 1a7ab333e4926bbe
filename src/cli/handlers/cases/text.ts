import { commandLine } from '../../../common/command-line';
import { oneLine } from '../../../common/printable';
import { count, percent, someOf } from '../../../common/words';
import type { Exposure } from '../../../datasets/set-status';

// What the handlers of `docket cases` share.

export interface SuiteFlag {
  suite?: string;
}

export const casesCommand = ({ suite }: SuiteFlag, ...args: string[]) =>
  commandLine('cases', ...args, ...(suite ? ['--suite', suite] : []));

/** For a command that takes the suite as its argument. */
export const suiteCommand = ({ suite }: SuiteFlag, command: string, ...flags: string[]) =>
  commandLine(command, ...(suite ? [suite] : []), ...flags);

export const splitsLine = (splits: { split: string | null; cases: number }[]) =>
  oneLine(
    someOf(
      splits.map(({ split, cases }) => `${split ?? 'no split'} ${count(cases)}`),
      10,
    ),
  );

export function exposureLine(exposure: Exposure | null): string {
  if (!exposure) return 'No case is held out.';
  const { seen, cases, share, by } = exposure;
  const names = oneLine(
    someOf(
      by.map(({ name, cases }) => `${name} (${count(cases)})`),
      10,
    ),
  );
  return `${count(seen)} of ${count(cases)} held-out cases seen${seen > 0 ? ` (${percent(share)}), by ${names}` : ''}.`;
}
