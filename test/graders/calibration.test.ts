import { calibrate } from '../../src/graders/judges/calibration';

let made = 0;
const items = (count, label, verdict, rest = {}) =>
  Array.from({ length: count }, () => ({ id: `i${made++}`, label, judge: { verdict }, blind: true, ...rest }));

test('ten of ten caught is enough, and eight of eight is not', () => {
  expect(calibrate([...items(10, 'fail', 'fail'), ...items(10, 'pass', 'pass')]).status).toBe('calibrated');
  const few = [...items(8, 'fail', 'fail'), ...items(8, 'pass', 'pass')];
  expect(calibrate(few)).toMatchObject({ status: 'failed', reasons: [expect.stringContaining('as low as 0.6756')] });
  expect(calibrate(few, { min_failure_recall: 0.6 }).status).toBe('calibrated');
});

test('a judge that passes everything fails, and so do labels without a failure', () => {
  expect(calibrate([...items(5, 'fail', 'pass'), ...items(95, 'pass', 'pass')])).toMatchObject({
    status: 'failed',
    kappa: { value: 0 },
  });
  expect(calibrate(items(50, 'pass', 'pass'))).toMatchObject({ status: 'failed', failure_recall: { value: null } });
});

test("items chosen by the judge's verdict, and its errors, give no status", () => {
  const chosen = [...items(50, 'fail', 'fail', { blind: false }), ...items(50, 'pass', 'pass', { blind: false })];
  const result = calibrate([...chosen, ...items(3, 'fail', 'error')]);
  expect(result).toMatchObject({ status: null, items: 0, chosen: { items: 100 } });
  expect(result.judge_errors).toHaveLength(3);
});

test('slices and disagreements', () => {
  const missed = items(2, 'fail', 'pass', { metadata: { locale: 'de' } });
  const result = calibrate([...missed, ...items(3, 'fail', 'fail')], { slice_by: ['locale'] });
  expect(result.slices.map(({ value, failure_recall }) => [value, failure_recall.value])).toEqual([
    ['de', 0],
    [null, 1],
  ]);
  expect(result.disagreements.map(({ id }) => id)).toEqual(missed.map(({ id }) => id));
});

test('a dispute stays outside the figures until a third person resolves it', () => {
  const by = (labeller, label) => items(1, label, 'fail', { id: 'x', labeller });
  const dispute = [...by('a', 'pass'), ...by('b', 'fail')];
  expect(calibrate(dispute)).toMatchObject({ items: 0, to_rewrite: [{ id: 'x', resolved: null }] });
  expect(calibrate([...dispute, ...by('b', 'fail')]).items).toBe(0);
  expect(calibrate([...dispute, ...by('c', 'fail')])).toMatchObject({
    confusion: { caught: 1 },
    to_rewrite: [{ resolved: 'fail' }],
  });
});

test("a judge's errors fail it only when it would fail with each of them right", () => {
  const passes = items(50, 'pass', 'pass');
  const statusWith = (...failures) => calibrate([...passes, ...failures.flat()]).status;
  expect(statusWith(items(45, 'fail', 'fail'), items(5, 'fail', 'error'))).toBe('calibrated');
  expect(statusWith(items(44, 'fail', 'fail'), items(6, 'fail', 'error'))).toBeNull();
  expect(statusWith(items(3, 'fail', 'fail'), items(47, 'fail', 'error'))).toBeNull();
  expect(statusWith(items(30, 'fail', 'pass'), items(20, 'fail', 'error'))).toBe('failed');
});
