import { type CheckOptions, check } from '../../../app/cases/check';
import { oneLine } from '../../../common/printable';
import { plural, shortHash, someOf } from '../../../common/words';
import type { CheckItem } from '../../../datasets/checklist/item';
import { hanging, type Screen } from '../../../report/terminal';
import type { Handler } from '../../action';
import { STATUS } from '../../status';

const INDENT = 25;

function itemLines({ id, status, finding, advice, cases }: CheckItem, screen: Screen): string[] {
  const { green, yellow, dim } = screen.colors;
  const mark = { holds: green('holds'), to_do: yellow('to do'), not_applicable: dim('n/a  ') }[status];
  const more = [cases.length > 0 && `Cases: ${someOf(cases, 5)}`, advice && `→ ${advice}`].flatMap(
    (line) => line || [],
  );
  return [
    hanging(`${mark}  ${id.padEnd(INDENT - 7)}`, oneLine(finding), screen, INDENT),
    ...more.map((line) => hanging(' '.repeat(INDENT), oneLine(line), screen)),
  ];
}

export const checkCommand: Handler<CheckOptions & { strict?: boolean }, [string?]> = async ({
  workspace,
  args,
  flags,
  answer,
}) => {
  const list = await check(workspace, { ...flags, suite: args[0] });
  const { suite, dataset, items, to_do, warnings } = list;
  await answer(list, (screen) => [
    `${screen.colors.bold(oneLine(suite))} loads: ${plural(dataset.cases, 'case')}, set version ${shortHash(dataset.version)}.`,
    '',
    ...items.flatMap((item) => itemLines(item, screen)),
    ...warnings.map((warning) => hanging('Warning: ', oneLine(warning), screen)),
    '',
    to_do === 0 ? 'Nothing is left to do.' : `${plural(to_do, 'item')} to do. They do not stop \`docket run\`.`,
  ]);
  return flags.strict && to_do > 0 ? STATUS.failed : STATUS.ok;
};
