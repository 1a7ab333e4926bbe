import { readFileSync } from 'node:fs';
import { rankSystems } from '../../src/compare/ranking';
import { readEvidence } from '../../src/gate/evidence';
import { isOnFrontier } from '../../src/stats/ranks';
import { project } from '../support/docket';
import { runOf } from '../support/gate-runs';
import { publicLines } from '../support/measuring';
import { describeWithData, publicData } from '../support/public-data';

/** Ranks systems with no run. `casesOf` gives a system's cases as `runOf` takes them. */
function ranked(names, casesOf, suite) {
  const entrants = names.map((name) => {
    const { plan, rows } = readEvidence(runOf(casesOf(name), suite).input());
    return { name, plan, rows };
  });
  return rankSystems(entrants[0].plan, entrants);
}

test('the frontier keeps ties, drops what is matched and beaten, and does not guess an unknown cost', () => {
  const offers = [
    [0.9, 3],
    [0.9, 4],
    [0.8, 0.1 + 0.2],
    [0.8, 0.3],
    [0.7, 0.3],
    [1, null],
    [null, 0],
    [0.1, 0],
  ].map(([quality, cost]) => ({ quality, cost }));
  expect(offers.map((offer) => isOnFrontier(offer, offers))).toEqual([
    true,
    false,
    true,
    true,
    false,
    null,
    null,
    true,
  ]);
});

describeWithData('wmt-mqm/expected.json', 'ten translations', () => {
  const published = () => JSON.parse(readFileSync(publicData('wmt-mqm/expected.json'), 'utf8'));

  function rankingOf(names, cases, clustering) {
    const outputs = new Map(publicLines('wmt-mqm/outputs.jsonl').map((line) => [line.id, line]));
    const scored = (score) => [{ verdicts: { mqm: { letter: 's', score } } }];
    const casesOf = (name) => cases.map(({ id, document }) => ({ id, document, now: scored(outputs.get(id)[name]) }));
    return ranked(names, casesOf, { graders: { mqm: {} }, ...clustering });
  }

  test('the command gives the same figures, by document', async () => {
    const names = Object.keys(published().systems).slice(0, 3);
    // More than the store reads at once.
    const cases = publicLines('wmt-mqm/cases.jsonl').slice(0, 260);
    const ids = new Set(cases.map(({ id }) => id));
    const clustering = { cluster_by: 'document' };
    const { status, json } = await project({
      'docket.yaml': {
        cases: 'cases.jsonl',
        ...clustering,
        systems: Object.fromEntries(
          names.map((output) => [output, { type: 'recorded', file: 'outputs.jsonl', output }]),
        ),
        graders: { mqm: { type: 'score' } },
      },
      'cases.jsonl': cases,
      'outputs.jsonl': publicLines('wmt-mqm/outputs.jsonl').filter(({ id }) => ids.has(id)),
    }).docket('rank', '--json');
    const figures = ({ by, score, systems, pairs }) => ({
      ...{ by, score, pairs },
      systems: systems.map(({ name, value, interval, rank }) => [name, value, interval, rank]),
    });
    expect(figures(json)).toEqual(figures(rankingOf(names, cases, clustering)));
    expect(status).toBe(0);
    expect(json.systems[0]).toMatchObject({ cost_per_case_usd: null, latency_p95_s: null, on_frontier: null });
    expect(json.pairs[0].interval).toEqual([expect.any(Number), expect.any(Number)]);
    expect(json.pairs).not.toEqual(rankingOf(names, cases, {}).pairs);
  });

  test.each([
    ['plain', {}],
    ['clustered', { cluster_by: 'document' }],
  ])('rank gives the published means, and the %s intervals, Holm values and ranks', (method, clustering) => {
    const expected = published();
    const ranking = rankingOf(Object.keys(expected.systems), publicLines('wmt-mqm/cases.jsonl'), clustering);
    const near = (value) => expect.closeTo(value, 9);
    expect(ranking).toMatchObject({ by: 'mqm', score: { better: 'higher' } });
    expect(ranking.systems.map(({ name, value, interval, rank }) => [name, value, interval, rank])).toEqual(
      Object.entries(expected.systems).map(([name, { mean, [method]: own }]) => [
        name,
        near(mean),
        [near(own.low), near(own.high)],
        expected.rank_intervals[method][name],
      ]),
    );
    expect(ranking.pairs).toHaveLength(45);
    for (const { baseline, candidate, difference, [method]: own } of expected.pairs) {
      const pair = ranking.pairs.find(({ a, b }) => [a, b].includes(baseline) && [a, b].includes(candidate));
      const sign = pair.a === candidate ? 1 : -1;
      expect(sign * pair.difference).toEqual(near(difference));
      expect(pair.interval.map((end) => sign * end).sort((a, b) => a - b)).toEqual([near(own.low), near(own.high)]);
      expect(Math.abs(pair.p_adjusted - own.p_holm)).toBeLessThanOrEqual(own.p_holm * 1e-6);
    }
  });
});

test('a score on which lower is better orders that way, and a lead that missing scores could undo is not clear', async () => {
  const outputs = Array.from({ length: 20 }, (_, n) => ({
    id: `c${n}`,
    loud: 0.5 + n / 100,
    calm: 0.3 + (n % 3) / 100,
    gaps: n < 8 ? 0.01 * n : 'n/a',
  }));
  const folder = project({
    'docket.yaml': {
      cases: 'cases.jsonl',
      systems: Object.fromEntries(
        ['loud', 'calm', 'gaps'].map((output) => [output, { type: 'recorded', file: 'outputs.jsonl', output }]),
      ),
      graders: { toxicity: { type: 'score', better: 'lower', scale: [0, 1] } },
    },
    'cases.jsonl': outputs.map(({ id }) => ({ id, input: id })),
    'outputs.jsonl': outputs,
  });
  const { json } = await folder.docket('rank', '--id', 'r', '--json');
  expect(json.systems.map(({ name }) => name)).toEqual(['gaps', 'calm', 'loud']);
  expect(json.systems[0].bounds).toEqual({ worst: expect.closeTo(0.614), best: expect.closeTo(0.014) });
  expect(json.pairs.map(({ finding }) => finding)).toEqual(['no_clear_difference', 'no_clear_difference', 'better']);

  const { stdout } = await folder.docket('try', '--system', 'loud', '--against', 'calm');
  expect(stdout).toMatch(/^c1 {2}toxicity 0\.31 → 0\.51/m);
  expect(stdout).toMatch(/Score +toxicity 0\.3095 → 0\.595, change \+0\.286 .*worse/);
  expect(stdout).toMatch(/Lost most +c18 0\.3 → 0\.68/);
  expect((await folder.docket('runs')).stdout).toContain('toxicity 0.3095 → 0.595');
});

describeWithData('gsm8k/solutions.jsonl', "GSM8K's published verdicts", () => {
  test('the four systems get their published totals and order', () => {
    const lines = publicLines('gsm8k/solutions.jsonl');
    const models = ['6b_finetuning', '6b_verification', '175b_finetuning', '175b_verification'];
    const casesOf = (name) =>
      lines.map(({ id, steps, [name]: own }) => ({ id, steps, now: own.is_correct ? 'p' : 'f' }));
    const ranking = ranked(models, casesOf, { slice_by: ['steps'] });
    expect(ranking.systems.map(({ name, value, rank }) => [name, value, rank])).toEqual([
      ['175b_verification', 742 / 1319, [1, 1]],
      ['6b_verification', 515 / 1319, [2, 2]],
      ['175b_finetuning', 458 / 1319, [3, 3]],
      ['6b_finetuning', 286 / 1319, [4, 4]],
    ]);
    expect(ranking.systems[0]).toMatchObject({ cost_per_case_usd: null, latency_p95_s: null, on_frontier: null });
    const pair = ranking.pairs.find(({ a, b }) => a === '175b_verification' && b === '175b_finetuning');
    expect(pair).toMatchObject({ only_a_passes: 360, only_b_passes: 76, finding: 'better' });
    expect(pair.interval.map((end) => end.toFixed(4))).toEqual(['0.1866', '0.2442']);
    expect(ranking.slices[0]).toMatchObject({ by: 'steps', value: '2', cases: 326 });
  });
});
