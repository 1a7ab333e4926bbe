// Seeded properties of the newer ways to a false pass: extra samples, scores and changes to the suite.
import fc from 'fast-check';
import { nextExtraSamples } from '../../src/gate/extra/next';
import { loosenedSettings } from '../../src/suite/changes/settings';
import { decisionOn, runOf, times } from '../support/gate-runs';
import { seeded } from '../support/seeded';

const letters = (from, length) => fc.string({ unit: fc.constantFrom(...from), minLength: length, maxLength: length });

describe('extra samples', () => {
  /** All that one role would ever answer to a case: the planned sample, 15 confirming ones, and 3 further rounds. */
  const answers = (from) => letters(from, 19);
  const wavering = fc.record({ baseline: answers('ppppf'), candidate: answers('ppppf') });
  const steady = { baseline: 'p'.repeat(19), candidate: 'p'.repeat(19) };
  const others = fc.array(wavering, { maxLength: 6 }).map((some) => [...some, ...times(6, steady)]);
  const askedAgain = fc.constantFrom(['baseline', 'candidate'], ['baseline', 'candidate'], ['candidate']);
  const gate = { max_error_rate: 1 };

  /** The run as it stands after each step of asking again, since a budget or a crash can end it at any. */
  function* steps(world, extra_samples_of) {
    let asked = { pairs: new Map(), rounds: 0 };
    const both = ({ baseline, candidate }, from, to) =>
      `${extra_samples_of.includes('baseline') ? baseline.slice(from, to) : ''}>${candidate.slice(from, to)}`;
    for (let step = 0; step < 100; step++) {
      const cases = world.map((one, position) => ({
        was: one.baseline[0],
        now: one.candidate[0],
        critical: one.critical,
        again: both(one, 1, 1 + (asked.pairs.get(position) ?? 0)),
        rounds: times(asked.rounds, 0).map((_, round) => both(one, 16 + round, 17 + round)),
      }));
      const input = runOf(cases, { gate, plan: { extra_samples_of } }).input();
      yield { cases, decided: decisionOn(input) };
      const next = nextExtraSamples(input);
      if (!next) return;
      asked = { pairs: new Map([...asked.pairs, ...next.pairs]), rounds: Math.max(asked.rounds, next.further_rounds) };
    }
    throw new Error('The run never stops asking.');
  }

  test('a case that never passes again stops the run, whatever wavers or errs, and wherever the asking ends', () => {
    const broken = fc.record({
      baseline: answers('ppppppppeg').map((rest) => `p${rest}`),
      candidate: answers('ffffffffeg').map((rest) => `f${rest}`),
    });
    const ends = new Set();
    const property = fc.property(broken, others, askedAgain, (one, rest, roles) => {
      for (const { decided } of steps([one, ...rest], roles)) {
        expect(decided.decision).not.toBe('pass');
        ends.add(decided.cases[0].confirmation);
      }
    });
    fc.assert(property, seeded(60));
    expect(ends).toEqual(new Set([null, 'confirmed']));
  });

  test('a run passes only when it owes no sample, and each regression was cleared by passes of its own', () => {
    let cleared = 0;
    const erring = fc.record({ baseline: answers('ppppppfe'), candidate: answers('ppffe') });
    const property = fc.property(erring, others, askedAgain, (one, rest, roles) => {
      for (const { cases, decided } of steps([one, ...rest], roles)) {
        if (decided.decision !== 'pass') continue;
        expect(decided.extra_samples_owed).toBe(false);
        for (const { again } of cases.filter(({ was, now }) => was === 'p' && now === 'f')) {
          const [baseline, candidate] = again.split('>');
          const notAgain = [...candidate].filter((now, pair) => now === 'p' || baseline[pair] === 'f').length;
          expect(notAgain).toBeGreaterThanOrEqual(2);
          cleared++;
        }
      }
    });
    fc.assert(property, seeded(40));
    expect(cleared).toBeGreaterThan(10);
  });

  test('a critical case that fails in any sample blocks', () => {
    let lateFailures = 0;
    const critical = fc.record({ baseline: answers('p'), candidate: answers('pf'), critical: fc.constant(true) });
    const losing = fc.array(fc.record({ baseline: answers('p'), candidate: answers('pppf') }), { minLength: 8 });
    const property = fc.property(critical, losing, (one, rest) => {
      const passesFirst = { ...one, candidate: `p${one.candidate}` };
      for (const { cases, decided } of steps([passesFirst, ...rest], ['baseline', 'candidate'])) {
        if (!cases[0].rounds.join().includes('f')) continue;
        expect(decided.decision).toBe('blocked');
        lateFailures++;
      }
    });
    fc.assert(property, seeded(30));
    expect(lateFailures).toBeGreaterThan(5);
  });
});

describe('scores', () => {
  const tenths = fc.integer({ min: 0, max: 10 });
  const pairs = fc
    .tuple(fc.array(fc.tuple(tenths, fc.integer({ min: -1, max: 1 })), { minLength: 2, maxLength: 8 }), fc.nat(3))
    .map(([drawn, drop]) => drawn.map(([was, noise]) => [was, Math.min(10, Math.max(0, was - drop + noise))]));
  const rules = fc.subarray(
    [{ drops: 1.5 }, { below: 3.5 }, { drops: 0.5, confidence: 0.8, prove: true }].map((rule) => ({
      metric: 'score',
      grader: 'check',
      ...rule,
    })),
    { maxLength: 1 },
  );
  const samples = (score) => (typeof score === 'string' ? score : [{ verdicts: { check: { letter: 's', score } } }]);
  const decide = (scores, grader, gate) =>
    runOf(
      scores.map(([was, now]) => ({ was: samples(was), now: samples(now) })),
      { graders: { check: grader }, gate: { max_error_rate: 1, ...gate } },
    ).decide().decision;

  test('a score that goes missing on either side makes no pass', () => {
    let tried = 0;
    const property = fc.property(pairs, rules, fc.constantFrom({}, { scale: [0, 10] }), (scores, block_if, grader) => {
      if (decide(scores, grader, { block_if }) === 'pass') return;
      for (const [index, pair] of scores.entries()) {
        for (const missing of [pair.with(0, 'e'), pair.with(1, 'e'), pair.with(1, 'g')]) {
          expect([missing, decide(scores.with(index, missing), grader, { block_if })]).not.toEqual([missing, 'pass']);
          tried++;
        }
      }
    });
    fc.assert(property, seeded(60));
    expect(tried).toBeGreaterThan(200);
  });

  test("the decision does not depend on a scale's unit, origin or direction", () => {
    const seen = new Set();
    const property = fc.property(pairs, fc.constantFrom(0, '7%'), (scores, max_drop) => {
      const on = (convert, grader) =>
        decide(
          scores.map((pair) => pair.map(convert)),
          grader,
          { max_drop },
        );
      const decision = on((score) => score, { scale: [0, 10] });
      expect(on((score) => score / 10, { scale: [0, 1] })).toBe(decision);
      expect(on((score) => 1 + score * 0.4, { scale: [1, 5] })).toBe(decision);
      expect(on((score) => 10 - score, { scale: [0, 10], better: 'lower' })).toBe(decision);
      seen.add(decision);
    });
    fc.assert(property, seeded(80));
    expect([...seen]).toEqual(expect.arrayContaining(['pass', 'blocked']));
  });
});

describe('a change to the gate', () => {
  const limited = (metric, test, limits, more = {}) =>
    fc.constantFrom(...limits).map((limit) => ({ metric, [test]: limit, ...more }));
  const rule = fc.oneof(
    limited('cases_lost', 'above', [0, 1, 2], { per: 'slice_by' }),
    limited('regressions', 'above', [0, 1]),
    limited('pass_rate', 'below', [0.5, '70%', 0.9]),
    limited('pass_rate', 'drops', [0.1, '10%', 0.3, '40%']),
    limited('pass_rate', 'below', [0.3, 0.5, 0.9], { confidence: 0.8 }),
    limited('pass_rate', 'below', [0.1, 0.3, 0.9], { confidence: 0.8, prove: true }),
    limited('pass_rate', 'drops', [0.1, 0.3], { per: 'slice', min_cases: 3 }),
  );
  const KEYS = {
    block_if: fc.array(rule, { maxLength: 2 }),
    max_drop: fc.constantFrom(0, '20%', null),
    review: fc.subarray(['regressions', 'unstable']),
    reviewers: fc.constantFrom([], [{ count: 2 }], [{ names: ['Ana'] }], [{ names: ['Ben'], where: { slice: 'a' } }]),
    max_error_rate: fc.constantFrom(0, '20%', 1),
  };
  const edits = fc.oneof(...Object.entries(KEYS).map(([key, values]) => fc.record({ [key]: values })));
  const cases = fc.array(
    fc.record({ was: letters('pppf', 1), now: letters('ppppffe', 1), slice: fc.constantFrom('a', 'b') }),
    { minLength: 2, maxLength: 8 },
  );
  const slicings = fc.constantFrom(['slice'], ['slice'], [], ['other'], ['slice', 'other']);

  test('that turns a run into a pass is always put before a reviewer', () => {
    const caught = new Set();
    const sides = fc.tuple(fc.record(KEYS), edits, slicings, slicings);
    const property = fc.property(cases, sides, fc.boolean(), (all, [gate, edit, slice_by, slicedNow], isRead) => {
      const before = runOf(all, { gate, slice_by });
      const after = runOf(all, { gate: { ...gate, ...edit }, slice_by: slicedNow });
      const records = isRead ? all.map((_, index) => before.review(`c${index}`, 'Ana')) : [];
      if (before.decide(records).decision === 'pass' || after.decide(records).decision !== 'pass') return;
      const changes = loosenedSettings(before.plan.suite, after.plan.suite, null);
      expect(changes).not.toEqual([]);
      for (const { name } of changes) caught.add(name);
    });
    fc.assert(property, seeded(600));
    expect([...caught]).toEqual(expect.arrayContaining(['block_if', 'max_error_rate', 'review', 'slice_by']));
  });
});
