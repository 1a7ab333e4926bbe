import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { echoCases, project, providerSuite } from '../support/docket';
import { writeFiles } from '../support/folders';
import { fairJudge, modelAt } from '../support/measuring';
import { startProvider } from '../support/provider';

describe('a dry run', () => {
  test('needs no key, leaves no state, and does not turn an unknown price into 0', async () => {
    const { docket, dir } = project({
      'docket.yaml': {
        cases: 'cases.jsonl',
        budget_usd: 5,
        systems: {
          old: { type: 'anthropic', model: 'm', api_key_env: 'UNSET_KEY', price: { input: 0, output: 1000 } },
          new: { type: 'module', file: 'app.ts' },
        },
        baseline: 'old',
        graders: { same: { type: 'equals' } },
      },
      'app.ts': 'throw new Error("loaded");',
      'cases.jsonl': echoCases(10),
    });
    const { status, json } = await docket('run', '--dry-run', '--json');
    expect([status, json.within_budget, existsSync(join(dir, '.docket'))]).toEqual([0, null, false]);
    expect(json.cost_usd).toEqual({ product: null, evaluation: 0, total: null, known: expect.closeTo(3, 9) });
    expect((await docket('run', '--dry-run', '--budget', '2')).stdout).toMatch(/total +20 +unknown.*above the budget/s);
  });

  test('counts the calls that the run then makes, and a released baseline as reused', async () => {
    const provider = await startProvider((request) => (request.model === 'judge' ? fairJudge(request) : request.text));
    const suite = providerSuite(provider, {
      repeats: 2,
      judge: modelAt(provider, 'judge'),
      judge_share: '50%',
      graders: { same: { type: 'equals' }, kind: { type: 'judge', rubric: 'It is kind.' } },
    });
    const cases = echoCases(10, (index) =>
      index === 0 ? { must_include: 'one; two', grader: 'judge', repeats: 3 } : {},
    );
    const { docket, dir } = project({ 'docket.yaml': suite, 'cases.jsonl': cases });
    const { calls } = (await docket('run', '--dry-run', '--json')).json;
    expect(provider.calls).toBe(0);
    await docket('run');
    const judged = provider.requests.filter(({ model }) => model === 'judge').length;
    expect(calls).toEqual({ product: provider.calls - judged, evaluation: judged });
    await provider.close();

    expect((await docket('release', 'latest')).status).toBe(0);
    writeFiles(dir, { 'docket.yaml': { ...suite, baseline: 'released' } });
    const next = (await docket('run', '--dry-run', '--json')).json;
    expect(next.systems.baseline).toMatchObject({ samples: 21, reused: 21, calls: 0, cost_usd: 0 });
    expect((await docket('runs', '--json')).stdout.match(/"run":/g)).toHaveLength(1);
  });
});

describe('noise', () => {
  const suite = (more = {}) => ({
    name: 'flaky',
    cases: 'cases.jsonl',
    systems: { app: { type: 'module', file: 'app.mjs' } },
    graders: { same: { type: 'equals' } },
    ...more,
  });
  const slices = [40, 15, 10, 10, 10, 10, 5].flatMap((size, slice) => Array(size).fill(`s${slice}`));
  const flaky = (cases) =>
    project({
      'docket.yaml': suite({ gate: { confirm_flips: false } }),
      'app.mjs': 'export default (input, { repeat }) => (repeat === 3 ? "wrong" : input);',
      'cases.jsonl': echoCases(cases, (index) => ({ slice: slices[index] })),
    });
  const { docket, dir } = flaky(100);

  /** The chance that no slice loses more than `limit`, when each case loses, and gains, with the chance `q`. */
  function chanceToHold(q, limit) {
    return [40, 15, 10, 10, 10, 10, 5].reduce((all, size) => {
      let net = [1];
      for (let step = 0; step < size; step++) {
        const before = net;
        net = [0, 0, ...before].map(
          (_, at) => q * ((before[at] ?? 0) + (before[at - 2] ?? 0)) + (1 - 2 * q) * (before[at - 1] ?? 0),
        );
      }
      return all * net.slice(0, size + limit + 1).reduce((sum, chance) => sum + chance);
    }, 1);
  }

  test('without confirming it gives the exact share of false blocks, a quieter limit, and what the set can detect', async () => {
    const { status, json } = await docket('noise', '--repeats', '10', '--json');
    expect([status, json.method, json.too_often, json.unstable]).toEqual([0, 'exact', true, 100]);
    expect(json.blocked).toBeCloseTo(1 - chanceToHold(0.1, 2), 9);
    const { above, blocked } = json.rules[0].quiet_limit;
    expect(blocked).toBeCloseTo(1 - chanceToHold(0.1, above), 9);
    expect([blocked <= 0.05, 1 - chanceToHold(0.1, above - 1) > 0.05]).toEqual([true, true]);
    // One-sided at 1%: (2.33 + 0.84) × √((0.18 + 0.2) / 100), and a little for the test's own spread.
    expect(json.detectable).toMatchObject({ drop: expect.closeTo(0.2, 1), wanted: 0.05 });
  });

  test('the default gate is quiet on the same samples, and says what it would catch', async () => {
    writeFiles(dir, { 'docket.yaml': suite() });
    const { stdout } = await docket('noise', 'docket.yaml', '--from', 'latest');
    expect(stdout).toMatch(/^QUIET.*max_drop.*with cases to read, 0\.\d a run.*would catch a drop of 9\.\d points/s);
  });

  test('its run is no run of the suite, nor of the whole set, and asks nobody to read', async () => {
    const { json } = await docket('report', 'latest', '--json');
    expect(json).toMatchObject({ suite: 'flaky (noise)', dataset: { tier: 'noise' }, waiting: [] });
  });

  test("today's gate can be tried on the stored samples, rule by rule", async () => {
    // Each of 10,000 trials deals every case again, so there are few.
    const few = flaky(10);
    await few.docket('noise', '--repeats', '10');
    const block_if = [
      { metric: 'cases_lost', per: 'slice_by', above: 8 },
      { metric: 'pass_rate', below: 0.9 },
    ];
    writeFiles(few.dir, { 'docket.yaml': suite({ gate: { block_if, confirm_flips: false } }) });
    const { json } = await few.docket('noise', 'docket.yaml', '--from', 'latest', '--json');
    // A binomial of 10 at 0.9 is below 9 with the chance 0.2639.
    expect(json.rules.map(({ blocked }) => blocked)).toEqual([expect.closeTo(0, 6), expect.closeTo(0.2639, 1)]);
  });

  test('too few samples give no figure', async () => {
    writeFiles(dir, { 'docket.yaml': suite({ repeats: 6, gate: { confirm_flips: false } }) });
    const { status, stdout } = await docket('noise', 'docket.yaml', '--from', 'latest');
    expect([status, stdout]).toEqual([
      4,
      expect.stringMatching(/^UNKNOWN {2}needs repeats: at least 12.*With one sample a role/s),
    ]);
    expect((await docket('noise', '--repeats', '6')).status).toBe(2);
  });
});
