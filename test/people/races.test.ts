import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { release } from '../../src/app/people/release';
import { review } from '../../src/app/people/review';
import { withdraw } from '../../src/app/people/withdraw';
import { report } from '../../src/app/runs/report';
import { evaluate } from '../../src/decisions/evaluate';
import { seal } from '../../src/decisions/seal';
import { readTallies } from '../../src/decisions/tallies';
import { lastDecision } from '../../src/store/decisions';
import { readRecords } from '../../src/store/records';
import { project, projectIn, SHARED_TEMPORAL, until } from '../support/docket';
import { folderWith } from '../support/folders';
import { as, chainOf, decided, recordedSuite, sealStep, workspaceOf } from '../support/people';
import { describeOnBothStores } from '../support/postgres';

const files = recordedSuite([{ id: 'a', new: 'no' }, { id: 'b', new: 'no' }, { id: 'c' }]);

describeOnBothStores('answers that race', (newEnvironment) => {
  let folder;
  let workspace;
  const answer = (name, said, ...cases) => review(workspace, 'r', { ...as(name), answer: said, cases });

  beforeAll(async () => {
    folder = project(files, await newEnvironment());
    workspace = workspaceOf(folder);
    expect((await folder.docket('run', '--id', 'r')).status).toBe(3);
  });

  test('two reviewers at once both count, in one chain', async () => {
    const both = await Promise.all(
      ['a', 'b'].map((id) => folder.docket('review', 'r', id, '--as', `Reader ${id}`, '--accept', '--json')),
    );
    expect(both.map(({ status }) => status)).toEqual([0, 0]);
    expect(both.map(({ json }) => json.decision)).toContain('pass');
    expect((await chainOf(workspace, 'r')).at(-1)).toBe('pass');
    expect(await report(workspace, 'r')).toMatchObject({ decision: 'pass', stale: null });
    await folder.docket('stop');
  });

  test('a pass that was worked out before a rejection is not sealed after it', async () => {
    await answer('Reader c', 'accept', 'a');
    const { store, run } = await workspace.run('r');
    const head = await lastDecision(store.db, run);
    const evaluated = await evaluate(store.db, run, await readTallies(store.db, run), workspace.clock);
    expect(evaluated.evaluation.decision).toBe('pass');
    await answer('Doubter', 'reject', 'a');
    expect(await seal(store, run, head.hash, evaluated)).toBeUndefined();
    expect((await decided(workspace, 'r')).decision).toBe('blocked');
  });

  test('however seals, a release and a rejection interleave, nothing passes on evidence that holds the rejection', async () => {
    const [first, second] = [workspaceOf(folder), workspaceOf(folder)];
    for (let round = 0; round < 8; round++) {
      await withdraw(workspace, 'r', { ...as('Doubter'), cases: ['a'] });
      const racers = [
        () => answer('Doubter', 'reject', 'a'),
        () => sealStep(first, 'r'),
        () => sealStep(second, 'r').then(() => release(second, 'r', { wait: false }).catch(() => undefined)),
      ];
      await Promise.all(racers.map((_, at) => racers[(at + round) % racers.length]()));
      expect((await report(workspace, 'r')).decision).toBe('blocked');
    }
    await sealStep(workspace, 'r');
    expect((await chainOf(workspace, 'r')).at(-1)).toBe('blocked');
    const { store, run } = await workspace.run('r');
    const order = await readRecords(store.db, { run }, ['review', 'withdrawal', 'release']);
    expect(order.filter(({ kind }, at) => kind === 'release' && order[at - 1].kind !== 'withdrawal')).toEqual([]);
  });
});

describe('a run outlives the processes around it', () => {
  const first = project(files);
  let moved;

  test('a copied state folder is enough to finish it, and the wait survives `stop` and a lost signal', async () => {
    await first.docket('run', '--id', 'r');
    await first.docket('stop');
    moved = projectIn(folderWith());
    cpSync(join(first.dir, '.docket'), join(moved.dir, '.docket'), { recursive: true });
    rmSync(first.dir, { recursive: true });

    const waiting = moved.start('resume', 'r', '--wait', '--json');
    await until(() => waiting.seen.stderr.includes('Waiting for 2 answers'));
    const { json } = await moved.docket('review', 'r', 'a', '--as', 'Reader', '--accept', '--json');
    expect(json).toMatchObject({ decision: 'awaiting_review', stale: null, waiting: [{ case: 'b' }] });
    await moved.docket('stop');
    await review(workspaceOf(moved), 'r', { ...as('Reader'), answer: 'accept', cases: ['b'] });
    expect(await waiting.done).toMatchObject({ status: 0, json: { decision: 'pass', stale: null } });
  });

  test('a rejection whose command is killed between commit and signal leaves no pass to read or release', async () => {
    await moved.docket('stop');
    const workspace = workspaceOf(moved);
    const { store, run } = await workspace.run('r');
    const { child, done } = moved.start('review', 'r', 'a', '--as', 'Doubter', '--reject');
    await until(async () => (await readRecords(store.db, { run }, ['review'])).length === 3);
    child.kill('SIGKILL');
    await done;

    expect(await moved.docket('report', 'r', '--json', '--exit-status')).toMatchObject({
      status: 1,
      json: { decision: 'blocked', seal: { decision: 'pass' }, stale: expect.any(String) },
    });
    expect(await moved.docket('release', 'r', '--json')).toMatchObject({ status: 1, json: { released: false } });
    expect((await chainOf(workspace, 'r')).slice(-2)).toEqual(['pass', 'blocked']);
  });
});

test('a wait ends by itself at `review_within`, and a late answer passes nothing', async () => {
  const suite = recordedSuite([{ id: 'a', new: 'no' }, { id: 'b' }], { gate: { review_within: '2s' } });
  const { docket } = project(suite, SHARED_TEMPORAL);
  expect(await docket('run', '--id', 'r', '--wait', '--json')).toMatchObject({ status: 4, json: { stale: null } });
  const { json } = await docket('review', 'r', 'a', '--as', 'Reader', '--accept', '--json');
  expect(json).toMatchObject({ decision: 'inconclusive', reasons: [{ code: 'review_overdue' }], waiting: [] });
});
