// Drives the gate's own code, step by step as a run does, through simulated systems. It calls and stores nothing.
import { createJiti } from 'jiti';
import { atLeast, atMost } from './support.mjs';

const source = (path) => createJiti(import.meta.url).import(`../src/${path}.ts`);
const { tallyCase } = await source('compare/tally/tally');
const { assess } = await source('gate/assess');
const { nextExtraSamples } = await source('gate/extra/next');
const { assessmentGrounds, decisionOf, ranked } = await source('gate/reasons');
const { gateSchema } = await source('gate/schema');
const { PLAN_FORMAT } = await source('model/experiment');
const { CONFIRMING } = await source('model/extra-samples');
const { seededRandom } = await source('stats/random');

const TRIALS = { 100: 1000, 800: 300, 2000: 150 };
const BOTH = ['baseline', 'candidate'];

/** Each gives a case's chance of passing in the baseline, and in the candidate. */
const alike = (chance) => [chance, chance];
const WORLDS = [
  { name: 'unchanged; one case in seven wavers', chances: (at, random) => alike(at % 49 < 7 ? random() : 1) },
  { name: 'unchanged; each case passes 90% of the time', chances: () => alike(0.9) },
  { name: 'unchanged; each case 50%', chances: () => alike(0.5) },
  { name: 'every case falls from 90% to 80%', chances: () => [0.9, 0.8], harm: true },
  { name: 'three cases break, among cases at 90%', chances: (at) => [0.9, at < 3 ? 0 : 0.9], harm: true },
  { name: 'unchanged at 90%; only the candidate can be asked again', chances: () => alike(0.9), asked: ['candidate'] },
];

function planOf(cases, extra_samples_of) {
  const system = (version) => ({ name: version, version, config: {}, revision: null });
  return {
    format: PLAN_FORMAT,
    run: 'run',
    seed: 1,
    suite: {
      slice_by: ['slice'],
      metrics: {},
      graders: {},
      waivers: [],
      quarantine: [],
      gate: gateSchema.parse({ warn_if: [] }),
    },
    pins: { digest: 'pins' },
    dataset: { cases, total_cases: cases },
    systems: { baseline: system('old'), candidate: system('new') },
    graders: { check: { type: 'equals', by: 'code', version: '1' } },
    regrades: [],
    extra_samples_of,
  };
}

function trial(plan, world, random) {
  let extraCalls = 0;
  const cases = Array.from({ length: plan.dataset.cases }, (_, position) => ({
    planned: {
      case: { id: `c${position}`, metadata: { slice: `s${position % 7}` }, critical: false },
      position,
      graders: ['check'],
      planned: { baseline: 1, candidate: 1 },
    },
    chances: world.chances(position, random),
    samples: [],
    pairs: 0,
  }));
  function ask(one, roles, round, repeat) {
    for (const role of roles) {
      const verdict = random() < one.chances[BOTH.indexOf(role)] ? 'pass' : 'fail';
      const verdicts = [{ grader: 'check', verdict, by: 'code' }];
      const unknown = { cost_usd: null, tokens: null, latency_ms: null };
      one.samples.push({ role, round, repeat, error: null, output_hash: verdict, verdicts, ...unknown });
      if (round > 0) extraCalls++;
    }
    one.tally = tallyCase(plan, one.planned, one.samples, []);
  }
  const input = () => ({ plan, tallies: cases.map(({ tally }) => tally), records: [], at: '2000-01-01T00:00:00Z' });
  function outcome(given) {
    const assessment = assess(given);
    return { decision: decisionOf(ranked(assessmentGrounds(assessment))[0]), toRead: assessment.waiting.length };
  }

  for (const one of cases) ask(one, BOTH, 0, 0);
  const countsAlone = { ...plan.suite, gate: { ...plan.suite.gate, max_drop: null } };
  const before = outcome({ ...input(), plan: { ...plan, suite: countsAlone, extra_samples_of: undefined } });
  for (let next = nextExtraSamples(input()); next; next = nextExtraSamples(input())) {
    for (const one of next.further_rounds > 0 ? cases : []) ask(one, BOTH, next.further_rounds, 0);
    for (const [position, pairs] of next.pairs) {
      const one = cases[position];
      while (one.pairs < pairs) ask(one, plan.extra_samples_of, CONFIRMING, one.pairs++);
    }
  }
  return { before, now: outcome(input()), extra: extraCalls / (2 * cases.length) };
}

export function measure() {
  return WORLDS.flatMap((world) =>
    Object.entries(TRIALS).map(([cases, trials]) => {
      const [plan, random] = [planOf(Number(cases), world.asked ?? BOTH), seededRandom(Number(cases))];
      const runs = Array.from({ length: trials }, () => trial(plan, world, random));
      const mean = (amount) => runs.reduce((sum, run) => sum + Number(amount(run)), 0) / trials;
      const percent = (amount) => `${(100 * mean(amount)).toFixed(1)}%`;
      const ends = (when, decision) => (run) => run[when].decision === decision;
      const reading = (when) =>
        mean((run) => (run.now.decision === 'blocked' && when === 'now' ? 0 : run[when].toRead));
      const detail =
        `blocked ${percent(ends('now', 'blocked'))}, by the count rule alone ${percent(ends('before', 'blocked'))}; ` +
        `passed ${percent(ends('now', 'pass'))}; cases to read ${reading('now').toFixed(1)}, without confirming ` +
        `${reading('before').toFixed(1)}; extra calls ${percent(({ extra }) => extra)}; ${trials} trials`;
      const work = `${world.name}, ${cases} cases`;
      return world.harm
        ? atLeast(`${work}: share stopped`, 1 - mean(ends('now', 'pass')), 0.85, detail)
        : atMost(`${work}: share blocked`, mean(ends('now', 'blocked')), 0.05, detail);
    }),
  );
}
