import { type HistoryOptions, type SetQuality, saveTier } from '../../../app/cases/quality';
import { aboutCase, commandLine } from '../../../common/command-line';
import { oneLine } from '../../../common/printable';
import { count, percent, plural, shortened, someOf } from '../../../common/words';
import type { RegressionTier } from '../../../datasets/quality/tier';
import { hanging, type Screen } from '../../../report/terminal';
import type { Handler } from '../../action';
import { andMore, listed } from '../lists';
import { casesCommand, type SuiteFlag, suiteCommand } from './text';

const MOST_REFERENCES = 20;
const MOST_IDS = 10;
const LONGEST_CELL = 24;

const prose = (text: string, screen: Screen, indent = '  ') => hanging(indent, oneLine(text), screen);
const idsOf = (cases: { id: string }[]) => cases.map(({ id }) => id);

function table(head: string[], rows: string[][], most: number, screen: Screen): string[] {
  const [heading = '', ...lines] = listed([head, ...rows.slice(0, most)], screen);
  return [screen.colors.dim(heading), ...lines, ...andMore(rows.length, most)];
}

function tierLines(tier: RegressionTier): string[] {
  const { cases, passing_case: passing, runs, uncovered_runs: uncovered, forecast, is_smallest } = tier;
  const which = runs.length === 1 ? 'the one run that had any' : `each of the ${count(runs.length)} runs that had any`;
  const before = `Fitted only to the runs before each, it would have caught ${forecast.caught} of the last ${forecast.of}.`;
  return [
    ...(cases.length > 0
      ? [
          `${plural(cases.length, 'case')} would have shown a regression in ${which}: ${someOf(cases, MOST_IDS)}.`,
          ...(is_smallest ? [] : ['Fewer may do: the search was cut short.']),
          ...(passing
            ? [`The tier also has ${passing}, which always passed: a run with no pass is inconclusive.`]
            : []),
          `It is fitted to the past, and promises nothing about the next regression. ${forecast.of > 0 ? before : ''}`,
        ]
      : []),
    ...(uncovered.length > 0
      ? [`Not covered, since what regressed is now held out, edited or gone: ${someOf(uncovered, 5)}.`]
      : []),
  ];
}

function basisLines(
  { read, systems, cases_with_verdicts, cases_edited_since: edited }: SetQuality,
  flags: SuiteFlag,
): string[] {
  const sources = [
    read.runs > 0 && plural(read.runs, 'run'),
    read.tries > 0 && (read.tries === 1 ? '1 try' : `${count(read.tries)} tries`),
    read.rankings > 0 && plural(read.rankings, 'ranking'),
  ];
  const rates = systems.map(
    ({ names, pass_rate }) => `${someOf(names, 3).replaceAll(', ', '/')} ${percent(pass_rate)}`,
  );
  return [
    `Read ${sources.filter(Boolean).join(', ')}: ${plural(cases_with_verdicts, 'case')} with verdicts.`,
    ...(edited > 0 ? [`Left out: ${plural(edited, 'case')} not run since they or their graders changed.`] : []),
    ...(systems.length > 0 ? [`Pass rates of the systems that count as independent: ${someOf(rates, 8)}.`] : []),
    ...(systems.length === 1
      ? [`It takes two to doubt a reference. Add another model, then run: ${suiteCommand(flags, 'rank')}`]
      : []),
  ];
}

/** What `cases status` says of stored results. */
export function qualityLines(quality: SetQuality, flags: SuiteFlag, screen: Screen): string[] {
  const { doubtful_references: doubtful, always_fail, always_pass, wavering, tier } = quality;
  const section = (title: string, size: number, lines: string[]) =>
    size > 0 ? ['', `${screen.colors.bold(title)} (${count(size)})`, ...lines] : [];
  const cell = (text: string | null) => (text === null ? '(held out)' : shortened(text, LONGEST_CELL));
  const references = doubtful.map(({ id, reference, answer, agreeing, passing }) => [
    ...[id, cell(reference), cell(answer), String(agreeing.length), String(passing.length)],
  ]);
  const wavers = wavering.map(({ id, system, passed, graded, same_output }) => [
    ...[id, system, `${passed} of ${graded}`],
    same_output ? 'a grader both passed and failed one output' : '',
  ]);
  const readable = doubtful.find(({ answer }) => answer !== null);
  const isDoubtful = new Set(idsOf(doubtful));
  const failing = idsOf(always_fail).filter((id) => !isDoubtful.has(id));
  const above = always_fail.length - failing.length;
  const failingLines = [
    'They are hard, or their reference or grader is wrong.',
    ...(above > 0 ? [`Doubtful references account for ${count(above)}.`] : []),
    ...(failing.length > 0 ? [`${above > 0 ? 'The others: ' : ''}${someOf(failing, MOST_IDS)}.`] : []),
  ];
  const ofTier = [
    ...tierLines(tier),
    ...(tier.cases.length > 0 ? [`Save it in the suite: ${casesCommand(flags, 'tier')}`] : []),
  ];
  return [
    '',
    ...basisLines(quality, flags).map((line) => prose(line, screen, '')),
    ...section('Doubtful references', doubtful.length, [
      prose('The best systems agree on another answer. Systems also share mistakes, weak ones often.', screen),
      ...table(['case', 'reference', 'their answer', 'agree', 'pass'], references, MOST_REFERENCES, screen),
      ...(readable ? [`  Read before you edit: ${commandLine(...aboutCase('show', readable.run, readable.id))}`] : []),
    ]),
    ...section('Every system fails', always_fail.length, [prose(failingLines.join(' '), screen)]),
    ...section('Every system passes', always_pass.length, [
      prose(`They tell no systems apart, but may yet catch a loss. ${someOf(idsOf(always_pass), MOST_IDS)}.`, screen),
    ]),
    ...section('Wavering', wavering.length, table(['case', 'system', 'passed', ''], wavers, MOST_IDS, screen)),
    ...(ofTier.length > 0 ? ['', screen.colors.bold('Smallest tier'), ...ofTier.map((one) => prose(one, screen))] : []),
  ];
}

export const tierCommand: Handler<SuiteFlag & HistoryOptions, [string?]> = async ({
  workspace,
  args,
  flags,
  answer,
}) => {
  const saved = await saveTier(workspace, flags.suite, { name: args[0], runs: flags.runs });
  const written = `Wrote the tier ${saved.name} to ${saved.files.join()}.`;
  await answer(saved, (screen) => [
    ...[written, ...tierLines(saved)].map((line) => prose(line, screen, '')),
    `Run it: ${suiteCommand(flags, 'run', '--tier', saved.name)}`,
  ]);
};
