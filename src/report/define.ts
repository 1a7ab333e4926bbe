import type { ReportModel } from './model';
import type { Screen } from './terminal';

export interface FormatDefinition<Name extends string> {
  name: Name;
  /** Of its link in the web app. */
  label: string;
  mediaType: string;
  /** Those for which `--out` chooses it, the usual one first. */
  extensions: [string, ...string[]];
  /** Its row: whom it is for, and which cases it shows. */
  manual: { for: string; cases: string };
  /** Writes a report piece by piece, so that none is ever one string. */
  write(model: ReportModel, screen?: Screen): AsyncIterable<string>;
}

/** Every command loads all definitions, so each imports what it writes with inside `write`. */
export const defineFormat = <Name extends string>(definition: FormatDefinition<Name>) => definition;
