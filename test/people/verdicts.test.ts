import { join } from 'node:path';
import { backlog } from '../../src/app/judges/backlog';
import { label } from '../../src/app/people/label';
import { review } from '../../src/app/people/review';
import { withdraw } from '../../src/app/people/withdraw';
import { report } from '../../src/app/runs/report';
import { show } from '../../src/app/runs/show';
import { project } from '../support/docket';
import { writeFiles } from '../support/folders';
import { fairJudge, linesOf, modelAt } from '../support/measuring';
import { as, decided, inDays, recordedSuite, waitingIn, workspaceOf } from '../support/people';
import { startProvider } from '../support/provider';

const CASES = [
  { id: 'alarm', new: 'yes, not bad; card 4111 1111 1111 1111' },
  { id: 'blamed', new: 'yes, hardly bad' },
  { id: 'code', new: 'no' },
  { id: 'critical', critical: true, new: 'yes, surely' },
  { id: 'changed', old: 'yes, bad' },
  { id: 'asked', slice: 'tone', new: 'yes, gladly' },
  { id: 'blind', slice: 'blind', new: 'yes, whatever' },
];

const folder = project();
const workspace = workspaceOf(folder);
const verdict = (name, id, grader, said) => label(workspace, 'r', { ...as(name), cases: [id], grader, verdict: said });
const accept = (name, id, more = {}) => review(workspace, 'r', { ...as(name), cases: [id], answer: 'accept', ...more });
const waitingOn = async (id) => (await decided(workspace, 'r')).waiting.find((item) => item.case === id);
let judge;

beforeAll(async () => {
  judge = await startProvider(fairJudge);
  const graders = {
    right: { type: 'contains', stage: 'Lookup' },
    kind: { type: 'judge', rubric: 'It is kind.' },
    tone: { type: 'human', where: { slice: ['tone', 'blind'] } },
  };
  const gate = {
    block_if: [],
    review: ['regressions', 'judge_changes', 'critical_judged'],
    review_within: '7d',
    reviewers: [
      { where: { slice: 'blind' }, blind: true },
      { where: { id: 'code' }, names: ['Lead A', 'Lead B'] },
    ],
  };
  writeFiles(folder.dir, recordedSuite(CASES, { judge: modelAt(judge, 'judge'), graders, gate }));
  expect((await folder.docket('run', '--id', 'r')).status).toBe(3);
});

afterAll(() => judge.close());

test('the list has critical cases first, and says who must answer and how', async () => {
  const { json } = await folder.docket('review', 'r', '--json');
  expect(waitingIn(json)).toEqual([
    'critical critical_judged',
    'alarm regression,judge_change',
    'blamed regression,judge_change',
    'code regression',
    'changed judge_change',
    'asked pending',
    'blind pending',
  ]);
  const { stdout } = await folder.docket('review', 'r');
  expect(stdout).toContain('Needs 2 of Lead A, Lead B.');
  expect(stdout).toContain(`due by ${json.review_deadline}`);
});

test('past the deadline it is inconclusive', async () => {
  const late = await report(
    workspaceOf(folder, () => inDays(8)),
    'r',
  );
  expect(late).toMatchObject({ decision: 'inconclusive', reasons: [{ code: 'review_overdue' }, {}, {}] });
});

test('a person overrules a judge, whose verdict stays on record', async () => {
  const flags = ['--as', 'Reader', '--grader', 'kind', '--verdict', 'pass', '--json'];
  const { status, json } = await folder.docket('review', 'r', 'alarm', ...flags);
  expect({ status, ...json }).toMatchObject({ status: 0, stale: null, records: [{ verdict: 'pass', judged: 'fail' }] });
  const { result, samples } = await show(workspace, 'r', 'alarm');
  expect(result).toMatchObject({ flip: null, candidate: { outcome: 'pass' } });
  const original = samples.find(({ role }) => role === 'candidate').verdicts;
  expect(original).toContainEqual(expect.objectContaining({ grader: 'kind', verdict: 'fail', by: 'judge' }));
  await folder.docket('stop');
});

test.each([
  [{ grader: 'right' }, /Code decided right/],
  [{ grader: 'constructor' }, /has no grader "constructor"/],
  [{ repeat: 3 }, /Repeat 3 of the candidate has no output/],
  [{ cases: ['code', 'nowhere'] }, /no case "nowhere"/],
  [{ cause: 'vibes' }, /not a cause.*\n.*grader wrong.*\nStages: Lookup/],
  [{ note: 'x'.repeat(10_001) }, /at most 10000/],
  [as(' \u200b'), /needs a person's name/],
])('a verdict is refused, and nothing is stored: %#', async (wrong, message) => {
  const options = { ...as('Reader'), cases: ['code'], grader: 'kind', verdict: 'pass', ...wrong };
  await expect(label(workspace, 'r', options)).rejects.toThrow(message);
  expect((await report(workspace, 'r')).stale).toBeNull();
});

test('only the named people count, each of them once', async () => {
  await accept('Someone', 'code');
  await accept('lead a', 'code');
  await accept('LEAD A', 'code', { cause: 'lookup' });
  expect(await waitingOn('code')).toMatchObject({ needed: 1, names: ['Lead B'] });
  await accept('Lead B', 'code');
  expect(await waitingOn('code')).toBeUndefined();
  expect((await show(workspace, 'r', 'code')).result).toMatchObject({ review: 'read', cause: 'Lookup' });
});

test("doubting a judge's pass on a critical case blocks, until its author withdraws it", async () => {
  const { records } = await verdict('Doubter', 'critical', 'kind', 'fail');
  expect((await decided(workspace, 'r')).decision).toBe('blocked');
  expect((await backlog(workspace)).items).toContainEqual(expect.objectContaining({ case: 'critical', kind: 'miss' }));
  const record = records[0].hash.slice(0, 8);
  await expect(withdraw(workspace, 'r', { ...as('Reader'), record })).rejects.toThrow('Only "Doubter"');
  await withdraw(workspace, 'r', { ...as('Doubter'), record });
  expect(await waitingOn('critical')).toMatchObject({ why: ['critical_judged'] });
  await verdict('Reader', 'critical', 'kind', 'pass');
  expect(await waitingOn('critical')).toBeUndefined();
});

test('two people label blind, and a third settles their disagreement', async () => {
  await verdict('First', 'blind', 'tone', 'fail');
  const asked = await waitingOn('blind');
  expect(asked).toMatchObject({ blind: true, answered: ['First'], needed: 1 });
  expect(JSON.stringify(asked)).not.toContain('fail');
  await verdict('Second', 'blind', 'tone', 'pass');
  expect(await waitingOn('blind')).toMatchObject({ why: ['disputed'] });
  await verdict('Third', 'blind', 'tone', 'pass');
  expect(await waitingOn('blind')).toBeUndefined();
});

test('the last answers pass the run', async () => {
  await expect(accept('Reader', 'blamed', { seen: 'another subject' })).rejects.toThrow('Read it again');
  await accept('Reader', 'blamed', { cause: 'Grader_Wrong' });
  await verdict('Reader', 'changed', 'kind', 'pass');
  expect(waitingIn(await decided(workspace, 'r'))).toEqual(['asked pending']);
  await verdict('Reader', 'asked', 'tone', 'pass');
  expect((await decided(workspace, 'r')).decision).toBe('pass');
});

test('the backlog becomes masked labels that give a judge no status', async () => {
  expect((await folder.docket('backlog', '--json')).json.items).toMatchObject([
    { case: 'alarm', grader: 'kind', kind: 'false_alarm', by: ['Reader'] },
    { case: 'blamed', grader: 'kind', kind: 'false_alarm' },
  ]);
  await folder.docket('backlog', '--grader', 'kind', '--out', 'backlog.jsonl');
  expect(linesOf(join(folder.dir, 'backlog.jsonl'))).toMatchObject([
    { output: 'yes, not bad; card [card-number]', label: 'pass', labeller: 'Reader' },
    { output: 'yes, hardly bad', label: 'pass' },
  ]);
  const { status, json } = await folder.docket('calibrate', 'kind', '--labels', 'backlog.jsonl', '--json');
  expect({ exit: status, ...json }).toMatchObject({
    exit: 4,
    status: null,
    chosen_by_verdict: { confusion: { false_alarms: 2 } },
  });
});

test('answers carry over only for the same content, graders and output', async () => {
  const edits = { alarm: { new: 'yes, very bad' }, blamed: { reference: 'hardly' }, asked: { new: 'yes, at once' } };
  const { 'docket.yaml': _, ...edited } = recordedSuite(CASES.map((one) => ({ ...one, ...edits[one.id] })));
  writeFiles(folder.dir, edited);
  const { json } = await folder.docket('run', '--id', 'edited', '--json');
  expect(json.waiting.map((item) => item.case)).toEqual(['alarm', 'blamed', 'asked']);

  const { suite } = (await workspace.run('r')).run.plan;
  const graders = { ...suite.graders, kind: { type: 'judge', rubric: 'It is very kind.' } };
  writeFiles(folder.dir, recordedSuite(CASES, { judge: modelAt(judge, 'judge'), graders, gate: suite.gate }));
  const regraded = await folder.docket('regrade', 'r', '--json');
  // The verdicts on `tone` stand, as that grader is unchanged.
  expect(regraded.json.waiting.map((item) => item.case)).toEqual(['critical', 'alarm', 'blamed', 'code', 'changed']);
});

test("each distinct output needs a verdict, and the baseline's is asked for when it could tip a rule", async () => {
  const gate = { block_if: [{ metric: 'cases_lost', above: 0 }], review: [] };
  const files = recordedSuite([{ id: 'a' }], { graders: { tone: { type: 'human' } }, gate });
  const outputs = ['one', 'two', 'one'].map((output) => ({ id: 'a', output }));
  const repeated = project({ ...files, 'new.jsonl': outputs });
  const own = workspaceOf(repeated);
  const say = (verdict, more) => label(own, 'r', { ...as('Reader'), cases: ['a'], grader: 'tone', verdict, ...more });
  await repeated.docket('run', '--id', 'r');
  expect((await repeated.docket('review', 'r')).stdout).toMatch(/repeat 0.*repeat 1.*--repeat 0 --verdict pass/s);

  await say('fail', { repeat: 2 });
  expect((await decided(own, 'r')).waiting).toMatchObject([{ role: 'candidate', repeat: 1 }]);
  expect((await say('fail')).records).toHaveLength(2);
  expect((await decided(own, 'r')).waiting).toMatchObject([{ role: 'baseline' }]);
  await say('pass', { role: 'baseline' });
  expect((await decided(own, 'r')).decision).toBe('blocked');
});
