import { type MinimizeOptions, minimizeCase } from '../../../app/cases/minimize';
import { asText } from '../../../common/json';
import { oneLine } from '../../../common/printable';
import { count, plural } from '../../../common/words';
import { hanging, quotedBlock } from '../../../report/terminal';
import { stated } from '../../../review/fields';
import type { Handler } from '../../action';
import { addedLines } from './intake';

export const minimizeCommand: Handler<MinimizeOptions & { as?: string }, [string]> = async ({
  workspace,
  args,
  flags,
  answer,
}) => {
  const result = await minimizeCase(workspace, args[0], {
    ...flags,
    by: flags.as === undefined ? undefined : stated(flags.as),
  });
  const { length, calls, errors, minimal, confirmed, baseline_passes, added } = result;
  const notes = [
    `${result.grader} fails: ${result.reason}`,
    baseline_passes
      ? 'The baseline still passes it.'
      : 'No baseline passes this case, so nothing shows that the shorter text still asks the same. Read it, and protect words with --keep.',
    errors > 0 && `${plural(errors, 'trial')} ended in an error, which is no failure.`,
    errors === 0 &&
      (minimal ? 'No further word can go.' : 'The budget ran out; a higher --calls may shrink it further.'),
    !confirmed && 'It did not fail again on a last try, so it is no stable case.',
    !added &&
      confirmed &&
      length.after < length.before &&
      'With --as NAME the result joins the set, beside the original.',
  ];
  await answer(result, (screen) => [
    `From ${count(length.before)} to ${plural(length.after, 'character')} in ${plural(calls, 'call')}:`,
    quotedBlock(asText(result.input), '  ', screen),
    ...notes.flatMap((note) => (note ? hanging('', oneLine(note), screen) : [])),
    ...(added ? addedLines(added) : []),
  ]);
};
