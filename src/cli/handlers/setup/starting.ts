import { quote } from 'shell-quote';
import { type InitOptions, initSuite } from '../../../app/setup/init';
import { commandLine } from '../../../common/command-line';
import { oneLine } from '../../../common/printable';
import { plural } from '../../../common/words';
import { SUITE_FILE, type WrittenSuite } from '../../../integrations/templates/write';
import { hanging, type Screen } from '../../../report/terminal';
import { suiteJsonSchema } from '../../../suite/json-schema';
import type { Handler } from '../../action';

export const runCommandOf = ({ suite }: WrittenSuite, ...flags: string[]) =>
  commandLine('run', ...(suite === SUITE_FILE ? [] : [suite]), ...flags);

export const bullets = (notes: string[], screen: Screen) => notes.map((note) => hanging('  - ', oneLine(note), screen));

export const wrote = ({ files, cases }: WrittenSuite, screen: Screen) =>
  hanging('', oneLine(`Wrote a suite of ${plural(cases, 'case')}: ${files.join(', ')}`), screen, 2);

export const initCommand: Handler<InitOptions, [string?]> = async ({ workspace, args: [dir], flags, answer }) => {
  // `docket init questions.xlsx` can only mean --cases.
  const isCases = !flags.cases && /\.(csv|tsv|xls[xm]?|ods|jsonl?|ya?ml)$/i.test(dir ?? '');
  const result = await initSuite(workspace, { ...flags, ...(isCases ? { cases: dir } : { dir }) });
  const next = runCommandOf(result);
  await answer({ ...result, next }, (screen) => [
    wrote(result, screen),
    ...bullets([...result.notes, ...result.warnings], screen),
    '',
    ...(result.service ? [`First, in another terminal: ${oneLine(quote(['node', result.service]))}`] : []),
    `Next: ${next}`,
  ]);
};

export const schemaCommand: Handler<object> = async ({ answer }) => {
  const schema = suiteJsonSchema();
  await answer(schema, () => [JSON.stringify(schema, null, 2)]);
};
