import { scaleLinear } from 'd3-scale';
import type { Paired } from '../../compare/types';
import { points } from '../words';

/** A difference and its interval, on an axis from `-reach` to `reach` with zero in the middle. */
export function IntervalPlot({ paired: { difference, interval, finding }, reach }: { paired: Paired; reach: number }) {
  const scale = scaleLinear([-reach, reach], [3, 97]).clamp(true);
  const x = (value: number) => `${scale(value)}%`;
  const label = interval ? `From ${points(interval[0])} to ${points(interval[1])} points` : 'No interval';
  return (
    <svg className={`interval ${finding}`} role="img" aria-label={label}>
      <title>{label}</title>
      <line className="zero" x1="50%" x2="50%" y1="0" y2="100%" />
      {interval && <line className="span" x1={x(interval[0])} x2={x(interval[1])} y1="50%" y2="50%" />}
      {difference !== null && <circle cx={x(difference)} cy="50%" r="4.5" />}
    </svg>
  );
}
