import { basename, join, resolve } from 'node:path';
import { InputError } from '../../common/errors';
import { shownPath } from '../../files/text';
import { IMPORTERS, type Tool } from '../../integrations/importers';
import { Conversion, type ImportOptions, type NotConverted } from '../../integrations/importers/conversion';
import { NOT_CONVERTED_FILE, notConvertedPage } from '../../integrations/importers/not-converted';
import { suiteFiles } from '../../integrations/importers/suite-files';
import { refuseSecondSuite, type WrittenSuite, writeSuite } from '../../integrations/templates/write';
import type { Workspace } from '../workspace';

export interface ImportResult extends WrittenSuite {
  tool: Tool;
  /** Whether `not_converted` is empty. */
  complete: boolean;
  /** Further suite files, with the tests that are for only some of the systems. Each needs a run of its own. */
  other_suites: string[];
  systems: string[];
  graders: string[];
  /** An assertion counts once for each case that it applies to. */
  assertions: { total: number; converted: number; not_converted: number };
  /** For promptfoo: each counts once, and as converted only if it is for all its cases. */
  written_assertions: { total: number; converted: number } | null;
  /** Of the converted ones, once for each case, those that only give a score, as they did before. */
  tracked_assertions: number;
  not_converted: NotConverted[];
  /** The cases that lost a check or had none, and wait for a person's verdict. */
  cases_for_a_person: string[];
  notes: string[];
}

/** Writes a suite from another tool's files. It overwrites nothing, and runs their code only with `runCode`. */
export async function importSuite(
  { cwd }: Workspace,
  tool: Tool,
  file: string,
  options: ImportOptions & { out: string },
): Promise<ImportResult> {
  const dir = resolve(cwd, options.out);
  const source = shownPath(file, cwd);
  refuseSecondSuite(dir, cwd);
  const conversion = new Conversion(cwd, dir, options);
  await (await IMPORTERS[tool].load())(resolve(cwd, file), conversion);
  const { cases, notConverted, converted, notes } = conversion;
  if (cases.length === 0) {
    const why = notConverted
      .slice(0, 10)
      .map(({ file, line, type, why }) => ({ file, line, message: `${type}: ${why}` }));
    throw new InputError([{ file: source, message: 'this file gives no case to import' }, ...why]);
  }
  const { files, otherSuites, graders, unchecked } = suiteFiles(conversion, basename(dir), `${tool}: ${source}`);
  if (notConverted.length + unchecked.length > 0) files[NOT_CONVERTED_FILE] = notConvertedPage(conversion, unchecked);
  const waiting = new Set([...unchecked, ...conversion.lost.keys()]);
  const lost = notConverted.filter(({ kind }) => kind === 'assertion').length;
  const written = [...conversion.written.values()];
  return {
    tool,
    complete: notConverted.length === 0,
    ...(await writeSuite(dir, files, cwd)),
    other_suites: otherSuites.map((name) => shownPath(join(dir, name), cwd)),
    systems: [...conversion.systems.keys()],
    graders,
    assertions: { total: converted + lost, converted, not_converted: lost },
    written_assertions:
      written.length > 0 ? { total: written.length, converted: written.filter(Boolean).length } : null,
    tracked_assertions: cases.flatMap(({ checks }) => checks.filter(({ isTracked }) => isTracked)).length,
    not_converted: notConverted,
    cases_for_a_person: cases.map(({ id }) => id).filter((id) => waiting.has(id)),
    notes: [...notes],
  };
}
