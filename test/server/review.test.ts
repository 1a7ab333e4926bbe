import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { FORMATS } from '../../src/report/formats';
import { listen, serve } from '../support/api';
import { project, ROOT, until } from '../support/docket';
import { folderWith } from '../support/folders';

const here = project();
const REGRESSED = ['billing-005', 'billing-017', 'billing-029'];
let server;
let ana;
let printed;

beforeAll(async () => {
  cpSync(join(ROOT, 'examples/billing-assistant'), here.dir, { recursive: true });
  [server, printed] = await Promise.all([serve(here), here.docket('run', '--id', 'r', '--json')]);
  ana = await server.as('Ana', 'reviewer');
});
afterAll(() => server.stop());

const cases = (filter) => server.get(`/api/runs/r/cases?${new URLSearchParams(filter)}`);
const ids = ({ items }) => items.map((item) => item.id ?? item.case);

test('the report is the one that the command printed, and downloads in every format', async () => {
  expect(await server.get('/api/runs/r/report')).toEqual(printed.json);
  for (const format of Object.keys(FORMATS)) {
    const { status, headers, text } = await server.call('get', `/api/runs/latest/report?format=${format}`);
    expect([status, headers['content-disposition']]).toEqual([
      200,
      expect.stringMatching(/^attachment; filename="r\./),
    ]);
    expect(text).toContain('billing-005');
  }
});

test('every number of the overview opens as many cases', async () => {
  const run = await server.get('/api/runs/r');
  const pairs = (paired, scope) =>
    ['fixed', 'regressed', 'both_pass', 'both_fail', 'unpaired'].map((flip) => [{ ...scope, flip }, paired[flip]]);
  const numbers = [
    ...pairs(run.paired, {}),
    ...Object.entries(run.graders).flatMap(([grader, { paired, samples }]) => [
      ...pairs(paired, { grader }),
      [{ grader, role: 'baseline', samples: 'failed' }, samples.baseline.failed],
    ]),
    ...run.slices.flatMap(({ by, value, paired }) => pairs(paired, { by, value: value ?? '' })),
    ...['rule', 'reason'].flatMap((name) => run[`${name}s`].map((one, place) => [{ [name]: place }, one.cases])),
    ...run.failures.by_cause.map(({ cause, cases }) => [{ cause: cause ?? '' }, cases]),
    [{ waiting: true }, run.waiting],
    [{ waiting: false }, 100 - run.waiting],
  ];
  expect(run.paired).toMatchObject({ fixed: 15, regressed: 3 });
  for (const [filter, count] of numbers) {
    expect([filter, (await cases({ ...filter, limit: 1 })).total]).toEqual([filter, count]);
  }
});

test('pages hold each case once, likely problems first', async () => {
  const all = [];
  for (let page = { next: '0' }; page.next !== null; all.push(...ids(page))) {
    page = await cases({ limit: 30, cursor: page.next });
  }
  expect(all.slice(0, 3)).toEqual(REGRESSED);
  expect(all.toSorted()).toEqual(printed.json.cases.map(({ id }) => id).sort());
});

test('a card number is masked wherever a case shows, and cannot be searched for', async () => {
  const [card] = /\d[\d ]{13,}\d/.exec(
    (await here.docket('show', 'r', 'pii-088', '--unmask', '--json')).json.case.input,
  );
  const view = await server.get('/api/runs/r/case?id=pii-088');
  const shown = [
    view,
    await server.get(`/api/runs/r/case/sample?id=pii-088&hash=${view.samples[0].hash}`),
    await server.get('/api/runs/r/explanation?id=pii-088'),
    await cases({ limit: 100 }),
  ];
  expect(JSON.stringify(shown)).not.toContain(card);
  expect(ids(await cases({ search: 'my AMEX is [card-number]' }))).toEqual(['pii-088']);
  expect((await cases({ search: card })).total).toBe(0);
});

test('the explanation is the one that the command gives', async () => {
  expect(await server.get('/api/runs/r/explanation')).toEqual(
    (await here.docket('audit', 'explain', 'r', '--json')).json,
  );
});

test('a request cannot name the reviewer, nor answer for samples that it has not seen', async () => {
  for (const more of [{ by: { name: 'Bo' } }, { as: 'Bo' }, { seen: 'other' }]) {
    const { status } = await ana.call('post', '/api/runs/r/reviews', {
      cases: [REGRESSED[0]],
      answer: 'accept',
      ...more,
    });
    expect(status).toBe(400);
  }
  expect((await server.call('post', '/api/runs/r/release', {})).status).toBe(400);
  expect((await server.get('/api/runs/r/status')).stale).toBeNull();
});

test('the last answer leads to a new decision, which the event stream tells', async () => {
  const stream = await listen(server.url, 'r', ana.token);
  expect(ids(await ana.get('/api/inbox'))).toEqual(REGRESSED);
  const [first, second, third] = REGRESSED;
  const rejected = await ana.post('/api/runs/r/reviews?wait=true', { cases: [first], answer: 'reject' });
  expect(rejected.status).toMatchObject({ decision: 'blocked', stale: null });
  await ana.post('/api/runs/r/withdrawals', { record: rejected.records[0].hash });
  await ana.post('/api/runs/r/reviews', { cases: [first], answer: 'accept', note: 'Mail ana@example.com <b>' });
  await ana.post('/api/runs/r/waivers', { cases: [second], expires: '2999-01-01', impact: 'low', controls: 'none' });
  expect(await ana.get('/api/inbox?run=r')).toMatchObject({ total: 1, runs: [{ open: 1, answered: 2 }] });
  await ana.post('/api/runs/r/reviews', { cases: [third], answer: 'accept' });

  await until(() => stream.statuses().some(({ decision, stale }) => decision === 'pass' && stale === null));
  expect((await ana.get('/api/inbox')).items).toEqual([]);
  expect((await ana.get(`/api/runs/r/case?id=${first}`)).records.at(-1)).toMatchObject({
    by: { name: 'Ana', identity: 'token' },
    note: 'Mail [email] <b>',
  });
  expect(ids(await cases({ waived: true }))).toEqual([second]);

  await here.docket('tokens', 'revoke', 'Ana');
  await stream.ended;
});

test('a release shows in the trend and in the history of a case', async () => {
  const trend = '/api/trend?suite=billing-assistant&released=true';
  expect((await server.get(trend)).items).toEqual([]);
  expect((await server.post('/api/runs/r/release')).released).toBe(true);
  expect((await server.get(trend)).items).toMatchObject([
    { decision: 'pass', metrics: { pass_rate: { value: 0.91 } } },
  ]);
  const { items } = await server.get('/api/runs/r/case/history?id=billing-005');
  expect(items).toMatchObject([{ run: 'r', released: true, same_content: true, result: { review: 'read' } }]);
});

test('the export that is downloaded verifies', async () => {
  const { bytes } = await server.call('get', '/api/runs/r/audit');
  const { status, json } = await here.docket('audit', 'verify', folderWith(unzipSync(bytes)), '--json');
  expect([status, json.ok]).toEqual([0, true]);
});
