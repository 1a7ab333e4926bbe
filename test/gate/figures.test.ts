import { readFileSync } from 'node:fs';
import { codes, evaluate, JUDGE, only, ownRules, runOf, times } from '../support/gate-runs';
import { describeWithData, publicData } from '../support/public-data';

const candidate = (evaluation, metric) => {
  const { value, n } = evaluation.metrics[metric].candidate;
  return [value, n];
};

describe('metrics', () => {
  test('pass_rate is the mean frequency, and an even split fails', () => {
    const evaluation = evaluate(['pppf', 'pf', 'pe']);
    expect(candidate(evaluation, 'pass_rate')).toEqual([0.75, 3]);
    expect(evaluation.cases.map((one) => one.candidate.outcome)).toEqual(['pass', 'fail', 'pass']);
    expect(evaluation.unstable.candidate).toEqual(['c0', 'c1']);
  });

  test('handoffs and refusals come from the stated action, or from the judge', () => {
    const took = (...action) => [{ reply: { action } }];
    const evaluation = evaluate([
      { action: ['handoff'], now: took('offer_handoff') },
      { action: ['decline', 'offer_handoff'], now: took('decline') },
      { action: ['answer'], now: took('handoff') },
      { action: ['handoff'], now: [{ verdicts: { check: { letter: 'p', actions: { handoff: true } } } }] },
      { action: ['decline'], now: took('answer') },
    ]);
    expect(
      ['handoff_precision', 'handoff_recall', 'refusal_correctness'].map((name) => candidate(evaluation, name)),
    ).toEqual([
      [2 / 3, 3],
      [2 / 3, 3],
      [0.5, 2],
    ]);
  });

  test('facts are counted by sample, and claims one by one', () => {
    const sample = (must_include, met, of) => ({
      verdicts: { must_include, grounded: { letter: 'f', counts: { met, of } } },
    });
    const graders = { must_include: {}, grounded: { type: 'faithfulness' } };
    const evaluation = evaluate([{ now: [sample('p', 1, 2), sample('f', 5, 8), 'e'] }], { graders });
    expect([candidate(evaluation, 'answer_correctness'), candidate(evaluation, 'faithfulness')]).toEqual([
      [0.5, 2],
      [0.6, 10],
    ]);
    expect(evaluation.metrics).not.toHaveProperty('citation_validity');
  });

  test("a suite's own", () => {
    const metrics = {
      flagged: { mean: 'output.requiresReview' },
      per_page: { sum: 'usage.total_tokens', per: 'metadata.pages' },
    };
    const answer = (output, input_tokens) => [{ reply: { output }, usage: { input_tokens, output_tokens: 10 } }];
    const cases = [
      { now: answer('{"requiresReview": true}', 90), pages: '1' },
      { now: answer({ requiresReview: false }, 290), pages: 3 },
      { now: answer('no JSON', 5) },
    ];
    const gate = only(...[0.5, 0.7].map((above) => ({ metric: 'flagged', above })));
    const evaluation = evaluate(cases, { metrics, gate });
    expect([candidate(evaluation, 'flagged'), candidate(evaluation, 'per_page')]).toEqual([
      [0.5, 2],
      [100, 4],
    ]);
    expect(ownRules(evaluation).map(({ status }) => status)).toEqual(['undecided', 'held']);
  });

  test('reused samples add no spend, and judges are counted apart', () => {
    const judge_calls = [{ response: { status: 'answered', cost_usd: 0.25 } }];
    const evaluation = evaluate([
      {
        was: [{ cost_usd: 1, reused_from: 'old' }],
        now: [{ cost_usd: 2, verdicts: { check: { letter: 'p', judge_calls } } }],
      },
    ]);
    expect(evaluation).toMatchObject({
      cost_usd: { product: 2, evaluation: 0.25 },
      samples: { baseline: { reused: 1 } },
      warnings: [{ code: 'rule_fired' }],
    });
  });

  test('clusters widen the intervals', () => {
    const cases = Array.from({ length: 40 }, (_, index) => ({
      was: 'p',
      now: index < 10 ? 'f' : 'p',
      document: Math.floor(index / 10),
    }));
    expect([evaluate(cases), evaluate(cases, { cluster_by: 'document' })].map(({ paired }) => paired.finding)).toEqual([
      'worse',
      'no_clear_difference',
    ]);
  });

  test('slices share one Holm family, which a small one leaves', () => {
    const slice = (name, lost, same) => [
      ...times(lost, { was: 'p', now: 'f', slice: name }),
      ...times(same, { was: 'p', now: 'p', slice: name }),
    ];
    const [a, , small] = evaluate([...slice('a', 6, 4), ...slice('b', 0, 10), ...slice('c', 9, 0)]).slices;
    expect(a.paired).toMatchObject({ p_value: 0.03125, p_adjusted: 0.0625, finding: 'no_clear_difference' });
    expect(small.paired).toMatchObject({ regressed: 9, p_value: null, note: 'too small to test; read every case' });
  });
});

describe('diagnosis', () => {
  test('names the first wrong stage, and a schema that passes while the sum fails', () => {
    const graders = {
      shape: { type: 'json_schema' },
      total: { type: 'sum', stage: 'normalise' },
      kind: { stage: 'classify' },
    };
    const now = [{ verdicts: { shape: 'p', total: 'f', kind: 'f' }, reply: { stages: { classify: 1, normalise: 2 } } }];
    const { failures, observations, correlations } = evaluate([{ now }, 'p'], { graders });
    expect(failures.by_stage).toEqual([{ stage: 'classify', cases: 1 }]);
    expect(observations).toEqual([expect.stringContaining('In 1 sample shape passes while total fails')]);
    expect(correlations.map(({ phi }) => phi)).toEqual([null, 1, null]);
  });

  test('says when scores rise with abstention', () => {
    const flagged = { was: 'f', now: [{ reply: { output: '{"requiresReview": true}' } }] };
    expect(evaluate([flagged, 'p>p'], { graders: { check: JUDGE } }).observations).toEqual([
      expect.stringContaining('abstains more: 50%'),
    ]);
    expect(evaluate(['f>p']).observations).toEqual([]);
  });

  test('warns when the served model changes within a role', () => {
    const evaluation = evaluate([{ now: [{ served_model: 'a' }, { served_model: 'b' }] }]);
    expect([evaluation.served_models.candidate, codes(evaluation.warnings)]).toEqual([['a', 'b'], ['model_changed']]);
  });

  test('facts and tallies hold no output, and only the fields that are used', () => {
    const run = runOf([{ now: [{ reply: { output: 'private words' } }], slice: 'a', note: 'private words' }]);
    expect(JSON.stringify([run.cases[0].samples, run.input().tallies])).not.toContain('private');
  });
});

const lines = (path) =>
  readFileSync(publicData(path), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

describeWithData('gsm8k/solutions.jsonl', 'GSM8K', () => {
  test('175b_finetuning against 175b_verification', () => {
    const letter = ({ is_correct }) => (is_correct ? 'p' : 'f');
    const cases = lines('gsm8k/solutions.jsonl').map((row) => ({
      id: row.id,
      steps: row.steps,
      was: letter(row['175b_finetuning']),
      now: letter(row['175b_verification']),
    }));
    const { decision, paired, samples, slices, waiting, detectable_drop } = evaluate(cases, { slice_by: ['steps'] });
    expect([decision, waiting.length, samples.baseline.passed, samples.candidate.passed]).toEqual([
      'awaiting_review',
      76,
      458,
      742,
    ]);
    expect(paired).toMatchObject({
      both_pass: 382,
      fixed: 360,
      regressed: 76,
      both_fail: 501,
      interval: [expect.closeTo(0.1866, 4), expect.closeTo(0.2442, 4)],
    });
    expect(slices.map((slice) => slice.cases)).toEqual([326, 371, 297, 175, 87, 40, 20, 2, 1]);
    expect(detectable_drop.value).toBeCloseTo(2.801585 * Math.sqrt((436 / 1319 - (284 / 1319) ** 2) / 1319), 6);
  });
});

describeWithData('tau-bench-airline/trials.jsonl', 'tau-bench', () => {
  test('pass^k and pass@k', () => {
    const tasks = times(50, '');
    for (const { task_id, reward } of lines('tau-bench-airline/trials.jsonl')) tasks[task_id] += reward ? 'p' : 'f';
    const { candidate: figures } = evaluate(tasks).pass_k;
    expect(figures.map((one) => one.pass_hat_k.value.toFixed(3))).toEqual(['0.420', '0.273', '0.220', '0.200']);
    expect(figures.map((one) => one.pass_at_k.value.toFixed(3))).toEqual(['0.420', '0.567', '0.660', '0.720']);
  });
});
