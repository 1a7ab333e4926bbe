import { calibrate, calibrationReplies } from '../../src/app/judges/calibrate';
import { Workspace } from '../../src/app/workspace';
import { folderWith } from '../support/folders';
import { fairJudge, fenced, labelled, modelAt, saying } from '../support/measuring';
import { startProvider } from '../support/provider';

let provider: Awaited<ReturnType<typeof startProvider>>;
const opened = [];
beforeAll(async () => {
  provider = await startProvider();
});
beforeEach(() => Object.assign(provider, { script: fairJudge, calls: 0, peak: 0, requests: [] }));
afterAll(() => Promise.all([provider, ...opened].map((one) => one.close())));

const GRADERS = {
  kind: { type: 'judge', rubric: 'It is kind.' },
  not_kind: { type: 'judge', rubric: 'It is kind.', not: true },
  grounded: { type: 'faithfulness' },
  same: { type: 'equals' },
};

function calibrating(content, { grader = 'kind', labels = 'labels.jsonl', suite = {}, files = {} } = {}) {
  const systems = { app: { type: 'module', file: 'missing.ts' } };
  const config = {
    cases: 'none.jsonl',
    systems,
    judge: modelAt(provider, 'j'),
    graders: GRADERS,
    retries: 0,
    ...suite,
  };
  const workspace = new Workspace({ cwd: folderWith({ 'docket.yaml': config, [labels]: content, ...files }) });
  opened.push(workspace);
  return Object.assign(calibrate(workspace, grader, { labels }), { workspace });
}

test('a spreadsheet as people fill it in: spellings, a second labeller, an empty output and an empty label', async () => {
  const csv = [
    'ID;Input;Output;Label;Labeler;Slice',
    'a;q;bad;FAIL ;Ann;edge',
    'a;;;no;Bo;',
    'b;q;fine;Passed;Ann;core',
    'b;q;fine;0;Bo;core',
    'c;q;;incorrect;Ann;edge',
    'd;q;fine;;;core',
  ].join('\r\n');
  const report = await calibrating(csv, { labels: 'labels.csv' });
  expect(report).toMatchObject({
    status: 'failed',
    confusion: { caught: 1, missed: 1, false_alarms: 0, agreed_passes: 0 },
    unlabelled_lines: [7],
    labellers: [{ names: ['Ann', 'Bo'], items: 2, agreement: 0.5 }],
    to_rewrite: [{ id: 'b', resolved: null }],
    slices: [{ by: 'slice', value: 'edge', failure_recall: 0.5 }],
  });
  expect(provider.calls).toBe(3);
});

test('all that is wrong with the labels is said at once, before any call', async () => {
  const line = (id, more) => ({ id, input: 'q', output: 'o', label: 'pass', ...more });
  const lines = [
    line('a', { label: 'maybe' }),
    line('b'),
    line('b', { output: 'other' }),
    line('c', { output: undefined }),
    line('d', { chosen_by_verdikt: true }),
    line('e', { input: 'fixture://gone.txt' }),
    line('f', { label: 'x' }),
  ];
  const { problems } = await calibrating(lines).catch((error) => error);
  expect(problems.map((problem) => problem.line).sort()).toEqual([1, 3, 4, 5, 6, 7]);
  await expect(calibrating([line('a', { label: 'yes' })], { grader: 'not_kind' })).rejects.toThrow(
    'Write pass or fail',
  );
  await expect(calibrating([line('a')], { grader: 'grounded' })).rejects.toThrow('needs its retrieved');
  await expect(calibrating([line('a')], { grader: 'same' })).rejects.toThrow('These do: kind, not_kind, grounded');
  await expect(calibrating([line('a', { label: '' })])).rejects.toThrow('no line has a label');
  expect(provider.calls).toBe(0);
});

test('the raw replies are kept, and calls stay within the concurrency', async () => {
  provider.script = (request) => ({ text: fairJudge(request), delay_ms: 10 });
  const running = calibrating(labelled(10), { suite: { concurrency: 3, judge_share: 0 } });
  const { status, record } = await running;
  const stored = await calibrationReplies(running.workspace, 'kind');
  expect([status, provider.peak, stored.record.hash, stored.outputs.length]).toEqual(['calibrated', 3, record, 20]);
  expect(stored.outputs[0].verdict.judge_calls[0].response).toMatchObject({
    reply: { output: saying('fail') },
    cost_usd: 0.02,
  });
});

test('errors on the failures leave no status and no record, however good the rest is', async () => {
  provider.script = (request) => (/bad \d\n/.test(request.text) ? { status: 500 } : fairJudge(request));
  const running = calibrating(labelled(40));
  expect(await running).toMatchObject({
    status: null,
    record: null,
    kappa: 1,
    reasons: [expect.stringContaining('10 of the 40')],
  });
  await expect(calibrationReplies(running.workspace, 'kind')).rejects.toThrow('no calibration');
});

test("lines chosen by the judge's verdict give no status", async () => {
  const report = await calibrating(labelled(10, { chosen_by_verdict: 'yes' }));
  expect(report).toMatchObject({ status: null, record: null, items: 0, chosen_by_verdict: { items: 20 } });
});

test('a wrong key stops it', async () => {
  provider.script = () => ({ status: 401 });
  await expect(calibrating(labelled(100))).rejects.toThrow('No calibration was stored');
  expect(provider.calls).toBeLessThan(20);
});

test('a property field is measured only on what code leaves to the judge, under a fingerprint of its own', async () => {
  const found = { id: 'found', input: 'q', output: 'bad, but a refund', must_include: 'refund', label: 'pass' };
  const facts = await calibrating([...labelled(10, { must_include: 'refund' }), found], { grader: 'must_include' });
  expect(facts).toMatchObject({ status: 'calibrated', items: 20, settled_by_code: [{ id: 'found' }] });
  const others = [
    await calibrating(labelled(10, { action: 'handoff' }), { grader: 'action' }),
    await calibrating(labelled(10, { rubric: 'It is kind.' }), { grader: 'rubric' }),
  ];
  expect(others.map(({ status }) => status)).toEqual(['calibrated', 'calibrated']);
  expect(new Set([facts, ...others].map(({ fingerprint }) => fingerprint)).size).toBe(3);
});

test('the judge reads prepared fixtures, as in a run', async () => {
  await calibrating(labelled(1, { input: 'fixture://a.txt' }), {
    suite: { fixtures: { dir: 'docs', prepare: 'read.ts' } },
    files: {
      'docs/a.txt': 'total 12',
      'read.ts': `import { readFileSync } from 'node:fs';
        export default ({ path }: { path: string }) => readFileSync(path, 'utf8').toUpperCase();`,
    },
  });
  expect(fenced(provider.requests[0].text, 'document')).toBe('a.txt\n\nTOTAL 12');
});
