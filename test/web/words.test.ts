import { ruleMessage } from '../../src/gate/wording/reasons';
import { plainReason } from '../../src/web/words';

test.each([
  [
    { statement: 'cost_per_case_usd above 0.01', why: 'cost_per_case_usd is unknown' },
    'The rule “Cost per case above 0.01” is undecided: cost per case is unknown.',
  ],
  [
    { statement: 'latency_p95_s rises by more than 25%', why: "the baseline's latency_p95_s is unknown" },
    "The rule “95th-percentile latency rises by more than 25%” is undecided: the baseline's 95th-percentile latency is unknown.",
  ],
  [
    { statement: 'regressions of must_cite above 0 in slice "pass_rate"', status: 'fired', value: 2 },
    'The rule “Regressions of must cite above 0 in slice "pass_rate"” fired: it is 2.',
  ],
  [
    { statement: 'Own_Metric above 1', why: 'Own_Metric is unknown' },
    'The rule “Own_Metric above 1” is undecided: Own_Metric is unknown.',
  ],
])("a rule's notice has Docket's names in plain words, and a suite's as written: %#", (rule, words) => {
  const message = ruleMessage({ status: 'undecided', value: null, baseline: null, ...rule });
  expect(plainReason(message)).toBe(words);
});
