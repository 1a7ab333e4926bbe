import { echoCases, project } from '../support/docket';

// Answers come back out of order. Some fail, some throw, and some differ between repeats.
const system = (every) => `export default async (input, { repeat }) => {
  const n = Number(input.slice(1));
  if (process.env.SHUFFLE) await new Promise((resolve) => setTimeout(resolve, (n * 7) % 5));
  if (n % 97 === ${every}) throw new Error('broken');
  return { output: (n + repeat) % ${every} === 0 ? 'wrong' : input, cost_usd: (n % 10) / 3000 };
};`;

/** At concurrency 1 the 1,040 samples take two batches, and at 64 one. */
async function reportAt(concurrency) {
  const { docket } = project(
    {
      'docket.yaml': {
        name: 'echo',
        cases: 'cases.jsonl',
        concurrency,
        repeats: 2,
        retries: 0,
        cluster_by: 'document',
        systems: { old: { type: 'module', file: 'old.mjs' }, new: { type: 'module', file: 'new.mjs' } },
        baseline: 'old',
        candidate: 'new',
        graders: { same: { type: 'equals' } },
        gate: { block_if: [{ metric: 'pass_rate', drops: 0.01, confidence: 0.95 }] },
      },
      'cases.jsonl': echoCases(260, (index) => ({ slice: `s${index % 3}`, document: index % 70 })),
      'old.mjs': system(11),
      'new.mjs': system(5),
    },
    concurrency > 1 ? { SHUFFLE: 'yes' } : {},
  );
  const { json } = await docket('run', '--id', 'r', '--json');
  const figures = [
    'decision',
    'reasons',
    'rules',
    'waiting',
    'paired',
    'graders',
    'slices',
    'metrics',
    'samples',
    'errors',
    'cost_usd',
    'pass_k',
    'cases',
  ];
  const withoutTimes = (key, value) => (key === 'latency_p95_s' ? undefined : value);
  return JSON.parse(JSON.stringify(Object.fromEntries(figures.map((key) => [key, json[key]])), withoutTimes));
}

test('concurrency and batching change no result', async () => {
  const one = await reportAt(1);
  expect(one).toMatchObject({
    decision: 'blocked',
    paired: { method: 'cluster_bootstrap' },
    errors: { candidate: { system: 6 } },
  });
  expect(await reportAt(64)).toEqual(one);
});
