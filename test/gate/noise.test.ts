import { noise } from '../../src/gate/noise';
import { runOf, times } from '../support/gate-runs';

describe('noise', () => {
  const of = (cases, options) => {
    const run = runOf(cases, options);
    return noise(run.plan, run.cases);
  };
  const shaky = times(8, 'pppf');

  test('resampling through the rules agrees with the exact sum', () => {
    const exact = of(shaky);
    const drawn = of(shaky, { gate: { block_if: times(2, { metric: 'cases_lost', above: 2 }) } });
    // Each case loses and gains with chance 1/4, so the net loss is Binomial(16, 1/2) less 8.
    expect(exact).toMatchObject({
      method: 'exact',
      blocked: expect.closeTo(6885 / 65536, 12),
      cases_to_read: 2,
      too_often: true,
    });
    expect(drawn).toMatchObject({ method: 'resampled', trials: 10_000 });
    expect(Math.abs(drawn.blocked - exact.blocked)).toBeLessThan(0.01);
    expect(Math.abs(drawn.needs_reading - exact.needs_reading)).toBeLessThan(0.01);
  });

  test('an unsteady critical case blocks as often as it fails', () => {
    expect(of([{ now: 'pppf', critical: true }]).blocked).toBeCloseTo(0.25, 1);
  });

  test('says when there is nothing to go by', () => {
    expect(of(['p'])).toMatchObject({ blocked: null, note: 'needs repeats: at least 2 samples of c0' });
    expect(of(['ppf'], { repeats: 2 }).blocked).toBeNull();
    expect(of(['ppp', 'fff'])).toMatchObject({ blocked: 0, note: 'no noise observed in 3 repeats' });
  });
});
