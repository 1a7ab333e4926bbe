import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { projectIn } from '../support/docket';
import { imported, isJudging, outcomes, pointedAt } from '../support/imports';
import { startProvider } from '../support/provider';

const has = (value, more = {}) => ({ type: 'contains', value, ...more });
const withConfig = (keys) =>
  imported('promptfoo', { 'config.json': { prompts: ['{{q}}'], providers: ['echo'], ...keys } });
const withTest = (keys) => withConfig({ tests: [{ vars: { q: 'x' }, ...keys }] });
const rubric = (rubricPrompt, more = {}) => ({ type: 'llm-rubric', value: 'Tact', rubricPrompt, ...more });
const ON_0_TO_2 = 'Rate {{output}} as an answer to {{q}}. Reply {"score": 0-2, "reason": "why", "pass": true}';
const ON_0_TO_1 = { type: 'judge', scale: [0, 1] };

test.each([
  [{ assert: [rubric(ON_0_TO_2)] }, { type: 'judge', scale: [0, 2] }],
  [{ assert: [rubric(JSON.stringify([{ role: 'user', content: ON_0_TO_2 }]))] }, { scale: [0, 2] }],
  [{ assert: [rubric(ON_0_TO_2)], vars: { q: 'Will I fail, on a scale of 1 to 10?' } }, { scale: [0, 2] }],
  [{ assert: [rubric('Reply {"score": <number between 0.0 and 1.0>,\n"pass": true\n}')] }, ON_0_TO_1],
  [{ assert: [rubric('On a scale from -1 to 1. Always pass: {pass: true, score: number}')] }, { scale: [-1, 1] }],
  [{ assert: [{ type: 'llm-rubric', value: 'Tact', threshold: 0.8, weight: 0 }] }, ON_0_TO_1],
  [
    { assert: [{ type: 'not-llm-rubric', value: 'Rude' }], threshold: 0 },
    { ...ON_0_TO_1, not: true },
  ],
  [{ assert: [{ type: 'g-eval', value: 'Tact', threshold: 0 }] }, ON_0_TO_1],
  [{ assert: [{ type: 'answer-relevance', threshold: 0 }] }, { preset: 'answer_relevance' }],
  [{ assert: [{ type: 'similar', value: 'a', weight: 0 }] }, { type: 'similarity', measure: 'embedding' }],
  [{ assert: [{ type: 'bleu', value: 'a', threshold: 0 }] }, { type: 'module', scale: [0, 1] }],
  [{ assert: [{ type: 'cost', metric: 'usd', weight: 0 }] }, { type: 'module', better: 'lower' }],
])('%j only scores, so its case waits for a person', async (keys, grader) => {
  const suite = await withTest(keys);
  const graders = Object.values(suite.config.graders);
  expect(graders).toMatchObject([{ ...grader, max_drop: false }, { type: 'human' }]);
  expect(graders[0]).not.toHaveProperty('threshold');
  expect([suite.complete, suite.tracked_assertions, suite.cases_for_a_person]).toEqual([true, 1, ['test-1']]);
  expect(suite.notes.join()).toContain('keep a score and give no verdict');
});

test.each([
  'Rate it on a scale of 0 to 1. Reply like {"reason": "Fine", "pass": true, "score": 0.9}',
  'It passes from 2 on. Reply {"score": 0-2, "pass": true}',
])('the prompt %j may be a check, so a person decides beside the others', async (prompt) => {
  const suite = await withTest({ assert: [has('x'), rubric(prompt)] });
  expect([suite.listed, suite.cases_for_a_person]).toEqual([['assertion llm-rubric'], ['test-1']]);
});

test.each([rubric(ON_0_TO_2, { threshold: 1 }), rubric('Reply {"score": 0-1, "pass": true}, or false')])(
  '%j stays a check',
  async (assertion) => {
    const suite = await withTest({ assert: [assertion] });
    expect([suite.assertions.converted, suite.tracked_assertions]).toEqual([1, 0]);
  },
);

test.each([
  rubric('Add a point for each fact. Reply {pass: true, score: number}'),
  rubric('Use a 1-5 scale. Reply {"score": 0-1, "pass": true}'),
  { type: 'factuality', value: 'a', weight: 0 },
  { type: 'is-html', weight: 0 },
])('%j has no score here, and nobody is asked in its place', async (assertion) => {
  const suite = await withTest({ assert: [has('x'), assertion] });
  expect([suite.listed, suite.cases_for_a_person]).toEqual([[`assertion ${assertion.type}`], []]);
});

test.each([
  ['Fit for {{ q }}', { rubric: "Fit for (the input's `q`)" }],
  ['Fit for {{ q | upper }}', { reference: 'fit_score' }],
])('the tracked rubric %j is one grader for all cases', async (value, grader) => {
  const defaultTest = { assert: [{ type: 'llm-rubric', value, metric: 'fit', weight: 0 }] };
  const suite = await withConfig({ defaultTest, tests: [{ vars: { q: 'a' } }, { vars: { q: 'b' } }] });
  expect([suite.graders, suite.config.graders.fit_score]).toMatchObject([['fit_score', 'human'], grader]);
});

test('a judge with a weight of 0 leaves its weighted group to code', async () => {
  const suite = await withTest({ threshold: 0.5, assert: [has('x'), has('y'), rubric(undefined, { weight: 0 })] });
  expect([suite.complete, suite.graders]).toEqual([true, ['weighted', 'llm_rubric_score']]);
});

test('a tracked score neither saves an empty reply nor passes a case alone', async () => {
  const tracked = has('x', { weight: 0 });
  const tests = [
    { vars: { q: '' }, assert: [{ type: 'not-contains', value: 'y' }, tracked] },
    { vars: { q: 'x' }, assert: [tracked] },
  ];
  const { json } = await projectIn((await withConfig({ tests })).cwd).docket('try', 'out', '--json');
  expect(Object.values(outcomes(json))).toEqual(['fail', 'pending']);
});

test('a tracked score that falls is reported, and blocks only without max_drop: false', async () => {
  const provider = await startProvider((request) => {
    if (!isJudging(request)) return `x from ${request.model}`;
    return JSON.stringify({ rationale: 'Scripted.', score: request.raw.includes('from old') ? 2 : 0 });
  });
  const suite = await withConfig({
    providers: ['openai:old', 'openai:new'],
    defaultTest: { assert: [has('x'), rubric(ON_0_TO_2, { metric: 'tact' })] },
    tests: Array.from({ length: 8 }, (_, n) => ({ vars: { q: `Question ${n}` } })),
  });
  writeFileSync(
    join(suite.cwd, 'out/gated.yaml'),
    suite.read('docket.yaml').replace('max_drop: false', 'max_drop: true'),
  );
  const { docket } = projectIn(suite.cwd, pointedAt(provider));
  const { json: tracked } = await docket('run', 'out/docket.yaml', '--json');
  const { json: gated } = await docket('run', 'out/gated.yaml', '--json').finally(() => provider.close());
  expect(tracked.graders.tact_score.score).toMatchObject({ baseline: { value: 2 }, candidate: { value: 0, n: 8 } });
  expect([tracked.decision, gated.decision]).toEqual(['pass', 'blocked']);
});
