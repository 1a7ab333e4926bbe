import { inPoints, points } from '../../src/report/figures';

test.each([
  [0.12, '+12.0'],
  [-0.0005, '-0.1'],
  [-1 / 3000, '-0.03'],
  [1e-6, '+0.0001'],
  [0, '+0.0'],
  [0.1 + 0.2 - 0.3, '+0.0'],
])('a difference of %p is %s points', (difference, text) => {
  expect([points(difference), inPoints(difference)]).toEqual([text, `${text.slice(1)} points`]);
});
