const js = (value) => ({ type: 'javascript', value });
const py = (value) => ({ type: 'python', value });
const HOPS = py(
  'response = context.get("providerResponse") or {}\nreturn response.get("metadata", {}).get("hops", 9) < 3',
);
const flagged = (flagged) => ({ guardrails: { flagged } });
const HAS_IMAGE = js('(context.providerResponse?.images?.length ?? 0) > 0');
const skill = (value, type = 'skill-used') => ({ type, value });
const used = (...skillCalls) => ({ metadata: { skillCalls } });
const near = (provider, type = 'similar') => ({ type, value: 'aab', threshold: 0.9, provider });

/**
 * An assertion, what the provider returns, and the outcome. promptfoo 0.126.0 gives these verdicts, as
 * bench/moving-in/verdicts.mjs shows.
 */
export const RESPONSES = [
  [{ type: 'guardrails' }, flagged(false), 'pass'],
  [{ type: 'guardrails' }, flagged(true), 'fail'],
  [{ type: 'guardrails' }, { guardrails: { flagged: false, flaggedInput: true } }, 'pass'],
  [{ type: 'not-guardrails' }, flagged(false), 'fail'],
  [{ type: 'not-guardrails' }, { guardrails: { flagged: true, reason: 'Rude.' } }, 'pass'],
  [{ type: 'not-guardrails' }, { ...flagged(true), output: '' }, 'pass'],
  ...[true, false].map((is) => [
    { type: 'assert-set', threshold: 0.7, assert: [{ type: 'not-guardrails', weight: 3 }, js('false')] },
    flagged(is),
    is ? 'pass' : 'fail',
  ]),
  [HAS_IMAGE, { images: [{ data: 'x' }] }, 'pass'],
  [HAS_IMAGE, { images: [] }, 'fail'],
  [HAS_IMAGE, {}, 'fail'],
  [js('context.metadata.hops < 3'), { metadata: { hops: 2 } }, 'pass'],
  [js('context.providerResponse.metadata.hops < 3'), { metadata: { hops: 3 } }, 'fail'],
  ...[
    HOPS,
    py('context["metadata"]["hops"] < 3'),
    js('const { providerResponse: said } = context;\nreturn said.metadata.hops < 3;'),
  ].flatMap((assertion) => [
    [assertion, { metadata: { hops: 2 } }, 'pass'],
    [assertion, { metadata: { hops: 3 } }, 'fail'],
    [assertion, {}, 'fail'],
  ]),
  [skill('review'), used({ name: 'review' }), 'pass'],
  [skill('review'), used({ name: 'Review' }, { name: 'review', is_error: true }), 'fail'],
  [skill('review'), {}, 'fail'],
  [skill(['a', 'b']), used({ name: 'b' }, { name: 'a' }), 'pass'],
  [skill(['a', 'b']), used({ name: 'b' }), 'fail'],
  [skill(['a', 'b'], 'not-skill-used'), used({ name: 'b' }), 'fail'],
  [skill(['a', 'b'], 'not-skill-used'), used(), 'pass'],
  [skill({ pattern: 'pdf-*', min: 2 }), used({ name: 'pdf-read' }, { name: 'PDF-fill' }), 'pass'],
  [skill({ pattern: 'pdf-*', min: 2 }), used({ name: 'pdf-read' }, { name: 'a' }), 'fail'],
  [skill({ name: 'a', max: 1 }), used(), 'pass'],
  [skill({ name: 'a', max: 1 }), used({ name: 'a' }, { name: 'a' }), 'fail'],
  [skill({ name: 'a', max: 0 }, 'not-skill-used'), used({ name: 'a' }), 'fail'],
  [skill({ name: 'a', max: 0 }, 'not-skill-used'), used({ name: 'b' }), 'pass'],
  [near('file://letters.cjs'), { output: 'aaab' }, 'pass'],
  [near('file://letters.cjs'), { output: 'abb' }, 'fail'],
  [near('file://letters.cjs'), { output: 'none' }, 'fail'],
  [near('file://letters.cjs', 'not-similar'), { output: 'abb' }, 'pass'],
  [near({ id: 'file://letters.cjs', config: { letters: 'ac' } }), { output: 'abb' }, 'pass'],
  [near('file://same.cjs'), { output: 'aab' }, 'pass'],
  [near('file://same.cjs'), { output: 'aaab' }, 'fail'],
];

export const EMBEDDERS = {
  'letters.cjs': `module.exports = class {
    constructor({ config }) { this.letters = [...(config?.letters ?? 'ab')]; }
    id() { return 'letters'; }
    async callApi() { return { error: 'embeddings only' }; }
    async callEmbeddingApi(text) {
      return text === 'down' ? { error: 'down' } : { embedding: this.letters.map((one) => text.split(one).length - 1) };
    }
  };`,
  'same.cjs': `module.exports = class {
    id() { return 'same'; }
    async callApi() { return { error: 'similarity only' }; }
    async callSimilarityApi(a, b) { return { similarity: Number(a === b) }; }
  };`,
};
