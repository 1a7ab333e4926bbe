import fc from 'fast-check';
import { assess } from '../../src/gate/assess';
import { JUDGE, only, quarantine, record, runOf, waiver } from '../support/gate-runs';
import { seeded } from '../support/seeded';

const graders = { check: {}, claims: { ...JUDGE, type: 'faithfulness' }, must_not_contain: {} };
const configs = { claims: { type: 'faithfulness', threshold: 0.25 } };
const metrics = { flagged: { mean: 'output.flagged' }, per_page: { sum: 'output.size', per: 'metadata.pages' } };

const mostly = (usual, ...others) => fc.constantFrom(...Array(6).fill(usual), ...others);

const answers = fc.record({
  verdicts: fc.record({
    check: mostly('p', 'p', 'f', 'g'),
    claims: fc.record({
      letter: mostly('p', 'p', 'f', 'g'),
      counts: fc.record({ met: fc.integer({ min: 1, max: 4 }), of: fc.constant(4) }),
    }),
    must_not_contain: fc.constant('p'),
  }),
  reply: fc.record({
    output: fc.record({ flagged: fc.boolean(), size: fc.nat(9) }),
    action: fc.constantFrom(['handoff'], ['handoff'], ['answer'], ['decline']),
  }),
  cost_usd: fc.nat(9),
  latency_ms: fc.nat(9),
});

const samples = fc.array(fc.oneof({ arbitrary: answers, weight: 19 }, { arbitrary: fc.constant('e'), weight: 1 }), {
  minLength: 1,
  maxLength: 2,
});

const cases = fc.record({
  was: fc.option(samples, { nil: undefined, freq: 8 }),
  now: samples,
  action: fc.constantFrom(['handoff'], ['handoff'], ['decline'], undefined),
  slice: fc.constantFrom('a', 'b'),
  document: fc.constantFrom('x', 'y', null),
  pages: fc.constantFrom(1, 2),
  critical: mostly(false, false, false, true),
});

const RULES = [
  { metric: 'cases_lost', per: 'slice_by', above: 0 },
  { metric: 'regressions', above: 0, grader: 'claims' },
  { metric: 'pass_rate', below: 0.7 },
  { metric: 'pass_rate', drops: '10%', grader: 'check' },
  { metric: 'faithfulness', below: 0.7 },
  { metric: 'faithfulness', drops: 0.05 },
  { metric: 'handoff_precision', below: 0.7 },
  { metric: 'handoff_precision', drops: '10%' },
  { metric: 'handoff_recall', below: 0.7, per: 'slice' },
  { metric: 'refusal_correctness', drops: 0 },
  { metric: 'cost_per_case_usd', above: 4 },
  { metric: 'cost_per_case_usd', rises: '10%' },
  { metric: 'latency_p95_s', above: 0.007 },
  { metric: 'latency_p95_s', rises: 0 },
  { metric: 'flagged', above: 0.4 },
  { metric: 'flagged', drops: 0.1 },
  { metric: 'per_page', below: 3 },
  { metric: 'per_page', rises: '10%' },
];

const certainty = fc.constantFrom({}, {}, { confidence: 0.6 }, { confidence: 0.6, prove: true }, { min_cases: 2 });
const rules = fc.tuple(fc.constantFrom(...RULES), certainty).map(([rule, more]) => ({ ...rule, ...more }));

const suites = fc.record({
  cluster_by: fc.constantFrom(undefined, 'document'),
  gate: fc.record({
    block_if: fc.array(rules, { maxLength: 1 }),
    warn_if: fc.constant([]),
    review: fc.subarray(['regressions', 'judge_changes', 'critical_judged']),
    reviewers: fc.constantFrom([], [{ count: 2 }]),
    judge_changes_sample: fc.constant(1),
    max_error_rate: fc.constantFrom('30%', 1),
  }),
});

const label = (verdict, name, role) => (run, id) =>
  run.cases.some(({ planned, samples }) => planned.case.id === id && samples.some((one) => one.role === role))
    ? run.label(id, name, verdict, { grader: 'claims', role })
    : [];

const ACTS = {
  waive: (_, id) => waiver(id, { graders: ['check', 'claims'] }),
  quarantine: (_, id) => quarantine(id),
  accept: (run, id) => [run.review(id, 'Ana'), run.review(id, 'Ben')],
  reject: (run, id) => run.review(id, 'Cy', 'reject'),
  blockEarlier: (_, id) => record('block', { run: 'earlier', pins: 'pins', cases: [id] }),
  passLabel: label('pass', 'Ana', 'candidate'),
  failLabel: label('fail', 'Ben', 'candidate'),
  baselineLabel: label('pass', 'Cy', 'baseline'),
};

const acts = fc.array(fc.tuple(fc.constantFrom(...Object.keys(ACTS)), fc.nat(3)), { maxLength: 3 });

const isPass = (sample) => Object.values(sample.verdicts ?? { none: 'e' }).every((one) => (one.letter ?? one) === 'p');

/** Each way in which one passing sample can be worse, all else being equal. */
function* worsened({ now }) {
  for (const [repeat, sample] of now.entries()) {
    if (!isPass(sample)) continue;
    const having = (verdict) => now.with(repeat, { ...sample, verdicts: { ...sample.verdicts, ...verdict } });
    yield ['error', now.with(repeat, 'e')];
    yield ['error', having({ claims: 'g' })];
    yield ['failure', having({ check: 'f' })];
    yield ['failure', having({ claims: { letter: 'f', counts: { met: 0, of: 4 } } })];
  }
}

/** The exceptions that docs/gate-rules.md lists under "Can a worse result pass?". */
function isExcused(before, done, index, kind) {
  const exemption = kind === 'error' ? 'quarantine' : 'waive';
  const asked = before.waiting.filter((item) => item.case === `c${index}`).flatMap(({ why }) => why);
  return (
    done.some(([act, at]) => act === exemption && at === index) ||
    asked.some((why) => ['judge_change', 'pending', 'disputed'].includes(why))
  );
}

test('a worse sample makes no pass, whatever the metric and whatever people have said', () => {
  const stoppedBy = new Set();
  const property = fc.property(fc.array(cases, { minLength: 1, maxLength: 4 }), suites, acts, (all, suite, done) => {
    const options = { ...suite, graders, configs, metrics };
    const run = runOf(all, options);
    const records = done.flatMap(([act, index]) => (all[index] ? ACTS[act](run, `c${index}`) : []));
    const before = run.decide(records);
    if (before.decision === 'pass') return;
    for (const [index, one] of all.entries()) {
      for (const [kind, now] of worsened(one)) {
        if (isExcused(before, done, index, kind)) continue;
        const { decision } = runOf(all.with(index, { ...one, now }), options).decide(records);
        expect([index, now, decision]).not.toEqual([index, now, 'pass']);
        if (before.reasons.length === 1) stoppedBy.add(before.reasons[0].code);
      }
    }
  });
  fc.assert(property, seeded(120));
  expect([...stoppedBy]).toEqual(expect.arrayContaining(['rule_fired', 'rule_undecided', 'needs_reading', 'rejected']));
});

test.each(RULES)('an error in place of any answer makes no rule hold: %j', (rule) => {
  const statuses = new Set();
  const whole = cases.filter(({ was, now }) => was && ![...was, ...now].includes('e'));
  const property = fc.property(fc.array(whole, { minLength: 2, maxLength: 4 }), certainty, (all, more) => {
    const options = { graders, metrics, cluster_by: 'document', gate: only({ ...rule, ...more }) };
    const held = (some) =>
      assess(runOf(some, options).input())
        .rules.slice(2)
        .every(({ status }) => status === 'held' || status === 'skipped');
    const isHeld = held(all);
    statuses.add(isHeld);
    if (isHeld) return;
    for (const [index, one] of all.entries()) {
      for (const role of ['was', 'now'])
        expect(held(all.with(index, { ...one, [role]: one[role].with(0, 'e') }))).toBe(false);
    }
  });
  fc.assert(property, seeded(25));
  expect(statuses.size).toBe(2);
});
