import { isSettled } from '../../src/gate/curtail';
import { codes, only, record, runOf, times, waiver } from '../support/gate-runs';

const halted = (reason) => record('work_ended', { halt: { reason, message: 'Why.' } });

describe('a run that is cut short', () => {
  test('is inconclusive, and says why', () => {
    const evaluation = runOf(['p>p', 'u>u']).decide([halted('auth'), halted('budget')]);
    expect(evaluation).toMatchObject({
      decision: 'inconclusive',
      cut_short: { reason: 'budget' },
      rerun: { unfinished: 2 },
      waiting: [],
    });
    expect(runOf(['p>p']).decide([halted('budget')]).decision).toBe('pass');
  });

  test('never passes after a cancellation, or with a case missing', () => {
    expect(codes(runOf(['p>p']).decide([record('cancellation', { by: null })]).reasons)).toEqual(['cancelled']);
    expect(runOf(['p'], { plan: { dataset: { cases: 2, total_cases: 2 } } }).decide().decision).toBe('inconclusive');
  });

  test('shows no interval or p-value after an early stop', () => {
    const evaluation = runOf([...times(20, { was: 'p', now: 'f', slice: 'a' }), 'u>u']).decide([halted('fail_fast')]);
    expect(evaluation.decision).toBe('blocked');
    expect(JSON.stringify(evaluation)).not.toMatch(/"(interval|p_value|p_adjusted)":[^n]/);
  });
});

describe('isSettled', () => {
  const settled = (cases, gate, records) => isSettled(runOf(cases, { gate }).input(records));

  test('once the remaining cases cannot win the loss back', () => {
    expect([4, 5].map((lost) => settled([...times(lost, 'p>f'), 'u>u', 'f>u']))).toEqual([false, true]);
  });

  test('at once for a critical failure that no waiver covers', () => {
    const cases = [{ now: 'fu', critical: true }, 'u'];
    expect([settled(cases), settled(cases, {}, [waiver('c0')])]).toEqual([true, false]);
  });

  test('never by cost or by an interval', () => {
    expect(settled([{ now: [{ cost_usd: 100 }] }, 'u'], only({ metric: 'cost_per_case_usd', above: 1 }))).toBe(false);
    expect(settled([...times(50, 'f'), 'u'], only({ metric: 'pass_rate', below: 0.9, confidence: 0.95 }))).toBe(false);
  });
});
