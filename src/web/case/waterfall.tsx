import { scaleLinear } from 'd3-scale';
import { groupBy } from '../../common/collections';
import type { StoredSpan } from '../../model/span';
import type { SampleView } from '../../server/api-types';
import { Code } from '../content/value';
import { Fold } from '../ui/layout';
import { count, duration } from '../words';

const MOST_SPANS = 500;
const DEEPEST_INDENT = 8;

/** Each span after its parent, and siblings by their start. */
function inOrder(spans: StoredSpan[]): { span: StoredSpan; depth: number }[] {
  const ids = new Set(spans.map(({ id }) => id));
  const below = groupBy(
    spans.toSorted((a, b) => a.start_ms - b.start_ms),
    ({ parent }) => (parent && ids.has(parent) ? parent : undefined),
  );
  const walk = (parent: string | undefined, depth: number): ReturnType<typeof inOrder> =>
    (below.get(parent) ?? []).flatMap((span) => [{ span, depth }, ...walk(span.id, depth + 1)]);
  return walk(undefined, 0);
}

export function Waterfall({ sample: { spans: all, trace_id } }: { sample: SampleView }) {
  const spans = all.slice(0, MOST_SPANS);
  if (spans.length === 0) return <p className="muted">No spans are stored with this sample.</p>;
  const start = Math.min(...spans.map((span) => span.start_ms));
  const length = Math.max(...spans.map((span) => span.start_ms + span.duration_ms)) - start;
  const x = scaleLinear([0, length || 1], [0, 99]);
  return (
    <div className="waterfall">
      <p className="hint">
        Trace <code>{trace_id}</code>, {duration(length)} in all.
        {all.length > spans.length && ` The first ${MOST_SPANS} of ${count(all.length)} spans are shown.`}
      </p>
      {inOrder(spans).map(({ span, depth }) => (
        <Fold
          key={span.id}
          summary={
            <>
              <span style={{ paddingLeft: `${Math.min(depth, DEEPEST_INDENT)}em` }}>
                {span.name} {span.error && <strong>failed</strong>}
              </span>
              <span className="bar">
                <span
                  className={`fill ${span.error ? 'failed' : 'candidate'}`}
                  style={{ marginLeft: `${x(span.start_ms - start)}%`, width: `${x(span.duration_ms)}%` }}
                />
              </span>
              <small className="figure">{duration(span.duration_ms)}</small>
            </>
          }
        >
          <Code value={{ error: span.error, ...span.attributes, events: span.events }} />
        </Fold>
      ))}
    </div>
  );
}
