const words = (list: string) => list.split(' ');

export const LIST_TYPES = words('contains-any contains-all icontains-any icontains-all');
export const TEXT_TYPES = words('contains icontains starts-with regex levenshtein finish-reason');
export const JSON_TYPES = words('is-json contains-json');
export const BUDGET_TYPES = words('latency cost');
export const CODE_TYPES = words('javascript python ruby');
export const VALID_CALL_TYPES = words(
  'is-valid-function-call is-valid-openai-function-call is-valid-openai-tools-call',
);
export const TRACE_TYPES = words(
  'trace-span-count trace-span-duration trace-error-spans trajectory:tool-used trajectory:tool-args-match trajectory:tool-sequence trajectory:step-count',
);
export const ROUGE_TYPES = words('rouge-n rouge-l rouge-s');
export const OVERLAP_TYPES = [...ROUGE_TYPES, 'bleu', 'gleu'];
export const SIMILAR_TYPES = words('similar similar:cosine');
export const RUBRIC_TYPES = words('llm-rubric model-graded-closedqa g-eval');
export const JUDGED_TYPES = [
  ...RUBRIC_TYPES,
  ...words(
    'factuality model-graded-factuality search-rubric select-best is-refusal answer-relevance conversation-relevance context-faithfulness context-recall context-relevance trajectory:goal-success',
  ),
];
/** These read the sample, and not its output. */
export const SAMPLE_TYPES = [
  ...BUDGET_TYPES,
  ...VALID_CALL_TYPES,
  ...TRACE_TYPES,
  ...words('finish-reason guardrails skill-used'),
];

const NOT_CONVERTED: [types: string, why: string][] = [
  ['similar:dot similar:euclidean', 'a similarity grader with measure: embedding comes nearest, and takes the cosine'],
  ['meteor', 'a similarity grader comes nearest, and its scores differ'],
  ['perplexity perplexity-score', 'Docket does not compute this score'],
  ['pi agent-rubric', 'a judge comes nearest'],
  ['max-score', 'it ranks outputs, as docket rank does'],
  ['webhook', 'it calls a service of its own; a module grader can'],
  ['tool-call-f1', 'the tool_calls grader comes nearest'],
  ['is-html contains-xml contains-sql contains-html', 'Docket has no such grader'],
];

export const WHY_NOT = new Map(NOT_CONVERTED.flatMap(([types, why]) => words(types).map((type) => [type, why])));

export const CONVERTED_TYPES = [
  OVERLAP_TYPES,
  words('equals word-count is-xml is-sql moderation classifier'),
  LIST_TYPES,
  TEXT_TYPES,
  JSON_TYPES,
  CODE_TYPES,
  SAMPLE_TYPES,
  SIMILAR_TYPES,
  JUDGED_TYPES,
].flat();

/** Every type that a table's cell can name. The longer go first, since one may begin with another and a colon. */
export const TYPES = [...WHY_NOT.keys(), ...CONVERTED_TYPES].sort((a, b) => b.length - a.length);
