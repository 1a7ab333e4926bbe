import { customMetricsSchema } from '../../src/compare/metrics/schema';
import { gateSchema } from '../../src/gate/schema';
import { checkGate } from '../../src/suite/gate-checks';
import { suiteSchema } from '../../src/suite/schema';

const cases = [
  { id: 'a', input: '', metadata: { locale: 'de' }, critical: false, must_include: ['x'] },
  { id: 'b', input: '', metadata: { locale: 'fr' }, critical: false, must_cite: ['x'] },
];

function findings(suite) {
  const config = suiteSchema.parse({ cases: 'cases.jsonl', systems: {}, ...suite });
  return checkGate(config, cases, new Set(['must_include', 'must_cite'])).map(
    ({ path, message }) => `${path.join('.')}: ${message}`,
  );
}

test('each key that is left out keeps its default, and a parsed gate parses to itself', () => {
  const gate = gateSchema.parse({ review: [], calibration: { min_kappa: 0.8 } });
  expect(gate).toMatchObject({
    block_if: [{ metric: 'cases_lost', per: 'slice_by', above: 2 }],
    warn_if: [{ metric: 'cost_per_case_usd', rises: '25%' }],
    max_error_rate: '2%',
    calibration: { min_failure_recall: 0.7, min_kappa: 0.8 },
  });
  expect(gateSchema.parse(gate)).toEqual(gate);
  expect(findings({})).toEqual([]);
});

test.each([
  { block_if: [{ metric: 'pass_rate' }] },
  { block_if: [{ metric: 'pass_rate', above: 0.1, below: 0.9 }] },
  { block_if: [{ metric: 'pass_rate', drops: -0.1 }] },
  { block_if: [{ metric: 'pass_rate', drops: 'a quarter' }] },
  { block_if: [{ metric: 'pass_rate', drops: 0.1, confidence: 95 }] },
  { max_error_rate: 2 },
  { review_within: '7' },
  { review_within: '-1d' },
  { review_within: 'soon' },
])('the schema refuses %j', (gate) => {
  expect(gateSchema.safeParse(gate).success).toBe(false);
});

test.each([
  { pass_rate: { mean: 'output.x' } },
  { constructor: { mean: 'output.x' } },
  { x: { mean: 'outptu.x' } },
  { x: { mean: 'output', per: 'output' } },
])('the schema refuses the metric %j', (metrics) => expect(customMetricsSchema.safeParse(metrics).success).toBe(false));

test.each([
  [{ metric: 'pas_rate', below: 1 }, /0\.metric: .*nearest is "pass_rate"/],
  [{ metric: 'constructor', below: 1 }, /no metric/],
  [{ metric: 'pass_rate', below: 1, grader: 'must_includ' }, /grader: .*nearest is "must_include"/],
  [{ metric: 'pass_rate', below: 1, grader: 'must_cite', where: { locale: 'de' } }, /grader: applies to no case/],
  [{ metric: 'pass_rate', below: 1, where: { locale: 'en' } }, /where: matches no case/],
  [{ metric: 'pass_rate', below: 1, per: 'local' }, /per: .*nearest is "locale"/],
  [{ metric: 'pass_rate', below: 90 }, /below: .*between 0 and 1/],
  [{ metric: 'pass_rate', below: 1, prove: true }, /prove: needs a confidence/],
  [{ metric: 'cases_lost', rises: 1 }, /already compares/],
  [{ metric: 'cases_lost', above: '5%' }, /not a share/],
  [{ metric: 'privacy_leaks', above: 0, confidence: 0.9 }, /no statistic excuses/],
  [{ metric: 'latency_p95_s', above: 1, grader: 'must_cite' }, /goes only with/],
])('%j is bad input', (rule, message) => {
  expect(findings({ gate: { warn_if: [rule] } })).toEqual([expect.stringMatching(message)]);
});

test('reviewers and metrics that cannot be met are bad input', () => {
  const reviewers = [{ names: ['Ana'], blind: true }, { where: { locale: 'en' } }, { names: ['Ana', 'ana'] }];
  expect(
    findings({ gate: { reviewers }, metrics: { pages: { mean: 'metadata.pages' } } }).map((one) => one.split(':')[0]),
  ).toEqual(['metrics.pages', 'gate.reviewers.0.names', 'gate.reviewers.1.where', 'gate.reviewers.2.names']);
});

test('limits at the edge of what a metric allows are accepted, and those past it are not', () => {
  const accepted = (rule) =>
    findings({ metrics: { own: { mean: 'output' } }, gate: { block_if: [rule] } }).length === 0;
  const sound = [
    { metric: 'error_rate', above: 0 },
    { metric: 'error_rate', rises: '200%' },
    { metric: 'pass_rate', below: '90%', confidence: 0.9, prove: true, per: 'locale' },
    { metric: 'own', above: '5%' },
    { metric: 'critical_failures', above: 0 },
  ];
  const unsound = [
    { metric: 'pass_rate', below: -0.1 },
    { metric: 'pass_rate', drops: 5 },
    { metric: 'pass_rate', below: '101%' },
  ];
  expect([sound.filter(accepted), unsound.filter(accepted)]).toEqual([sound, []]);
});
