import { type ImportResult, importSuite } from '../../../app/setup/import';
import { count, plural, someOf } from '../../../common/words';
import type { Tool } from '../../../integrations/importers';
import type { ImportOptions } from '../../../integrations/importers/conversion';
import { byCause, NOT_CONVERTED_FILE, placeOf } from '../../../integrations/importers/not-converted';
import type { Handler } from '../../action';
import { bullets, runCommandOf, wrote } from './starting';

const MOST_CAUSES = 20;
const MOST_NAMED = 3;

function losses({ not_converted }: ImportResult): string[] {
  const causes = byCause(not_converted);
  const lines = causes
    .slice(0, MOST_CAUSES)
    .map(({ kind, type, why, items }) => `${kind} ${type}: ${why}. At ${someOf(items.map(placeOf), MOST_NAMED)}`);
  return causes.length > MOST_CAUSES ? [...lines, `and ${plural(causes.length - MOST_CAUSES, 'other cause')}`] : lines;
}

function remarks({ systems, baseline, candidate, cases_for_a_person: waiting, notes, warnings }: ImportResult) {
  const others = systems.filter((name) => name !== baseline && name !== candidate);
  return [
    `The candidate is ${candidate}${baseline ? `, and the baseline is ${baseline}` : ''}.`,
    ...(baseline
      ? [
          `A run compares those two${others.length > 0 ? `, and does not call ${someOf(others, 8)}` : ''}. To choose others, edit baseline and candidate in docket.yaml.`,
        ]
      : []),
    ...(waiting.length > 0
      ? [
          `For want of a check, ${plural(waiting.length, 'case')} will wait for a person in every run: ${someOf(waiting, MOST_NAMED)}.`,
        ]
      : []),
    ...notes,
    ...warnings,
  ];
}

export const importCommand =
  (tool: Tool): Handler<ImportOptions & { out: string }, [string]> =>
  async ({ workspace, args: [file], flags, answer }) => {
    const result = await importSuite(workspace, tool, file, flags);
    const { assertions, tracked_assertions: tracked, graders, not_converted } = result;
    const next = runCommandOf(result);
    const leftOut = not_converted.filter(({ kind }) => kind === 'case').length;
    const apart = leftOut > 0 ? `, not counting those of the ${count(leftOut)} left out below` : '';
    const scores = tracked > 0 ? ` (${count(tracked)} only for a score)` : '';
    const tally = `Converted ${count(assertions.converted)} of ${plural(assertions.total, 'assertion')}${scores}${apart}; the suite has ${plural(graders.length, 'grader')}.`;
    await answer({ ...result, next }, (screen) => [
      wrote(result, screen),
      ...bullets([...(assertions.total > 0 ? [tally] : []), ...remarks(result)], screen),
      ...(not_converted.length > 0
        ? ['', `Not converted (${NOT_CONVERTED_FILE} lists each):`, ...bullets(losses(result), screen)]
        : []),
      '',
      `Next: ${next}`,
      ...result.other_suites.map((suite) => `Then: ${runCommandOf({ ...result, suite })}`),
    ]);
  };
