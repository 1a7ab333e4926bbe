import { qualityLines } from '../../src/cli/handlers/cases/quality';
import { casesCommand, suiteCommand } from '../../src/cli/handlers/cases/text';
import { screenOf } from '../../src/report/terminal';

const QUALITY = {
  ...{ read: { runs: 1, tries: 0, rankings: 0 }, cases_with_verdicts: 1, cases_edited_since: 0 },
  ...{ doubtful_references: [], always_fail: [], always_pass: [], wavering: [] },
  systems: [{ names: ['a'], pass_rate: 1 }],
  tier: { cases: ['c'], passing_case: null, runs: ['r'], uncovered_runs: [], forecast: { of: 0 }, is_smallest: true },
};

test.each([
  [undefined, ['docket rank', 'docket cases tier']],
  ['my evals/a.yaml', ["docket rank 'my evals/a.yaml'", "docket cases tier --suite 'my evals/a.yaml'"]],
])('the hints of `cases status` name the suite %j as each command takes it', (suite, hints) => {
  const lines = qualityLines(QUALITY, { suite }, screenOf({ isTTY: false }));
  expect(lines.flatMap((line) => /docket .*/s.exec(line)?.[0].replace(/\s+/g, ' ') ?? [])).toEqual(hints);
});

test('the suite goes before flags as an argument, and after them as a flag', () => {
  expect(suiteCommand({ suite: 'a.yaml' }, 'run', '--tier', 't')).toBe('docket run a.yaml --tier t');
  expect(casesCommand({ suite: 'a.yaml' }, 'approve', 'c')).toBe('docket cases approve c --suite a.yaml');
});
