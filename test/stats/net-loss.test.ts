import fc from 'fast-check';
import { cappedLossP, cappedLossZ, netLossP } from '../../src/stats/net-loss';
import { meanOf, pAbove, studentPOfZ } from '../../src/stats/student';
import { seeded } from '../support/seeded';

const unitsOf = (losses) => losses.map((sum) => ({ sum, cases: 1 }));
const plainZ = (losses) => losses.reduce((a, b) => a + b) / Math.hypot(...losses);

test('the capped z of a worked example', () => {
  // The cap is 4 / 2, so the losses count as −1, 1, 1, 1, 2, 2.
  expect(cappedLossZ(unitsOf([1, 9, -1, 1, 30, 1]), 0)).toBeCloseTo(6 / Math.sqrt(12), 12);
  expect(cappedLossZ(unitsOf([2, 10, 0, 2, 31, 2]), 1)).toBeCloseTo(6 / Math.sqrt(12), 12);
  expect(cappedLossZ(unitsOf([1e-6, 1, 1e200, 0]), 0)).toBeCloseTo(Math.sqrt(3), 12);
  expect([cappedLossP([], 0), cappedLossP(unitsOf([0.1 + 0.2]), 0.3)]).toEqual([1, 1]);
});

test('rounding is no loss, however small or large the margin', () => {
  expect([cappedLossP(unitsOf([0.1 + 0.2 - 0.3]), 0), cappedLossP(unitsOf([1e6 + 1e-9]), 1e6)]).toEqual([1, 1]);
});

test('the capped z is the highest that any cap gives, and no further loss lowers it', () => {
  const losses = fc.array(fc.oneof(fc.integer({ min: -4, max: 8 }), fc.nat(40)), { minLength: 1, maxLength: 12 });
  const property = fc.property(losses, fc.nat(99), fc.nat(99), (all, place, more) => {
    fc.pre(plainZ(all) > 0);
    const z = cappedLossZ(unitsOf(all), 0);
    const byTrial = Array.from({ length: 800 }, (_, step) => plainZ(all.map((d) => Math.min(d, (step + 1) / 20))));
    expect(z).toBeCloseTo(Math.max(...byTrial), 3);
    const at = place % all.length;
    expect(cappedLossZ(unitsOf(all.with(at, all[at] + more)), 0)).toBeGreaterThan(z - 1e-12);
  });
  fc.assert(property, seeded(100));
});

test('whole flips are never capped, whatever the margin', () => {
  const flips = fc.array(fc.constantFrom(1, 1, 0, -1), { minLength: 1, maxLength: 40 });
  const property = fc.property(flips, fc.constantFrom(0, 0.02, 0.3), (all, margin) => {
    expect(cappedLossP(unitsOf(all), margin)).toBeCloseTo(netLossP(unitsOf(all), margin), 12);
  });
  fc.assert(property, seeded(100));
});

test("Student's p follows from z", () => {
  const losses = [3, 1, -1, 2, 0.5];
  expect(studentPOfZ(plainZ(losses), 5)).toBeCloseTo(pAbove(meanOf(unitsOf(losses))), 12);
  expect([studentPOfZ(Math.sqrt(3), 3), studentPOfZ(1, 1), studentPOfZ(-1, 1)]).toEqual([0, 0, 1]);
});
