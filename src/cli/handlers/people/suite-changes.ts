import { reviewSuiteChanges } from '../../../app/people/suite-review';
import { outlook } from '../../../app/people/waiting';
import { commandLine } from '../../../common/command-line';
import { InputError } from '../../../common/errors';
import { oneLine } from '../../../common/printable';
import { changeState, changeTitle, diffLines, openFirst } from '../../../report/suite-changes';
import { hanging } from '../../../report/terminal';
import { stated } from '../../../review/fields';
import type { Call } from '../../action';
import { printAnswered, statusLines } from './answer-text';

export interface SuiteChangeFlags {
  as?: string;
  accept?: boolean;
  reject?: boolean;
  note?: string;
}

/** `docket review RUN --suite-changes`: shows them as a diff, or answers for them. */
export async function suiteChangesCommand(call: Call<SuiteChangeFlags, [string, string[]]>): Promise<void> {
  const {
    workspace,
    args: [id, cases],
    flags: { as: name, accept, reject, note },
  } = call;
  if (cases.length > 0)
    throw new InputError("The suite's changes are answered together. Name no case with --suite-changes.");
  if (accept || reject) {
    if (name === undefined) throw new InputError('Say who answers: --as NAME.');
    const answer = accept ? 'accept' : 'reject';
    return printAnswered(call, await reviewSuiteChanges(workspace, id, { by: stated(name), answer, note }));
  }

  const now = await outlook(workspace, id);
  const changes = openFirst(now.suite_changes);
  const how = commandLine('review', now.run, '--suite-changes', '--as', name ?? 'NAME', '--accept');
  await call.answer(now, (screen) => {
    const { bold, dim, red, green } = screen.colors;
    return [
      ...statusLines(now, screen),
      ...changes.flatMap((change) => [
        '',
        `${bold(oneLine(changeTitle(change)))}  ${dim(oneLine(changeState(change)))}`,
        ...diffLines(change).map(({ sign, text }) =>
          (sign === '-' ? red : green)(hanging(`  ${sign} `, oneLine(text), screen)),
        ),
      ]),
      '',
      changes.length === 0 ? 'The suite has no change that could hide a loss.' : `Answer:    ${how}   (or --reject)`,
    ];
  });
}
