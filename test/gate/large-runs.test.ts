import threads from 'node:worker_threads';
import fc from 'fast-check';
import { sha256 } from '../../src/common/hash';
import { keepSecret } from '../../src/common/secrets';
import { sealAfterReviews } from '../../src/decisions/after-reviews';
import { decideAndSeal, tallyRun } from '../../src/decisions/decide';
import { isLarge, onGateThread } from '../../src/decisions/large-runs';
import { listingOf, readListing } from '../../src/decisions/listing';
import { tallyPacker } from '../../src/decisions/packed-tallies';
import { compareAcross } from '../../src/gate/across-runs';
import { decideAfterReviews } from '../../src/gate/after-reviews';
import { isSettled } from '../../src/gate/curtail';
import { decide } from '../../src/gate/decide';
import { nextExtraSamples } from '../../src/gate/extra/next';
import { candidateKey } from '../../src/gate/people/earlier-blocks';
import { lastDecision, readDecision } from '../../src/store/decisions';
import { gradeRow, saveGrades } from '../../src/store/grades';
import { insertRecords, readGateRecords } from '../../src/store/records';
import { readResults } from '../../src/store/results';
import { createRun } from '../../src/store/runs';
import { sampleRow, saveSamples } from '../../src/store/samples';
import { openStore } from '../../src/store/store';
import { folderWith } from '../support/folders';
import { inFull, NOW, record, runOf, times } from '../support/gate-runs';
import { describeOnBothStores } from '../support/postgres';
import { reviewedRuns } from '../support/reviewed-runs';
import { seeded } from '../support/seeded';

const asStored = (value) => JSON.parse(JSON.stringify(value));

const uncopiable = (role) =>
  new Proxy(role, {
    ownKeys() {
      throw new Error("A role's tally was copied or listed, which loses the fields of a packed one.");
    },
  });

test('packed tallies are read and copied as they were, and every job of the gate gives the same', () => {
  const property = fc.property(reviewedRuns, ({ run, records }) => {
    const input = run.input(records);
    const pack = tallyPacker();
    const [first, ...rest] = asStored(input.tallies).map((tally) => ({ ...tally, content: tally.subject }));
    const plain = asStored([first, ...rest]);
    const packed = [...pack([first]), ...pack(rest)];
    expect(Object.getOwnPropertyDescriptor(packed[0], 'candidate').get).toBeDefined();
    expect(asStored(packed)).toEqual(plain);
    const copies = packed.map(({ baseline, candidate, ...tally }) => ({
      ...tally,
      baseline: baseline && uncopiable(baseline),
      candidate: uncopiable(candidate),
    }));
    const answersFrom = (tallies) => {
      const given = { ...input, tallies };
      const decided = decide(given);
      const across = compareAcross(given, given, new Set(tallies.map(({ id }) => id)), false);
      const listing = listingOf(tallies, decided.results);
      return JSON.stringify([inFull(decided), listing, nextExtraSamples(given), isSettled(given), across]);
    };
    expect(answersFrom(copies)).toBe(answersFrom(plain));
  });
  fc.assert(property, seeded(30));
});

describe('deciding after reviews from their cases alone', () => {
  function afterReviews(run, records, at, added) {
    const earlier = { ...asStored(decide(run.input(records, at))), at, records: records.length };
    const input = run.input([...records, ...added], added.at(-1).at);
    const tallies = input.tallies.filter(({ id }) => added.some(({ case_id }) => case_id === id));
    return { earlier, quick: decideAfterReviews({ ...input, tallies }, earlier), afresh: decide(input) };
  }

  test('gives what deciding afresh does, or nothing', () => {
    const changes = new Set();
    const property = fc.property(reviewedRuns, fc.integer({ min: 1, max: 2 }), ({ run, records, steps }, together) => {
      for (let done = 0; done < steps.length; done += together) {
        const before = [...records, ...steps.slice(0, done)];
        const { earlier, quick, afresh } = afterReviews(
          run,
          before,
          before.at(-1).at,
          steps.slice(done, done + together),
        );
        if (!quick) continue;
        changes.add(`${earlier.figures.decision} to ${quick.figures.decision}`);
        expect(JSON.stringify(quick.figures)).toBe(JSON.stringify(afresh.figures));
        expect(asStored({ ...quick.evaluation, failures: afresh.evaluation.failures })).toEqual(
          asStored(afresh.evaluation),
        );
        for (const result of quick.results) expect(result).toEqual(afresh.results.at(result.position));
      }
    });
    fc.assert(property, seeded(150));
    const expected = [
      'awaiting_review to pass',
      'awaiting_review to blocked',
      'awaiting_review to awaiting_review',
      'pass to blocked',
    ];
    expect([...changes]).toEqual(expect.arrayContaining(expected));
  });

  test('is not tried after a review in another run, which can renew an earlier block', () => {
    const run = runOf(['p>p']);
    const between = (answer) => run.review('c0', 'Ana', answer, { run: 'between', subject: 'other' });
    const block = record('block', { run: 'earlier', pins: 'other', candidate: candidateKey(run.plan), cases: ['c0'] });
    const { earlier, quick, afresh } = afterReviews(run, [block], NOW, [between('accept')]);
    expect([earlier.figures.decision, quick, afresh.figures.decision]).toEqual(['awaiting_review', undefined, 'pass']);
  });
});

describeOnBothStores('a stored decision', (newEnvironment) => {
  let store;
  let suites = 0;

  beforeAll(async () => {
    store = await openStore({ home: folderWith({}), databaseUrl: (await newEnvironment()).DOCKET_DATABASE_URL });
  });
  afterAll(() => store.close());
  afterEach(() => jest.restoreAllMocks());

  /** Stores a run of `runOf` in a suite of its own, after another that holds the records of earlier runs. */
  async function stored(written, records = []) {
    const suite = { ...written.plan.suite, name: `suite ${++suites}` };
    const earlier = await createRun(store, { ...written.plan, suite, run: `earlier ${suites}` }, []);
    Object.assign(written.plan, { suite, run: `run ${suites}` });
    const run = await createRun(
      store,
      written.plan,
      written.cases.map(({ planned }) => planned),
    );
    const rows = written.cases.flatMap(({ planned: { position }, samples }) =>
      samples.map(({ role, repeat, round = 0, ...facts }) => {
        const sample = { run: run.id, system: role, round, repeat, retry: 0, status: 'answered', cost_usd: null };
        const grade = { ...sample, grading: 0, verdicts: [] };
        return [
          sampleRow(run, 1, position, sample),
          gradeRow(run, { request: 1, position, grade, facts, spent_usd: 0 }),
        ];
      }),
    );
    await saveSamples(
      store.db,
      run,
      rows.map(([sample]) => sample),
    );
    await saveGrades(
      store.db,
      run,
      rows.map(([, grade]) => grade),
    );
    function add({ hash: _, ...one }) {
      const own = one.run === 'run';
      const entry = { ...one, suite: suite.name, run: own ? run.id : one.run };
      return store.exclusive((tx) => insertRecords(tx, (own ? run : earlier).number, [entry]));
    }
    for (const one of records) await add(one);
    await tallyRun(store.db, run, new Date(NOW));
    return { run, add };
  }

  /** All that the last seal stored is what the pure gate says of the same evidence. */
  async function expectAsAfresh(written, run) {
    const { number, at } = await lastDecision(store.db, run);
    const input = written.input(await readGateRecords(store.db, run), at);
    const afresh = decide(input);
    const sealed = await readDecision(store.db, run, number);
    const results = await readResults(store.db, run, number);
    const cases = [];
    for await (const result of results.cases()) cases.push(result);
    expect(sealed).toEqual({ ...sealed, ...asStored(afresh.figures) });
    expect(sealed.evidence.records.count).toBe(input.records.length);
    expect(results.evaluation).toEqual(asStored(afresh.evaluation));
    expect(JSON.stringify(cases)).toBe(JSON.stringify([...afresh.results]));
    const { kinds, kind, ids, cost, latency } = listingOf(input.tallies, afresh.results);
    expect(JSON.stringify(await readListing(store.db, run, number))).toBe(
      JSON.stringify({ kinds, kind, ids, cost, latency }),
    );
    return sealed.decision;
  }

  test('after each review is the one from scratch, with its results and its listing', async () => {
    let quick = 0;
    const property = fc.asyncProperty(reviewedRuns, async ({ run: written, records, steps }) => {
      const { run, add } = await stored(written, records);
      await decideAndSeal(store, run, () => new Date(NOW));
      for (const review of steps) {
        const clock = () => new Date(review.at);
        await add(review);
        if (await sealAfterReviews(store, run, await lastDecision(store.db, run), clock)) quick++;
        else await decideAndSeal(store, run, clock);
        await expectAsAfresh(written, run);
      }
    });
    await fc.assert(property, seeded(12));
    expect(quick).toBeGreaterThan(15);
  });

  test('of a large run is made on a thread, and after a review without one', async () => {
    const { Worker } = threads;
    const started = jest.spyOn(threads, 'Worker').mockImplementation((...given) => new Worker(...given));
    const jobs = () => started.mock.calls.map(([, { workerData }]) => workerData.name);
    // Cases that are owed no sample make it large at little cost.
    const written = runOf([...times(200, 'p>p'), 'p>f', ...times(20_000, '')], { gate: { max_drop: null } });
    for (const { planned } of written.cases) planned.content = sha256(planned.case.id);
    const { run, add } = await stored(written);
    const clock = () => new Date(NOW);
    expect(isLarge(run)).toBe(true);
    expect(await decideAndSeal(store, run, clock)).toMatchObject({ decision: 'awaiting_review', isNew: true });
    expect(jobs()).toEqual(['tallies', 'seal']);
    await add(written.review('c200', 'Ana'));
    await tallyRun(store.db, run, clock());
    await decideAndSeal(store, run, () => new Date(Date.parse(NOW) + 3_600_000));
    expect(await expectAsAfresh(written, run)).toBe('pass');
    expect(jobs()).toHaveLength(2);
  });

  test('on a thread tells what to ask next, whether the run is settled, and why it failed', async () => {
    const now = new Date(NOW);
    const flipped = await stored(
      runOf(['p>f', ...times(20, 'p>p')], { plan: { extra_samples_of: ['baseline', 'candidate'] } }),
    );
    const wanted = await onGateThread('extraSamples', store.db, flipped.run, now, null);
    expect(wanted).toEqual({ further_rounds: 0, pairs: [[0, 2]] });
    const { run } = await stored(runOf([{ was: 'p', now: 'f', critical: true }, 'u>u']));
    expect(await onGateThread('settled', store.db, run, now, null)).toBe(true);
    await expect(onGateThread('settled', store.db, { id: 'gone' }, now, null)).rejects.toThrow('no result');
  });

  test('that is asked for again waits for the thread before it, even one that fails', async () => {
    const { run } = await stored(runOf(['p>p']));
    const now = new Date(NOW);
    await tallyRun(store.db, run, now);
    const [unknown, ...seals] = ['no such job', 'seal', 'seal'].map((job) =>
      onGateThread(job, store.db, run, now, null),
    );
    const order = [];
    unknown.catch(() => order.push('failed'));
    await Promise.all(seals.map((seal) => seal.then((isNew) => order.push(isNew))));
    expect(order).toEqual(['failed', true, false]);
  });

  test('on a thread holds no key that only the command knew', async () => {
    const key = 'sk-known-only-to-the-command';
    const { run } = await stored(runOf(['p>p'], { plan: { warnings: [`Sent ${key}.`] } }));
    keepSecret(key, 'LATE_KEY');
    expect(await onGateThread('seal', store.db, run, new Date(NOW), null)).toBe(true);
    const [{ message }] = (await readResults(store.db, run, 1)).evaluation.warnings;
    expect(message).toMatch(/^Sent .*LATE_KEY/);
  });
});
