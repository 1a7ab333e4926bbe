import fc from 'fast-check';
import { lowestStudentP } from '../../src/stats/lowest-student-p';
import { cappedLossZ } from '../../src/stats/net-loss';
import { meanOf, pAbove, studentPOfZ } from '../../src/stats/student';
import { seeded } from '../support/seeded';

const loss = fc.oneof(fc.integer({ min: -3, max: 9 }), fc.constantFrom(0, 40));
const unitsOf = (size) =>
  fc.array(
    fc.tuple(loss, size).map(([mean, cases]) => ({ sum: mean * cases, cases })),
    { minLength: 2, maxLength: 9 },
  );
const clusters = unitsOf(fc.constantFrom(1, 2, 10, 60));
const margins = fc.constantFrom(0, 0.5);
const isLoss = (units, margin) => meanOf(units).value > margin + 1e-9;

test('over units of one size, it is the t of the capped losses', () => {
  const property = fc.property(unitsOf(fc.constant(3)), margins, (units, margin) => {
    expect(lowestStudentP(units, margin)).toBeCloseTo(studentPOfZ(cappedLossZ(units, margin), units.length), 6);
  });
  fc.assert(property, seeded(200));
});

test('no smaller losses have a lower p, by it or by the clustered t', () => {
  const shares = fc.array(fc.constantFrom(0, 0, 0.5, 3, 38), { minLength: 9, maxLength: 9 });
  const property = fc.property(clusters, margins, shares, (units, margin, less) => {
    const smaller = units.map(({ sum, cases }, at) => ({ sum: sum - less[at] * cases, cases }));
    const lowest = lowestStudentP(units, margin) - 1e-9;
    expect(lowestStudentP(smaller, margin)).toBeGreaterThan(lowest);
    for (const some of [units, smaller].filter((one) => isLoss(one, margin)))
      expect(pAbove(meanOf(some), margin)).toBeGreaterThan(lowest);
  });
  fc.assert(property, seeded(300));
});

test('it is no lower than the best of a search through smaller losses', () => {
  const units = [
    { sum: 12, cases: 6 },
    { sum: 9, cases: 2 },
    { sum: -1, cases: 1 },
  ];
  const steps = Array.from({ length: 60 }, (_, step) => step / 10);
  const tOf = (less) => {
    const { value, se } = meanOf(units.map(({ sum, cases }, at) => ({ sum: sum - (less[at] ?? 0), cases })));
    return value / se;
  };
  const best = Math.max(...steps.flatMap((one) => steps.map((other) => tOf([one, other]))));
  expect(lowestStudentP(units, 0)).toBeCloseTo(pAbove({ value: best, se: 1, df: 2 }), 3);
});

test('without a loss, or with one unit, it finds nothing', () => {
  const [gain, lone] = [[-2, 1].map((sum) => ({ sum, cases: 2 })), [{ sum: 5, cases: 2 }]];
  expect([gain, lone].map((units) => lowestStudentP(units, 0))).toEqual([1, 1]);
});

test('losses and gains that cancel but for rounding are no loss', () => {
  const units = [0.1, 0.2, -0.3].map((sum, at) => ({ sum, cases: at + 1 }));
  expect(meanOf(units).value).toBeGreaterThan(0);
  expect(lowestStudentP(units, 0)).toBe(1);
});
