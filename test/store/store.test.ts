import { setTimeout as sleep } from 'node:timers/promises';
import { makePlan } from '../../src/app/runs/planning/plan-run';
import { Workspace } from '../../src/app/workspace';
import { sha256 } from '../../src/common/hash';
import { ExactNumber } from '../../src/common/json';
import { sampleFacts } from '../../src/compare/tally/facts';
import { evaluate } from '../../src/decisions/evaluate';
import { seal } from '../../src/decisions/seal';
import { readSealStatus } from '../../src/decisions/seal-status';
import { readTallies, storeTallies } from '../../src/decisions/tallies';
import { findCase } from '../../src/store/cases';
import { lastDecision, readDecisionRows } from '../../src/store/decisions';
import { gradeRow, saveGrades } from '../../src/store/grades';
import { GroupCommit } from '../../src/store/group-commit';
import { readHaltKey } from '../../src/store/halt-key';
import { appendToJournals, readJournal } from '../../src/store/journal';
import { insertRecords, readGateRecords } from '../../src/store/records';
import { readEvaluationOn } from '../../src/store/results';
import { createRun, readCounters } from '../../src/store/runs';
import { findSample, sampleRow, saveSamples } from '../../src/store/samples';
import { openStore } from '../../src/store/store';
import { endWork, entryFor, readWorkState, requestWork } from '../../src/store/work';
import { hasWorkLeft } from '../../src/store/work-left';
import { loadSuite } from '../../src/suite/load';
import { calledSystems } from '../../src/suite/planned-systems';
import { folderWith } from '../support/folders';
import { describeOnBothStores } from '../support/postgres';

const AWKWARD = "nul \u0000 half \ud83d '; drop table samples; --";
const clock = () => new Date('2030-01-01T00:00:00Z');

describeOnBothStores('the store', (newEnvironment) => {
  let place;
  let store;
  let suite;
  let run;
  let planned;

  async function newRun(id) {
    const plan = makePlan(new Workspace(place), suite, suite.cases, { id, systems: calledSystems(suite) });
    return createRun(store, plan, planned);
  }
  const spans = [{ id: '1', name: 'sample', start_ms: 0, duration_ms: 0, attributes: {} }];
  const common = {
    system: 'candidate',
    round: 0,
    repeat: 0,
    attempts: [],
    usage: null,
    cost_usd: 1,
    trace_id: 't',
    spans,
  };
  const answered = (output, retry = 0) => ({
    ...common,
    run: run.id,
    retry,
    status: 'answered',
    reply: { output },
    raw: output,
    latency_ms: 1,
  });
  const errored = (retry = 0) => ({
    ...common,
    run: run.id,
    retry,
    status: 'errored',
    error: { kind: 'timeout', message: '' },
  });
  const save = (sample) => saveSamples(store.db, run, [sampleRow(run, 1, 0, sample)]);
  function grade(sample, verdict, grading = 0) {
    const verdicts = verdict ? [{ grader: 'same', verdict, reason: '', by: 'code' }] : [];
    const facts = sampleFacts(run.plan, planned[0], sample, verdicts);
    const made = { request: 1, position: 0, grade: { ...sample, grading, verdicts }, facts, spent_usd: 0 };
    return saveGrades(store.db, run, [gradeRow(run, made)]);
  }
  const add = (on, record) =>
    store.exclusive((tx) => insertRecords(tx, on.number, [{ ...entryFor(on, clock()), ...record }]));
  const review = (answer) => ({
    kind: 'review',
    case_id: 'a',
    content: '',
    subject: '',
    by: { name: AWKWARD, identity: 'stated' },
    answer,
  });
  async function evaluated() {
    await storeTallies(store.db, run);
    return evaluate(store.db, run, await readTallies(store.db, run), clock);
  }

  beforeEach(async () => {
    const dir = folderWith({
      'docket.yaml': {
        name: 's',
        cases: 'cases.jsonl',
        systems: { own: { type: 'openai', model: 'm' } },
        graders: { same: { type: 'equals' } },
      },
      'cases.jsonl': [{ id: 'a', input: AWKWARD, reference: 'x' }],
    });
    suite = await loadSuite(dir, { revision: 'r' });
    planned = [{ ...suite.cases[0], position: 0, planned: { baseline: 0, candidate: 1 } }];
    place = { home: dir, databaseUrl: (await newEnvironment()).DOCKET_DATABASE_URL };
    store = await openStore(place);
    run = await newRun('first');
  });

  afterEach(() => store.close());

  test("a journal's first row in a place wins, and its sample ends it and counts the user's spend apart", async () => {
    const key = { run: run.number, position: 0, system: 'candidate', round: 0, repeat: 0, retry: 0 };
    const [first, second, late] = [0, 1, 1].map((number, at) => ({ ...key, number, body: `body ${at}` }));
    expect(await appendToJournals(store.db, [second, first])).toEqual([]);
    expect(await appendToJournals(store.db, [late])).toEqual([late]);
    expect(await readJournal(store.db, key)).toEqual(['body 0', 'body 1']);

    const played = { ...run, plan: { ...run.plan, suite: { simulated_user: {} } } };
    const restarts = [{ product_usd: 2, evaluation_usd: 4 }];
    const row = sampleRow(run, 1, 0, { ...answered('a'), simulation: { cost_usd: 8 }, restarts });
    expect(await saveSamples(store.db, played, [row])).toMatchObject({ product_usd: 3, evaluation_usd: 12 });
    expect(await readJournal(store.db, key)).toEqual([]);
  });

  test("a single write waits for another connection's transaction without stopping it", async () => {
    const other = await openStore(place);
    let key;
    await store.exclusive(async () => {
      key = readHaltKey(other.db);
      await sleep(30);
    });
    expect(await key).toBe(await readHaltKey(store.db));
    await other.close();
  });

  test('keeps any text and every digit, under the hash of what it stores', async () => {
    const output = { text: AWKWARD, amount: new ExactNumber('12345678901234567890.10') };
    await save(answered(output));
    expect((await findSample(store.db, run, { position: 0, ...common })).reply.output).toEqual(output);
    expect((await findCase(store.db, run, 'a')).case.input).toBe(AWKWARD);
    expect(await findCase(store.db, run, AWKWARD)).toBeUndefined();
    const { hash, body } = await store.db.selectFrom('samples').selectAll().executeTakeFirst();
    expect(hash).toBe(sha256(body));
  });

  test('the first sample stored wins, and is counted once', async () => {
    await save(answered('first'));
    await Promise.all([save(answered('late')), save(errored())]);
    expect((await findSample(store.db, run, { position: 0, ...common })).raw).toBe('first');
    expect(await readCounters(store.db, run)).toMatchObject({ revision: 1, sampled: 1, errored: 0, product_usd: 1 });
  });

  test('finds work that is left at the end of a large run, by many short queries', async () => {
    await save(answered('first'));
    await grade(answered('first'), 'pass');
    const large = { ...run, plan: { ...run.plan, dataset: { cases: 100_000 } } };
    const queries = [];
    const watched = store.db.withPlugin({
      transformQuery: ({ node }) => queries.push(node) && node,
      transformResult: async ({ result }) => result,
    });
    expect(await hasWorkLeft(watched, large, true)).toBe(false);
    expect(queries.length).toBeGreaterThan(20);
    await saveSamples(store.db, run, [sampleRow(run, 1, 99_999, errored())]);
    expect(await hasWorkLeft(store.db, large, true)).toBe(true);
  });

  test('knows what work is left through an error, its retry and a grader error', async () => {
    const left = async () => [await hasWorkLeft(store.db, run, false), await hasWorkLeft(store.db, run, true)];
    expect(await left()).toEqual([true, true]);
    await save(errored());
    await grade(errored());
    expect(await left()).toEqual([false, true]);
    await save(answered('x', 1));
    expect(await left()).toEqual([true, true]);
    await grade(answered('x', 1), 'error');
    expect(await left()).toEqual([false, true]);
    await grade(answered('x', 1), 'pass', 1);
    expect(await left()).toEqual([false, false]);
    expect(await readCounters(store.db, run)).toMatchObject({ sampled: 1, errored: 0, graded: 1 });
  });

  test('an id is taken once', async () => {
    const made = await Promise.all([newRun('second'), newRun('second')]);
    expect(made.filter(Boolean)).toHaveLength(1);
  });

  test('a later request takes the place of an earlier one', async () => {
    const numbers = await Promise.all([1, 2].map(() => requestWork(store, run, { queue: 'q' }, clock())));
    expect(numbers.sort()).toEqual([1, 2]);
    await endWork(store, run, 1, null, clock());
    expect((await readWorkState(store.db, run)).open.number).toBe(2);
  });

  test("a run reads earlier runs' reviews of its cases, and no later run's", async () => {
    const later = await newRun('later');
    await add(run, review('reject'));
    await add(run, { ...review('reject'), case_id: 'elsewhere' });
    await add(later, review('accept'));
    expect((await readGateRecords(store.db, later)).map(({ answer }) => answer)).toEqual(['reject', 'accept']);
    expect((await readGateRecords(store.db, run)).map(({ answer }) => answer)).toEqual(['reject', 'reject']);
  });

  test('a seal does not hold over a record or a grade that came after the gate read', async () => {
    await save(answered('x'));
    const beforeGrade = await evaluated();
    await grade(answered('x'), 'pass');
    expect(await seal(store, run, null, beforeGrade)).toBeUndefined();
    const beforeReview = await evaluated();
    await add(run, review('accept'));
    expect(await seal(store, run, null, beforeReview)).toBeUndefined();

    expect(await seal(store, run, null, await evaluated())).toMatchObject({ number: 1, decision: 'pass' });
    expect((await readSealStatus(store.db, run, clock())).stale).toBeNull();
    await add(run, review('reject'));
    expect((await readSealStatus(store.db, run, clock())).stale).toMatch(/Evidence was added/);
  });

  test("the last decision's figures serve again after a review, and after no other evidence", async () => {
    const reused = async () => (await readEvaluationOn(store.db, run, (await evaluated()).basis)) !== undefined;
    const sealAgain = async () =>
      seal(store, run, (await lastDecision(store.db, run))?.hash ?? null, await evaluated());
    await sealAgain();
    await add(run, review('accept'));
    expect(await reused()).toBe(true);
    await add(run, { kind: 'cancellation', by: null });
    expect(await reused()).toBe(false);
    await sealAgain();
    await save(answered('x'));
    expect(await reused()).toBe(false);
  });

  test('of seals that race from two connections, one holds', async () => {
    const other = await openStore(place);
    const read = await evaluated();
    const sealed = await Promise.all([store, other, store, other].map((one) => seal(one, run, null, read)));
    await other.close();
    expect(sealed.filter(Boolean)).toHaveLength(1);
    expect(await readDecisionRows(store.db, run)).toHaveLength(1);
  });

  test('several connections can open a new store at once', async () => {
    const fresh = { home: folderWith(), databaseUrl: (await newEnvironment()).DOCKET_DATABASE_URL };
    const opened = await Promise.all([1, 2, 3, 4].map(() => openStore(fresh)));
    await Promise.all(opened.map((one) => one.close()));
    expect(new Set(opened.map(({ id }) => id)).size).toBe(1);
  });

  test('a newer store is refused', async () => {
    await store.db.updateTable('meta').set({ value: '99' }).where('key', '=', 'format').execute();
    await expect(openStore(place)).rejects.toThrow(/format 99.*Upgrade/);
  });
});

describe('group commit', () => {
  test('holds writers back once `limit` rows are uncommitted', async () => {
    const groups = [];
    let finish;
    const commits = new GroupCommit(3, (rows) => {
      groups.push(rows.length);
      return new Promise((resolve) => (finish = resolve));
    });
    await commits.add({ body: '' });
    await commits.add({ body: '' });
    const third = commits.add({ body: '' });
    expect(await Promise.race([third, new Promise((resolve) => setTimeout(resolve, 50, 'held'))])).toBe('held');
    finish();
    await third;
    expect(groups).toEqual([3]);
  });

  test('after a failed commit, refuses the next row', async () => {
    const commits = new GroupCommit(100, () => Promise.reject(new Error('disk full')));
    await commits.add({ body: '' });
    await new Promise((resolve) => setTimeout(resolve, 60));
    await expect(commits.add({ body: '' })).rejects.toThrow('disk full');
  });
});
