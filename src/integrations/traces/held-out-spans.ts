import type { Attributes } from '@opentelemetry/api';
import type { StoredSpan } from '../../model/span';
import { EVALUATION_EVENT } from '../../telemetry/genai';

/** Names under which neither Docket nor the conventions put an input or an output. */
const WITHOUT_CONTENT =
  /^(docket\.|server\.|(error|exception)\.type$|gen_ai\.(usage\.|(operation|provider|agent|evaluation)\.name$|(request|response)\.model$|response\.(id|finish_reasons)$|evaluation\.score\.))/;

/** Users' code may name a span after its input. These names follow from Docket's attributes, or the conventions'. */
function hasOwnName({ name, attributes: of }: StoredSpan): boolean {
  const called = `${of['gen_ai.operation.name']} ${of['gen_ai.request.model'] ?? of['gen_ai.agent.name']}`;
  return 'docket.run' in of || [called, `grade ${of['gen_ai.evaluation.name']}`, 'prepare fixture'].includes(name);
}

const kept = (attributes: Attributes): Attributes =>
  Object.fromEntries(Object.entries(attributes).filter(([name]) => WITHOUT_CONTENT.test(name)));

const errorKind = ({ attributes }: StoredSpan) => String(attributes['error.type'] ?? 'error');

/** A sample's error can quote its input, or what a program printed of another case. Its root span tells only the kind. */
export function withoutErrorText(span: StoredSpan): StoredSpan {
  return span.parent === undefined && span.error !== undefined ? { ...span, error: errorKind(span) } : span;
}

/** A span of a held-out case keeps its place and time, and no text that users' code could have filled from the case. */
export function redactSpan(span: StoredSpan): StoredSpan {
  return {
    ...span,
    name: hasOwnName(span) ? span.name : 'held out',
    attributes: kept(span.attributes),
    error: span.error === undefined ? undefined : errorKind(span),
    events: span.events
      ?.filter(({ name }) => name === 'exception' || name === EVALUATION_EVENT)
      .map((event) => ({ ...event, attributes: kept(event.attributes) })),
  };
}
