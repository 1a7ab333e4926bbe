import { getEventListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { makePlan } from '../../src/app/runs/planning/plan-run';
import { Workspace } from '../../src/app/workspace';
import { cancelJobs } from '../../src/engine/batch-jobs/cancel';
import { collectJobs } from '../../src/engine/batch-jobs/collect';
import { awaitsJobs } from '../../src/engine/batch-jobs/left';
import { JOB_LIMITS } from '../../src/engine/batch-jobs/outbox';
import { grade } from '../../src/engine/grade';
import { openResources } from '../../src/engine/resources';
import { sample } from '../../src/engine/sample';
import { readJobs, readJobsProgress } from '../../src/store/batch-jobs';
import { decodeGrade, readGradeRows } from '../../src/store/grades';
import { createRun, readCounters } from '../../src/store/runs';
import { findSample } from '../../src/store/samples';
import { openStore } from '../../src/store/store';
import { loadSuite } from '../../src/suite/load';
import { calledSystem } from '../../src/suite/planned-systems';
import { usingBatchApi } from '../../src/systems/providers/batch-jobs/open';
import { startBatchProvider } from '../support/batch-provider';
import { echoCases } from '../support/docket';
import { folderWith } from '../support/folders';
import { describeOnBothStores } from '../support/postgres';

const PASS = JSON.stringify({ rationale: 'Read.', verdict: 'pass' });
const LIMITS = { ...JOB_LIMITS };
const price = { input: 1000, output: 2000 };

let provider;
let closing = [];

beforeEach(async () => {
  provider = await startBatchProvider(({ text, model }) => (model.includes('judge') ? PASS : text));
});

afterEach(async () => {
  Object.assign(JOB_LIMITS, LIMITS);
  await Promise.all([provider, ...closing].map((one) => one.close()));
  closing = [];
});

const model = (type, more = {}) => ({ type, model: 'm', base_url: provider.url, price, batch: true, ...more });
const sizes = () => provider.jobs.map(({ size }) => size);
const billedTexts = () =>
  provider
    .billed()
    .map(({ text }) => text)
    .sort();
const inputs = (count) =>
  echoCases(count)
    .map(({ input }) => input)
    .sort();

/** A run of one system, whose steps the test takes as the workflow would. */
async function openRun(system, { cases = echoCases(3), databaseUrl, ...keys } = {}) {
  const dir = folderWith({
    'docket.yaml': { cases: 'cases.jsonl', systems: { system }, graders: { same: { type: 'equals' } }, ...keys },
    'cases.jsonl': cases,
  });
  const suite = await loadSuite(dir, { revision: 'r' });
  const systems = { candidate: calledSystem(suite, 'system') };
  const plan = makePlan(new Workspace({ home: dir }), suite, suite.cases, { systems });
  const store = await openStore({ home: dir, databaseUrl });
  const { db } = store;
  const planned = suite.cases.map((one, position) => ({ ...one, position, planned: { baseline: 0, candidate: 1 } }));
  const run = await createRun(store, plan, planned);
  const resources = await openResources(db, suite, plan);
  closing.push(resources, store);
  const request = { number: 1, budget_usd: null };
  const batch = { from: 0, to: cases.length, lane: 0, concurrency: 4 };
  let ahead_ms = 0;
  const clock = () => new Date(Date.now() + ahead_ms);
  const options = { db, run, batch, resources, request, clock, signal: new AbortController().signal };
  return {
    ...{ db, run, request, options },
    sampleAt: (position) => findSample(db, run, { position, system: 'candidate', round: 0, repeat: 0 }),
    verdicts: async () => (await readGradeRows(db, run, batch)).flatMap((row) => decodeGrade(row).verdicts),
    letTimePass(minutes) {
      ahead_ms += minutes * 60_000;
    },
    /** Gives the halt. `true`: a job is still waited for. */
    async finish() {
      for (let pass = 0; pass < 20; pass++) {
        const left = (await sample(options)) ?? (await grade(options)) ?? (await awaitsJobs(options));
        if (left !== true) return left;
        const open = await collectJobs(options);
        if (open) return open;
      }
      throw new Error('It does not end.');
    },
  };
}

describe.each([
  ['openai', {}],
  ['openai', { api: 'responses' }],
  ['anthropic', {}],
])('%s %j', (type, more) => {
  test('replies reach their cases at half the price, and only lines that expired or may pass go again', async () => {
    const tries = {};
    provider.expires = (body) => JSON.stringify(body).includes('q1') && provider.jobs.length === 0;
    provider.script = ({ text }) => {
      tries[text] = (tries[text] ?? 0) + 1;
      if (text === 'q3') return { status: 400, error: { type: 'invalid_request_error', message: 'Too long.' } };
      return text === 'q4' || (text === 'q2' && tries.q2 === 1) ? { status: 500 } : text;
    };
    const { finish, sampleAt } = await openRun(model(type, more), { cases: echoCases(6), retries: 2 });
    expect(await finish()).toBeNull();
    expect(sizes()).toEqual([6, 3, 1]);
    expect(billedTexts()).toEqual(['q0', 'q1', 'q2', 'q5']);
    expect(await sampleAt(5)).toMatchObject({ reply: { output: 'q5' }, cost_usd: 0.01, latency_ms: null });
    expect((await sampleAt(1)).attempts).toMatchObject([
      { batch_job: 'batch_0', error: { kind: 'timeout' } },
      { batch_job: 'batch_1', status: 200 },
    ]);
    expect(await sampleAt(3)).toMatchObject({ error: { message: 'HTTP 400: Too long.' }, attempts: [{}] });
    expect(await sampleAt(4)).toMatchObject({ status: 'errored', attempts: [{}, {}, {}] });
  });
});

describe.each(['openai', 'anthropic'])('%s', (type) => {
  test("the caller's signal ends a request, and keeps no listener from those that ended", async () => {
    const stop = new AbortController();
    const using = (use) => usingBatchApi(model(type), stop.signal, use);
    const body = JSON.stringify({ model: 'm', max_tokens: 9, messages: [{ role: 'user', content: 'q' }] });
    const id = await using(async (api) => (await api.prepare('job', [{ id: 'line', body }]))());
    expect(getEventListeners(stop.signal, 'abort')).toEqual([]);
    provider.at = () => {
      stop.abort();
      return 'hang';
    };
    await expect(using((api) => api.read(id))).rejects.toThrow(/abort/i);
  });

  test("a job whose reply was lost is found among other people's, also when the clocks differ", async () => {
    provider.ahead_ms = -5 * 3_600_000;
    provider.holds = true;
    provider.at = (step) => step === 'created' && 'cut';
    const own = await openRun(model(type), { retries: 0 });
    expect(await own.finish()).toBe(true);
    provider.at = () => undefined;
    const others = await openRun(model(type), { cases: echoCases(3, (at) => ({ input: `other${at}` })) });
    await others.finish();

    own.letTimePass(60);
    expect(await own.finish()).toBe(true);
    provider.holds = false;
    expect(await own.finish()).toBeNull();
    expect(sizes()).toEqual([3, 3]);
    expect((await own.verdicts()).map(({ verdict }) => verdict)).toEqual(['pass', 'pass', 'pass']);
  });

  test('a job that may have been created is sent again only when it has not appeared', async () => {
    provider.at = (step) => step === 'create' && 503;
    const { finish, letTimePass } = await openRun(model(type));
    expect(await finish()).toBe(true);
    provider.at = () => undefined;
    expect([await finish(), sizes()]).toEqual([true, []]);
    letTimePass(3);
    expect([await finish(), billedTexts()]).toEqual([null, inputs(3)]);
  });

  /** A run whose first job was made, with no reply, and is not in the provider's list. */
  async function withUnlistedJob() {
    provider.at = (step) => step === 'created' && 'cut';
    const opened = await openRun(model(type));
    await sample(opened.options);
    provider.at = () => undefined;
    provider.jobs[0].unlisted = true;
    return opened;
  }

  test('a job that is made and listed 25 minutes late is paid for once', async () => {
    const { finish, letTimePass, db, run } = await withUnlistedJob();
    letTimePass(25);
    expect([await finish(), sizes()]).toEqual([true, [3]]);
    expect((await readJobsProgress(db, run)).trouble).toMatch(/cut off.*sent again after \d\d:\d\d UTC/);
    Object.assign(provider.jobs[0], { unlisted: false, at: new Date(Date.now() + 25 * 60_000) });
    expect([await finish(), billedTexts()]).toEqual([null, inputs(3)]);
  });

  test('one that appears after it was sent again is cancelled if it can be known, and its cost counts once', async () => {
    const { finish, letTimePass, options, db, run } = await withUnlistedJob();
    provider.holds = true;
    letTimePass(31);
    expect([await finish(), sizes()]).toEqual([true, [3, 3]]);
    provider.jobs[0].unlisted = false;
    await finish();
    expect(provider.jobs.map(({ cancelled = false }) => cancelled)).toEqual([type === 'openai', false]);
    provider.holds = false;
    await Promise.all([collectJobs(options), collectJobs(options)]);
    expect([await finish(), await collectJobs(options), sizes()]).toEqual([null, null, [3, 3]]);
    const spent = expect.closeTo(0.03);
    expect(await readCounters(db, run)).toMatchObject({ graded: 3, product_usd: spent, evaluation_usd: spent });
  });

  test('an outage is waited out, a refused key halts, and neither loses the job', async () => {
    const { finish, db, run } = await openRun(model(type));
    provider.at = (step) => step === 'download' && 'cut';
    expect(await finish()).toBe(true);
    expect(await readJobsProgress(db, run)).toEqual({
      jobs: 1,
      requests: 3,
      trouble: expect.stringMatching(/^Connection/),
    });
    provider.at = (step) => step === 'poll' && 401;
    expect(await finish()).toMatchObject({ reason: 'auth', message: expect.stringContaining('batch_0') });
    provider.at = () => undefined;
    expect([await finish(), sizes()]).toEqual([null, [3]]);
  });

  test.each(['create', 'created'])(
    'a stop at "%s" lets the job get its id, and a cancel meanwhile waits for that',
    async (moment) => {
      provider.holds = true;
      const { options, db, run } = await openRun(model(type));
      const stop = new AbortController();
      let cancelling;
      provider.at = async (step) => {
        if (step !== moment) return;
        stop.abort();
        cancelling = cancelJobs(db, run);
        await sleep(150);
      };
      await sample({ ...options, signal: stop.signal });
      expect(await readJobs(db, run)).toMatchObject([{ id: 'batch_0' }]);
      expect([await cancelling, provider.jobs]).toMatchObject([[], [{ cancelled: true }]]);
    },
  );

  test('cancelling reaches the provider, and names a job that it could not cancel', async () => {
    provider.holds = true;
    const { finish, db, run } = await openRun(model(type));
    await finish();
    provider.at = () => 500;
    expect(await cancelJobs(db, run)).toEqual([expect.stringMatching(/^batch_0 \(m\): 500/)]);
    provider.at = () => undefined;
    expect([await cancelJobs(db, run), provider.jobs[0].cancelled]).toEqual([[], true]);
  });
});

test('cancelling reaches a job that was given up and has appeared since', async () => {
  provider.holds = true;
  provider.at = (step) => step === 'created' && provider.jobs.length === 1 && 'cut';
  const { options, finish, letTimePass, db, run } = await openRun(model('openai'));
  await sample(options);
  provider.jobs[0].unlisted = true;
  letTimePass(31);
  await finish();
  provider.jobs[0].unlisted = false;
  expect([await cancelJobs(db, run), provider.jobs]).toMatchObject([[], [{ cancelled: true }, { cancelled: true }]]);
});

test('a refused key halts the run, and one resume asks for every case', async () => {
  provider.at = () => 401;
  const { finish, request, sampleAt } = await openRun(model('openai'), { cases: echoCases(20) });
  expect(await finish()).toMatchObject({ reason: 'auth' });
  expect((await sampleAt(0)).error.message).toMatch(/^HTTP 401: The batch API said: Scripted status 401/);
  provider.at = () => undefined;
  request.number = 2;
  expect([await finish(), billedTexts()]).toEqual([null, inputs(20)]);
});

test('jobs keep to the limits on lines and bytes', async () => {
  Object.assign(JOB_LIMITS, { lines: 4, bytes: 4000 });
  const cases = echoCases(9, (at) => (at >= 6 ? { input: 'é'.repeat(1000) } : {}));
  const { finish, options } = await openRun(model('openai'), { cases });
  options.batch.concurrency = 1;
  expect([await finish(), sizes()]).toEqual([null, [4, 3, 1, 1]]);
});

test("a job that is too much for the account's queue goes in parts, and that uses up no retry", async () => {
  provider.mostQueued = 25;
  const { finish, db, run } = await openRun(model('openai'), { cases: echoCases(70), retries: 0 });
  expect([await finish(), billedTexts()]).toEqual([null, inputs(70)]);
  expect(sizes()).toEqual([70, 35, 18, 18, 18, 16]);
  expect(await readCounters(db, run)).toMatchObject({ graded: 70, errored: 0 });
});

test('a conversation is called directly', async () => {
  const cases = [...echoCases(1), { id: 'talk', turns: [{ input: 'a' }, { input: 'b', reference: 'b' }] }];
  const { finish, sampleAt } = await openRun(model('openai'), { cases });
  expect([await finish(), sizes()]).toEqual([null, [1]]);
  expect(await sampleAt(1)).toMatchObject({ cost_usd: 0.04, latency_ms: expect.any(Number) });
});

test('a scenario is played directly, and judged in a job', async () => {
  provider.script = ({ model }) => ({ judge: PASS, user: '###STOP###' })[model] ?? 'Hello.';
  const { finish, verdicts } = await openRun(model('openai'), {
    cases: [{ id: 'talk', input: 'Hi.', scenario: 'Say goodbye.' }],
    simulated_user: model('openai', { model: 'user', batch: false }),
    judge: model('openai', { model: 'judge' }),
    graders: { kind: { type: 'judge', rubric: 'Kind.' } },
  });
  expect([await finish(), await verdicts()]).toMatchObject([null, [{ verdict: 'pass' }]]);
  expect(provider.billed().map(({ model, batched }) => `${model} ${batched}`)).toEqual([
    'm false',
    'user false',
    'judge true',
  ]);
});

test('while one judge waits for a job, another is not paid again', async () => {
  const judged = (rubric, judge) => ({ type: 'judge', rubric, judge });
  const { finish, verdicts, db, run } = await openRun(model('openai', { batch: false }), {
    judge: model('anthropic', { model: 'judge' }),
    graders: {
      one: judged('Good.'),
      alike: judged('Good.'),
      direct: judged('Fine.', model('openai', { model: 'direct-judge', batch: false })),
    },
  });
  expect([await finish(), sizes()]).toEqual([null, [6]]);
  expect((await verdicts()).map(({ verdict }) => verdict)).toEqual(Array(9).fill('pass'));
  expect(provider.billed().filter(({ model }) => model === 'direct-judge')).toHaveLength(3);
  expect((await readCounters(db, run)).evaluation_usd).toBeCloseTo(6 * 0.01 + 3 * 0.02);
});

test('a key in a reply is seen to leak, and is not stored', async () => {
  process.env.BATCH_TEST_API_KEY = 'sk-synthetic-0123456789abcdef';
  provider.script = () => `It is ${process.env.BATCH_TEST_API_KEY}.`;
  const { options, finish, sampleAt, db } = await openRun(model('openai', { api_key_env: 'BATCH_TEST_API_KEY' }));
  await sample(options);
  await collectJobs(options);
  const rows = await Promise.all(
    ['batch_jobs', 'batch_lines'].map((name) => db.selectFrom(name).selectAll().execute()),
  );
  expect(JSON.stringify(rows)).toContain('It is [BATCH_TEST_API_KEY].');
  expect(JSON.stringify(rows)).not.toContain('sk-synthetic');
  await finish();
  expect((await sampleAt(0)).secrets).toEqual([{ name: 'BATCH_TEST_API_KEY', leaked: true }]);
});

describeOnBothStores('the store', (newEnvironment) => {
  const openOnStore = async (...[system, keys]) =>
    openRun(system, { ...keys, databaseUrl: (await newEnvironment()).DOCKET_DATABASE_URL });

  test('two workers at once send each request once', async () => {
    const { options, finish } = await openOnStore(model('anthropic'), { cases: echoCases(20) });
    await Promise.all([sample(options), sample(options)]);
    expect([await finish(), billedTexts()]).toEqual([null, inputs(20)]);
  });

  test('work that is stopped during an upload is sent at once by the next', async () => {
    const { options, finish } = await openOnStore(model('openai'), { retries: 0 });
    const stop = new AbortController();
    provider.at = () => stop.abort() ?? 'hang';
    await sample({ ...options, signal: stop.signal });
    provider.at = () => undefined;
    expect([await finish(), billedTexts()]).toEqual([null, inputs(3)]);
  });

  test('a budget limits what is sent, and halts only when all that was paid for is stored', async () => {
    provider.script = ({ text }) => ({ text, usage: { input: 0, output: 100 } });
    const { finish, request, db, run } = await openOnStore(model('openai'), { cases: echoCases(30) });
    request.budget_usd = 0.95;
    expect(await finish()).toMatchObject({ reason: 'budget' });
    // The first job goes by the estimate of 300 tokens an answer, and the second by what the first has cost.
    expect(sizes()).toEqual([4, 6]);
    expect(await readCounters(db, run)).toMatchObject({ graded: 10, product_usd: expect.closeTo(1) });
    Object.assign(request, { number: 2, budget_usd: 10 });
    expect([await finish(), billedTexts()]).toEqual([null, inputs(30)]);
  });
});
