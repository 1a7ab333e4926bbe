import { projectIn } from '../support/docket';
import { imported, outcomes, pointedAt, withPackage } from '../support/imports';
import { startProvider } from '../support/provider';
import { answer, PROJECT, TRIALS } from './assertions';

let suite;
let found;
let report;

beforeAll(async () => {
  const provider = await startProvider(answer);
  suite = await imported('promptfoo', PROJECT);
  withPackage(suite.cwd, 'js-rouge');
  const run = await projectIn(suite.cwd, pointedAt(provider)).docket('run', 'out', '--json');
  await provider.close();
  report = run.json;
  found = outcomes(report);
});

test.each(TRIALS.map((trial, index) => [trial.test, trial.reply, trial.outcome, trial.grader, index]))(
  '%j on %j is a %s, by %s',
  (_test, _reply, outcome, grader, index) => {
    const { id, metadata } = suite.rows[index];
    expect(found[id]).toBe(outcome);
    const deciding = metadata.checks.map((name) => suite.config.graders[name]).filter((one) => one.max_drop !== false);
    expect([...new Set(deciding.map(({ type }) => type))]).toEqual([grader]);
  },
);

test('an assertion that cannot fail keeps the score that promptfoo gives it', () => {
  const tracked = TRIALS.flatMap((trial, index) => ('score' in trial ? { id: suite.rows[index].id, ...trial } : []));
  const scoresOf = ({ id }) => Object.values(report.cases.find((one) => one.id === id).candidate.scores);
  expect(tracked.map(scoresOf)).toEqual(tracked.map(({ score }) => [score]));
});

test('all of them convert', () => {
  expect([suite.not_converted, suite.cases_for_a_person]).toEqual([[], []]);
});
