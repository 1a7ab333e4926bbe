import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { seededShare } from '../../src/common/hash';
import { project, projectIn, SHARED_TEMPORAL } from '../support/docket';
import { linesOf } from '../support/measuring';
import { WORKLOADS } from './workloads';

const NAMES = Object.keys(WORKLOADS);

/** `DOCKET_CAMPAIGN=1-200` picks the seeds. Every fifth is a team's run, and each five have every workload. */
function seedsFor(place) {
  const [first, last = first] = (process.env.DOCKET_CAMPAIGN ?? '15-16').split('-').map(Number);
  return Array.from({ length: last - first + 1 }, (_, index) => first + index)
    .filter((seed) => (seed % 5 === 0) === (place === 'team'))
    .map((seed) => [seed, NAMES[(seed - 1 + Math.floor((seed - 1) / 5)) % NAMES.length]]);
}

/** Like `runner.each`. The seeds that were picked may have none for this place. */
export function eachSeed(place, runner) {
  const seeds = seedsFor(place);
  return seeds.length > 0 ? runner.each(seeds) : test.skip;
}

function totalsOf({ status, json: { decision, paired, samples, errors, metrics, graders, cases, rounds } }) {
  const outcomes = cases.map(({ id, flip, confirmation, baseline, candidate }) => ({
    ...{ id, flip, confirmation, baseline, candidate },
  }));
  return { status, decision, paired, samples, errors, rounds, rate: metrics.pass_rate, graders, outcomes };
}

const linesBilled = (provider) => provider.billed?.().filter(({ batched }) => batched).length;

/** A case that ends in an error waits for a reader, as does a failure whose baseline did, whatever the unbroken run decided. */
function waitsOnErrors({ status, json }) {
  const baselineErrored = (id) => json.cases.find((one) => one.id === id).baseline.outcome === 'error';
  const isForError = ({ why, case: id }) => why.includes('error') || (why.includes('failure') && baselineErrored(id));
  return status === 3 && json?.waiting.every(isForError) === true;
}

/**
 * While errors could put the losses over a limit, the gate asks the fixes again. This takes out of the totals, and
 * counts, the fixes that the unbroken run had no need to ask again.
 */
function apartFromNeedlessFixes(totals, expected, answered) {
  const isNeedless = ({ flip, confirmation }, at) =>
    flip === 'fixed' && confirmation !== null && expected.outcomes[at].confirmation === null;
  const ids = totals.outcomes.filter(isNeedless).map(({ id }) => id);
  const asked = answered.filter(({ case_id, confirming }) => confirming && ids.includes(case_id));
  const outcomes = totals.outcomes.map((one) => (ids.includes(one.id) ? { ...one, confirmation: null } : one));
  return {
    totals: { ...totals, outcomes },
    spend: asked.reduce((sum, { cost_usd }) => sum + cost_usd, 0),
    samples: asked.length,
  };
}

/** A regression whose error is retried after the run was blocked is not asked again, since that could change nothing. */
function withoutMootConfirmations(expected, totals) {
  if (totals.decision !== 'blocked') return expected;
  const isMoot = ({ flip }, at) => flip === 'regressed' && totals.outcomes[at].confirmation === null;
  const outcomes = expected.outcomes.map((one, at) => (isMoot(one, at) ? { ...one, confirmation: null } : one));
  return { ...expected, outcomes };
}

const unbroken = {};

async function runUnbroken(workload, story) {
  let calls = 0;
  const provider = await workload.startProvider((request) => {
    calls++;
    return workload.answer(story, request);
  });
  const folder = project(workload.files(provider), SHARED_TEMPORAL);
  let ran = await folder.docket('run', '--id', 'r', '--json');
  // A machine that is busy enough can time a call out by itself.
  if (ran.json.rerun?.errored > 0) ran = await folder.docket('resume', 'r', '--retry-errors', '--json');
  await provider.close();
  expect(ran.json.decision).toBe(story);
  expect(ran.json.rounds).toBeGreaterThanOrEqual(workload.rounds ?? 1);
  return { totals: totalsOf(ran), spend: ran.json.cost_usd.product, calls, lines: linesBilled(provider) };
}

/** One seeded run. `kinds` are its place's faults: one seed after another starts with each in turn. */
export async function beginTrial(seed, name, kinds) {
  const draw = (...keys) => seededShare(seed, ...keys.map(String));
  const pick = (items, ...keys) => items[Math.floor(draw(...keys) * items.length)];
  const workload = WORKLOADS[name];
  const story = pick(workload.stories, 'story');
  unbroken[name + story] ??= runUnbroken(workload, story);
  const expected = await unbroken[name + story];

  let faultRate = pick([0, 0.03, 0.1], 'rate') * (workload.faultShare ?? 1);
  let [calls, jobRequests] = [0, 0];
  const provider = await workload.startProvider(async (request) => {
    const call = calls++;
    if (draw('call', call) < faultRate) return pick(workload.faults, 'kind', call);
    await sleep((request.batched ? 4 : 40) * draw('delay', call));
    return workload.answer(story, request);
  });
  if (workload.jobFaults) {
    provider.at = (step) => {
      const fault = draw('job', ++jobRequests) < 2 * faultRate && pick(workload.jobFaults, 'job fault', jobRequests);
      // A job that may or may not have been made is looked for over minutes. test/batch-jobs has that, with a clock.
      return step === 'create' ? fault && 429 : step === 'created' ? fault && 'cut' : fault;
    };
  }

  /** Waits for a fault's moment: in start-up, among the planned calls, among the extra ones, or around the seal. */
  async function moment(number, hasEnded) {
    const phase = pick(['start', 'planned', 'planned', 'extra', 'extra', 'seal'], 'phase', number);
    const share = draw('moment', number);
    const planned = workload.planned.calls;
    const [from, to] = {
      start: [0, 0],
      planned: [calls + 1, planned],
      extra: [Math.max(calls + 1, planned), expected.calls],
      seal: [expected.calls, expected.calls],
    }[phase];
    while (calls < from + share * (to - from) && !hasEnded()) await sleep(2);
    await sleep(share * ({ start: 2500, seal: 400 }[phase] ?? 0));
  }

  const faults = Array.from({ length: pick([1, 2, 2, 3], 'count') }, (_, number) => ({
    kind: number === 0 ? kinds[seed % kinds.length] : pick(kinds, 'fault', number),
    moment: (hasEnded) => moment(number, hasEnded),
  }));

  /** However a command ends, it claims no decision that the unbroken run lacks, and shows no stack. */
  function expectHonest(ended) {
    const { status, stdout, stderr } = ended;
    const isHonest = [null, 130, 4, 5, expected.totals.status].includes(status) || waitsOnErrors(ended);
    expect(isHonest || `status ${status}\n${stdout}${stderr}`).toBe(true);
    expect(stderr).not.toMatch(/^\s+at .+:\d+/m);
  }

  async function expectRecovery(folder, ...flags) {
    faultRate = 0;
    let resumed = await folder.docket('run', '--id', 'r', '--json', ...flags);
    for (let tries = 0; tries < 3 && resumed.json.rerun?.errored > 0; tries++) {
      expectHonest(resumed);
      resumed = await folder.docket('resume', 'r', '--retry-errors', '--json', ...flags);
    }
    expect(resumed.json.error).toBeUndefined();

    await folder.docket('audit', 'export', 'r', '--out', 'evidence');
    // Verifying needs no store, and so no process that sees the trial's disk.
    expect(await projectIn(folder.dir).docket('audit', 'verify', 'evidence')).toMatchObject({ status: 0 });
    const [samples, grades] = ['samples', 'grades'].map((name) => linesOf(join(folder.dir, `evidence/${name}.jsonl`)));
    const answered = samples.filter(({ status }) => status === 'answered');
    const metErrors =
      answered.length < samples.length ||
      grades.some(({ verdicts }) => verdicts.some(({ verdict }) => verdict === 'error'));

    const { totals, ...more } = apartFromNeedlessFixes(totalsOf(resumed), expected.totals, answered);
    expect(totals).toEqual(metErrors ? withoutMootConfirmations(expected.totals, totals) : expected.totals);
    if (!metErrors) expect(more.samples).toBe(0);
    const spend = resumed.json.cost_usd.product;
    if (workload.mayPayAgain) expect(spend).toBeGreaterThan(expected.spend - 1e-6);
    else if (expected.spend === null) expect(spend).toBeNull();
    else expect(spend - more.spend).toBeCloseTo(expected.spend, 6);
    expect(linesBilled(provider)).toBe(expected.lines);

    const slots = new Set(
      answered.map((one) => [one.case_id, one.role, one.repeat, one.confirming, one.set_round].join()),
    );
    expect(slots.size).toBe(answered.length);
    expect(answered.filter((one) => !one.confirming && !one.set_round)).toHaveLength(workload.planned.samples);
  }

  return { files: workload.files(provider), faults, expectHonest, expectRecovery, close: provider.close };
}
