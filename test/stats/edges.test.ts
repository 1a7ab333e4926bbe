import { comparePercentiles } from '../../src/stats/bootstrap-percentile';
import { compareRatios } from '../../src/stats/bootstrap-ratio';
import { correctedPassRate } from '../../src/stats/corrected-rate';
import { criticalValue } from '../../src/stats/normal';
import { fromReplicates } from '../../src/stats/replicates';
import { wilsonOverUnits } from '../../src/stats/wilson';

const SEED = { seed: 1 };
const units = (count, make) => Array.from({ length: count }, (_, index) => make(index));

test("a cluster's spread is measured from its own expected sum", () => {
  // Sums of 4 and 2 in clusters of 4 lie 1 from the expected 3.
  const clusters = units(40, (index) => ({ cases: 4, sum: index % 2 ? 4 : 2, samples: 4 }));
  const variance = ((40 / 39) * 40) / 160 ** 2;
  expect(wilsonOverUnits(clusters).n_effective).toBeCloseTo((0.75 * 0.25) / variance, 9);
  expect(wilsonOverUnits([])).toMatchObject({ value: null, interval: null, n_effective: 0 });
});

describe('a bootstrap', () => {
  const counting = (from, step = 1) => {
    let next = from - step;
    return () => (next += step);
  };

  test.each([1, -1])('has a p value from the replicates on the far side of 0, in direction %i', (step) => {
    expect(fromReplicates(step, counting(-49 * step, step), SEED).p_value).toBe((2 * 51) / 2001);
  });

  test('draws enough to leave ten replicates in each tail', () => {
    expect(fromReplicates(1, counting(1), { ...SEED, confidence: 0.999 }).interval).toEqual([10, 19_990]);
  });

  test('needs 30 units for a ratio', () => {
    const pair = (index) => ({
      baseline: { numerator: 1, denominator: 1 },
      candidate: { numerator: index, denominator: 1 },
    });
    expect([29, 30].map((count) => compareRatios(units(count, pair), SEED).interval !== null)).toEqual([false, true]);
  });

  test.each(['baseline', 'candidate'])('needs 100 units with values in the %s for a percentile', (role) => {
    const having = (count) =>
      units(100, (index) => ({ baseline: [index], candidate: [2 * index], ...(index >= count && { [role]: [] }) }));
    expect([0, 99, 100].map((count) => comparePercentiles(having(count), 95, SEED).reason)).toEqual([
      'no values',
      'too little data for an interval',
      undefined,
    ]);
  });

  test.each(['baseline', 'candidate'])('gives no change where the %s has nothing to divide by', (role) => {
    const one = { numerator: 1, denominator: 1 };
    const pair = { baseline: one, candidate: one, [role]: { numerator: 0, denominator: 0 } };
    expect(compareRatios([pair], SEED)).toMatchObject({ value: null, reason: 'the denominator is zero' });
  });
});

test.each([0, 1, 95])('a confidence of %d is refused', (confidence) => {
  expect(() => criticalValue(confidence)).toThrow(RangeError);
});

test.each([
  [{ caught: 0, missed: 0, false_alarms: 1, agreed_passes: 9 }, 50, 'calibration needs both passes and failures'],
  [{ caught: 9, missed: 1, false_alarms: 0, agreed_passes: 0 }, 50, 'calibration needs both passes and failures'],
  [{ caught: 900, missed: 100, false_alarms: 400, agreed_passes: 600 }, 0, 'calibration does not fit this run'],
])('with %j and %i failures there is no corrected rate', (confusion, failed, reason) => {
  expect(correctedPassRate({ failed, n: 100 }, confusion)).toEqual({ value: null, interval: null, reason });
});
