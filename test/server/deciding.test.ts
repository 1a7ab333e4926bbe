import { review } from '../../src/app/people/review';
import { runSuite } from '../../src/app/runs/run';
import { Session } from '../../src/app/runs/session';
import { runStatus } from '../../src/app/views/runs';
import { Workspace } from '../../src/app/workspace';
import { Decider } from '../../src/server/decider';
import { Jobs } from '../../src/server/jobs';
import { echoCases, SHARED_TEMPORAL, until } from '../support/docket';
import { folderWith } from '../support/folders';

const CASES = echoCases(10);
const REGRESSED = ['c0', 'c1', 'c2'];
const outputs = (wrong) => CASES.map(({ id, input }) => ({ id, output: wrong.includes(id) ? 'No.' : input }));
const SUITE = {
  cases: 'cases.jsonl',
  systems: { old: { type: 'recorded', file: 'old.jsonl' }, new: { type: 'recorded', file: 'new.jsonl' } },
  baseline: 'old',
  candidate: 'new',
  graders: { same: { type: 'equals' } },
  gate: { block_if: [], max_drop: null },
};
const cwd = folderWith({
  'docket.yaml': SUITE,
  'other.docket.yaml': { ...SUITE, name: 'other' },
  'cases.jsonl': CASES,
  'old.jsonl': outputs([]),
  'new.jsonl': outputs(REGRESSED),
});

const said = [];
const workspace = new Workspace({ cwd, say: (message) => said.push(message) });
const by = { name: 'Ana', identity: 'stated' };
const accept = (run, id) => review(workspace, run.id, { by, cases: [id], answer: 'accept', wait: false });
let older;
let newer;

beforeAll(async () => {
  Object.assign(process.env, SHARED_TEMPORAL);
  older = await runSuite(workspace, { id: 'older' });
  newer = await runSuite(workspace, { id: 'newer' });
}, 120_000);
afterAll(() => workspace.close());

test('at its start the server decides what was answered, also after a run that cannot be decided', async () => {
  expect(await runStatus(workspace, older)).toMatchObject({ decision: 'awaiting_review' });
  await accept(older, 'c0');
  const decider = new Decider(workspace);
  const decide = decider.decide.bind(decider);
  decider.decide = (run) => (run.id === newer.id ? Promise.reject(new Error('Its gate fails.')) : decide(run));
  decider.catchUp();
  await until(async () => (await runStatus(workspace, older)).stale === null);
  await decider.close();
  expect(said).toEqual(['Its gate fails.']);
});

test('answers that overlap all get into a sealed decision', async () => {
  const decider = new Decider(workspace);
  const answer = async (id) => {
    await accept(newer, id);
    await decider.decide(newer);
  };
  await Promise.all(REGRESSED.map(answer));
  await decider.close();
  expect(await runStatus(workspace, newer)).toMatchObject({ decision: 'pass', stale: null });
});

test('one worker serves one answer after another, and ends with the server', async () => {
  const opened = jest.spyOn(Session, 'open');
  const decider = new Decider(workspace);
  const run = await runSuite(workspace, { id: 'third', suite: 'other.docket.yaml' });
  opened.mockClear();
  for (const id of REGRESSED.slice(0, 2)) {
    await accept(run, id);
    await decider.decide(run);
  }
  expect(opened).toHaveBeenCalledTimes(1);
  await decider.close();
  expect(workspace.sessions.take(run.id)).toBeUndefined();
});

test('a job that a signal ends is told by that signal', async () => {
  const jobs = new Jobs(workspace);
  const ended = jobs.start('r', ['run'], async () => false).catch((error) => error.message);
  await jobs.close();
  expect(await ended).toBe('Its process was ended by SIGTERM.');
});
