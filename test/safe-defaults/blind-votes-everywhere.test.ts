import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { project } from '../support/docket';
import { writeFiles } from '../support/folders';
import { closeLibraries, libraryIn } from '../support/library';
import { fairJudge, modelAt } from '../support/measuring';
import { startProvider } from '../support/provider';

// Synthetic cases. The judge fails `failed` and `other`, and passes `passed`.
const cases = (more = {}) => [
  { id: 'failed', input: 'q0', slice: 'blind', old: 'fine', new: 'bad answer', ...more },
  { id: 'passed', input: 'q1', slice: 'blind', old: 'bad', new: 'fine too' },
  { id: 'other', input: 'q2', slice: 'open', old: 'fine', new: 'bad too' },
];
const VOTED = ['failed', 'passed'];

let provider, folder, docket, early, exportRefusal;

const vote = (run, as, id, verdict) => docket.label(run, { as, cases: [id], grader: 'tone', verdict });
const outcomes = ({ cases }) => cases.map(({ candidate, flip }) => `${candidate.outcome} ${flip}`);
const verdicts = ({ samples }) => samples.flatMap((one) => one.verdicts.map(({ verdict }) => verdict));
const refusal = (promise) =>
  promise.then(
    () => 'not refused',
    ({ message }) => message,
  );
const WITHHELD = ['pending null', 'pending null', 'fail regressed'];

beforeAll(async () => {
  provider = await startProvider(fairJudge);
  const recorded = (output) => ({ type: 'recorded', file: 'cases.jsonl', output });
  folder = project({
    'docket.yaml': {
      ...{ name: 'blind', cases: 'cases.jsonl', baseline: 'old', candidate: 'new' },
      systems: { old: recorded('old'), new: recorded('new') },
      judge: modelAt(provider, 'judge'),
      graders: { tone: { type: 'judge', rubric: 'It is polite.' } },
      gate: { reviewers: [{ where: { slice: 'blind' }, blind: true }] },
    },
    'cases.jsonl': cases(),
    'labels.jsonl': [
      { id: 'l0', input: 'q0', output: 'bad answer', label: 'pass' },
      { id: 'l1', input: 'q9', output: 'bad', label: 'pass' },
    ],
  });
  docket = libraryIn(folder);
  await folder.docket('run', '--id', 'before');
  early = (await docket.try()).run;
  await folder.docket('rank', '--id', 'ranking');
  await folder.docket('run', '--id', 'r');
  await vote('r', 'Ana', 'failed', 'fail');
  // The gate asks for no second verdict on a failure that Ana agrees with.
  exportRefusal = await refusal(docket.audit.export('r', { out: 'early' }));
  await vote('r', 'Ana', 'passed', 'fail');
}, 120_000);
afterAll(() => Promise.all([provider.close(), closeLibraries()]));

test.each(['r', 'before'])('the report of run %s, and its cases, read pending', async (run) => {
  expect(outcomes(await docket.report(run))).toEqual(WITHHELD);
  for (const id of VOTED) {
    expect(verdicts(await docket.show(run, id))).toEqual(['pending', 'pending']);
    expect((await docket.audit.explain(run, id)).cases[0].result.candidate.outcome).toBe('pending');
  }
});

test("a run's totals are its decision's, and so count what is withheld", async () => {
  expect((await docket.report('before')).paired).toMatchObject({ regressed: 2, fixed: 1 });
});

test('a try withholds them as it goes, in its totals, and afterwards', async () => {
  const heard = [];
  const tried = await docket.try({ onCase: (one) => heard.push(one) });
  expect([outcomes(tried), tried.paired.regressed, tried.paired.fixed]).toEqual([WITHHELD, 1, 0]);
  expect(
    heard.filter(({ id }) => VOTED.includes(id)).map((one) => [one.candidate, one.flip, ...verdicts(one)]),
  ).toEqual(Array(2).fill(['pending', null, 'pending', 'pending']));
  expect(verdicts(await docket.show(early, 'failed'))).toEqual(['pending', 'pending']);
  const listed = (await docket.runs({ kind: 'try' })).find(({ run }) => run === early);
  expect([listed.pass_rate.candidate, listed.tried.regressed]).toEqual([null, null]);
});

test('--failed-in leaves them out, of a run, a try and a ranking', async () => {
  const choices = [
    ...['r', 'before', early, 'ranking'].map((failedIn) => ({ failedIn })),
    { failedIn: early, groups: ['tone'] },
  ];
  for (const choice of choices) expect((await docket.try(choice)).cases.map(({ id }) => id)).toEqual(['other']);
});

test('a ranking does not count them', async () => {
  const { cases, warnings } = await docket.ranking('ranking');
  expect(cases.map((one) => one.outcomes.join())).toEqual(['pending,pending', 'pending,pending', 'pass,fail']);
  expect(warnings).toContain('Left out: 2 cases under an open blind vote.');
  expect((await folder.docket('show', 'ranking', 'failed')).stdout).not.toMatch(/It is a (fail|pass)/);
});

test('what is done only to a failure is refused alike for a pass and a failure', async () => {
  const terms = {
    owner: 'Bo',
    expires: new Date(Date.now() + 864e6).toISOString().slice(0, 10),
    impact: 'i',
    controls: 'c',
  };
  for (const id of VOTED) {
    expect(await refusal(docket.cases.add('r', id, { as: 'Bo' }))).toContain('under a blind vote');
    expect(await refusal(docket.waive('r', { cases: [id], ...terms }))).toContain('under a blind vote');
  }
  expect(await refusal(docket.cases.add('r', 'passed', { as: 'Ana' }))).toContain('is no failure');
  expect(exportRefusal).toContain('waits for a blind vote');
  expect(await refusal(docket.audit.export('r', { out: 'export' }))).toContain('waits for a blind vote');
});

test('a calibration lists no output of theirs', async () => {
  expect((await docket.calibrate('tone', { labels: 'labels.jsonl' })).disagreements).toEqual([]);
  const { outputs } = (await folder.docket('calibrate', 'tone', '--replies', '--json')).json;
  expect(outputs.map((one) => one.case.id)).toEqual(['l1']);
});

test('an edit does not tell that the case had failed', async () => {
  writeFiles(folder.dir, { 'cases.jsonl': cases({ input: 'edited' }) });
  const { edits } = await docket.cases.diff();
  writeFiles(folder.dir, { 'cases.jsonl': cases() });
  expect(edits).toMatchObject([{ id: 'failed', failed_before: false }]);
});

test('a regrade by another rubric tells nothing, and a vote that ends in a later run frees the rest', async () => {
  await folder.docket('run', '--id', 'later');
  await vote('later', 'Bo', 'failed', 'fail');
  expect(outcomes(await docket.report('before'))).toEqual(['fail regressed', 'pending null', 'fail regressed']);
  expect(verdicts(await docket.show(early, 'failed'))).toEqual(['pass', 'fail']);
  expect(outcomes(await docket.report('r'))).toEqual(['fail regressed', 'pending null', 'fail regressed']);
  expect(verdicts(await docket.show('r', 'failed'))).toEqual(['pass', 'fail']);

  const suite = JSON.parse(readFileSync(join(folder.dir, 'docket.yaml'), 'utf8'));
  writeFiles(folder.dir, { 'docket.yaml': { ...suite, graders: { tone: { type: 'judge', rubric: 'It is kind.' } } } });
  expect(outcomes(await docket.regrade('later'))[1]).toBe('pending null');
});

test('a lone verdict that is withdrawn withholds no outcome, and is not shown', async () => {
  await docket.withdraw('r', { as: 'Ana', cases: ['passed'] });
  const report = await docket.report('r');
  expect(outcomes(report)).toEqual(['fail regressed', 'pass fixed', 'fail regressed']);
  expect(outcomes(await docket.report('before'))).toEqual(outcomes(report));
  expect(verdicts(await docket.show('r', 'passed'))).toEqual(['fail', 'pass']);
  expect(report.statements.filter((one) => one.kind === 'label').map(({ answer }) => answer)).toEqual([null, null]);
});
