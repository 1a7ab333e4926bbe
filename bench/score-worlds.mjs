// Takes simulated scores through the gate's own test of `max_drop`, beside the paired t of a plan of format 2.
import cdf from '@stdlib/stats-base-dists-t-cdf';
import { randomExponential, randomNormal } from 'd3-random';
import { createJiti } from 'jiti';
import { atLeast, atMost } from './support.mjs';

// The source requires this at each use, which jiti would resolve each time.
const virtualModules = { '@stdlib/stats-base-dists-t-cdf': cdf };
const jiti = createJiti(import.meta.url, { virtualModules });
const source = (path) => jiti.import(`../src/${path}.ts`);
const { tallyCase } = await source('compare/tally/tally');
const { readEvidence } = await source('gate/evidence');
const { applyScoreDrops } = await source('gate/rules/score-drop');
const { gateSchema } = await source('gate/schema');
const { PLAN_FORMAT } = await source('model/experiment');
const { seededRandom } = await source('stats/random');

const SIZES = [6, 10, 20, 100];
const [NULL_TRIALS, HARM_TRIALS] = [10_000, 2000];

const random = seededRandom(1);
const [normal, exponential] = [randomNormal.source(random)(), randomExponential.source(random)(1)];
const alike = (score) => () => [score(), score()];

/** Each gives a case's score in the baseline, and in the candidate. */
const WORLDS = [
  { name: 'unchanged; normal scores', scores: alike(normal) },
  { name: 'unchanged; skewed scores', scores: alike(() => -Math.exp(normal())) },
  { name: 'the same mean; many small losses, a few large gains', scores: () => [1, exponential()], skewed: true },
  { name: 'falls by three standard errors', scores: (cases) => [3 / Math.sqrt(cases), normal()], harm: true },
  {
    name: 'falls a little, and one case in ten a lot',
    scores: () => [random() < 0.1 ? 10 : 0.5, 0.3 * normal()],
    harm: true,
  },
  { name: 'unchanged; clusters of 12, 1, 3 and 1 in turn', scores: alike(normal), clusters: [12, 1, 3, 1] },
];

/** The unit of each case. The cases of a cluster score alike. */
const unitsOf = ({ clusters = [1] }, units) =>
  Array.from({ length: units }, (_, unit) => Array(clusters[unit % clusters.length]).fill(unit)).flat();

function planOf(cases, cluster_by) {
  const system = (version) => ({ name: version, version, config: {}, revision: null });
  return {
    format: PLAN_FORMAT,
    suite: {
      cluster_by,
      slice_by: [],
      metrics: {},
      graders: {},
      waivers: [],
      quarantine: [],
      gate: gateSchema.parse({}),
    },
    dataset: { cases, total_cases: cases },
    systems: { baseline: system('old'), candidate: system('new') },
    graders: { check: { type: 'module', by: 'code', version: '1' } },
    regrades: [],
  };
}

function trial(plan, world, units) {
  const scores = Array.from({ length: units }, () => world.scores(units));
  const tallies = unitsOf(world, units).map((unit, position) => {
    const planned = {
      case: { id: `c${position}`, metadata: { unit }, critical: false },
      position,
      graders: ['check'],
      planned: { baseline: 1, candidate: 1 },
    };
    const samples = scores[unit].map((score, side) => ({
      ...{ role: side ? 'candidate' : 'baseline', round: 0, repeat: 0, error: null, output_hash: '' },
      ...{ cost_usd: null, tokens: null, latency_ms: null },
      verdicts: [{ grader: 'check', verdict: 'scored', by: 'code', score }],
    }));
    return tallyCase(plan, planned, samples, []);
  });
  const evidence = readEvidence({ plan, tallies, records: [], at: '2000-01-01T00:00:00Z' });
  const status = (format) => applyScoreDrops({ ...evidence, plan: { ...plan, format } })[0].status;
  return { byT: status(2), now: status(PLAN_FORMAT) };
}

export function measure() {
  return WORLDS.flatMap((world) =>
    SIZES.map((cases) => {
      const plan = planOf(unitsOf(world, cases).length, world.clusters && 'unit');
      const trials = world.harm || world.clusters ? HARM_TRIALS : NULL_TRIALS;
      const runs = Array.from({ length: trials }, () => trial(plan, world, cases));
      const share = (test, status) => runs.filter((run) => run[test] === status).length / trials;
      const [blocked, undecided, byT] = [share('now', 'fired'), share('now', 'undecided'), share('byT', 'fired')];
      const percent = (amount) => `${(100 * amount).toFixed(1)}%`;
      const detail = `blocked ${percent(blocked)}, inconclusive ${percent(undecided)}; by t ${percent(byT)}; ${trials} trials`;
      const work = `${world.name}, ${cases} units`;
      if (world.harm) return atLeast(`${work}: share stopped, beside t`, (blocked + undecided) / byT, 1, detail);
      // 1%, and three standard errors of the simulation.
      return world.skewed
        ? atMost(`${work}: share blocked, beside t`, blocked / byT, 1, detail)
        : atMost(`${work}: share blocked`, blocked, 0.013, detail);
    }),
  );
}
