const js = (value, more = {}) => ({ type: 'javascript', value, ...more });
const has = (value, more = {}) => ({ type: 'contains', value, ...more });
const CAT = 'the cat sat on the mat';
const FENCED = '```json\n{"a":1}\n```';
const SCHEMA = { type: 'object', required: ['a'], properties: { a: { type: 'number' } } };
const parsing = (...assert) => ({ options: { transform: 'JSON.parse(output)' }, assert });

/**
 * An assertion or a whole test, the type of grader that it should become, the replies that pass, and those that do
 * not. promptfoo 0.126.0 gives these verdicts, as bench/moving-in/verdicts.mjs shows.
 */
const ASSERTIONS = [
  [{ type: 'equals', value: 'Paris' }, 'equals', ['Paris'], ['paris', ' Paris', 'Paris\n']],
  [{ type: 'equals', value: 8 }, 'equals', ['8'], ['8.0', '18']],
  [{ type: 'equals', value: { a: 1 } }, 'equals', ['{ "a": 1.0 }'], ['{"a":"1"}', FENCED, 'no']],
  [{ type: 'not-equals', value: 'a' }, 'equals', ['a '], ['a']],
  [{ type: 'equals', value: '{{ city | upper }}' }, 'equals', ['OSLO'], ['Oslo']],
  [has('Paris'), 'contains', ['In Paris.'], ['in paris']],
  [has(7), 'contains', ['17'], ['11']],
  [has(' '), 'module', ['a b'], ['ab']],
  [has('file://expected.txt'), 'contains', ['from a file!'], ['file://expected.txt']],
  [{ type: 'not-contains', value: 'AI' }, 'contains', ['ai'], ['an AI']],
  [{ type: 'icontains', value: 'Dónde' }, 'contains', ['¿DÓNDE?'], ['donde', 'do\u0301nde']],
  [{ type: 'not-icontains', value: 'strasse' }, 'contains', ['Straße'], ['STRASSE']],
  [{ type: 'contains-any', value: ['a;b', '{{city}}'] }, 'contains', ['a;b', 'Oslo'], ['a', 'oslo']],
  [{ type: 'contains-all', value: 'x, y' }, 'contains', ['yx'], ['x']],
  [{ type: 'not-contains-all', value: ['x', 'y'] }, 'contains', ['x'], ['yx']],
  [{ type: 'not-icontains-any', value: ['x', 'y'] }, 'contains', ['z'], ['X']],
  [{ type: 'icontains-all', value: ['x', 'y'] }, 'contains', ['YX'], ['X']],
  [{ type: 'starts-with', value: 'Yes' }, 'contains', ['Yes.'], [' Yes', 'yes']],
  [{ type: 'regex', value: '^\\d{2}$' }, 'regex', ['12'], ['a\n12', '123']],
  [{ type: 'not-regex', value: 'A' }, 'regex', ['a'], ['bAb']],
  [{ type: 'is-json' }, 'json_schema', ['42', ' [] '], [FENCED, '{a:1}']],
  [{ type: 'not-is-json' }, 'json_schema', [FENCED], ['{}']],
  [{ type: 'is-json', value: SCHEMA }, 'json_schema', ['{"a":1}'], ['{"a":"1"}', '{}']],
  [{ type: 'contains-json' }, 'json_schema', [FENCED, '[{"a":1}]'], ['42', 'none']],
  [{ type: 'contains-json', value: SCHEMA }, 'json_schema', ['See {"a":1}.'], ['See {"b":1}.']],
  [{ type: 'levenshtein', value: 'kitten', threshold: 2 }, 'similarity', ['sitten '], ['sitting', ' kitten  ']],
  [{ type: 'levenshtein', value: 'abc' }, 'module', ['abcdefgh'], ['abcdefghi']],
  [{ type: 'latency', threshold: 100_000 }, 'budget', ['soon'], []],
  [js('output.length'), 'module', ['a'], []],
  [js('output.length / 10', { threshold: 0.3 }), 'module', ['abc'], ['ab']],
  [js('output === context.vars.city'), 'module', ['Oslo'], ['Rome']],
  [js("output.includes('{{city}}')"), 'module', ['Oslo'], ['city']],
  [js("const n = output.split(';').length; n > 1"), 'module', ['a;b'], ['a']],
  [js("n = +output;\nreturn { pass: n > 1, score: 1, reason: 'r' };"), 'module', ['2'], ['1']],
  [js('JSON.parse(output).a'), 'module', ['{"a":true}'], ['{"a":0}', '{"a":"yes"}', 'no']],
  [js('output > context.config.least', { config: { least: 2 } }), 'module', ['3'], ['2']],
  [js('file://own.js:short'), 'module', ['ab'], ['abcd']],
  [{ type: 'not-javascript', value: "output === 'a'" }, 'module', ['b'], ['a']],
  [{ type: 'python', value: 'max(0, len(output) - 2)' }, 'python', ['abc'], ['ab']],
  [{ type: 'python', value: 'x = json.loads(output)\nreturn x / 10', threshold: 0.5 }, 'python', ['5'], ['4', 'no']],
  [{ type: 'python', value: 'file://own.py' }, 'python', ['Oslo'], ['Rome']],
  [
    parsing({ type: 'contains-any', transform: 'output.in', value: ['Peru'] }),
    'contains',
    ['{"in":["Peru"]}'],
    ['{"in":[],"x":"Peru"}', 'Peru'],
  ],
  [parsing({ type: 'is-json', value: SCHEMA }), 'json_schema', ['{"a":1}'], [FENCED, '{}']],
  [parsing(js('output.a === 1')), 'module', ['{"a":1}'], ['{"a":2}', 'no']],
  [parsing({ type: 'not-contains', value: '"a":1' }), 'module', ['{"a": 2}'], ['{"a": 1}', 'no']],
  [{ type: 'equals', value: 'a', transform: 'output.trim().toLowerCase()' }, 'module', [' A '], ['b']],
  [{ threshold: 0.6, assert: [has('x', { weight: 2 }), has('y')] }, 'module', ['x', 'xy'], ['y']],
  [{ threshold: 0.5, assert: [js('output.length / 10'), has('x')] }, 'module', ['x', 'aaaaaaaaaa'], ['aaaa']],
  [{ threshold: 1, assert: [has('x'), has('y')] }, 'contains', ['xy'], ['x']],
  [{ assert: [has('x'), { type: 'assert-set', threshold: 0, assert: [has('y')] }] }, 'contains', ['x'], ['y']],
  [{ assert: [has('x'), { type: 'assert-set', weight: 0, assert: [has('y')] }] }, 'contains', ['xy'], ['x']],
  [{ threshold: 0.6, assert: [{ type: 'python', value: 'len(output) / 4' }, has('x')] }, 'module', ['x'], ['yyyy']],
  [{ type: 'not-python', value: 'int(output) > 1' }, 'python', ['1'], ['2', 'no']],
  [{ type: 'python', value: 'output', threshold: 0.5 }, 'python', ['0.5', 'True', '1 of 2'], ['0.4', 'false', 'no']],
  [{ type: 'python', value: 'output == "a"', transform: 'output.trim()' }, 'module', [' a '], ['b']],
  [has('A', { transform: 'file://own.py:upper' }), 'module', ['a'], ['b']],
  [js('1 / output'), 'module', ['2'], ['0', 'no']],
  [js('({ pass: output === "a" })'), 'module', [], ['a', 'b']],
  [js('context.prompt.endsWith(context.vars.n) && output === "a"'), 'module', ['a'], ['b']],
  [{ type: 'contains-any', value: '"a, b", c' }, 'contains', ['a, b', 'c'], ['a']],
  [{ type: 'not-is-json', value: SCHEMA }, 'json_schema', ['{"b":1}', 'no'], ['{"a":1}']],
  [{ type: 'word-count', value: 2 }, 'module', [' a\nb '], ['a', 'a b c', '']],
  [{ type: 'not-word-count', value: { min: 2, max: 3 } }, 'module', ['a', 'a b c d'], ['a b', 'a b c']],
  [
    { type: 'bleu', value: 'the cat sat on the mat', threshold: 0.7 },
    'module',
    ['The cat sat on the mat', 'the cat sat on the', 'the cat sat on the rug'],
    ['the cat sat', 'the cat sat on a mat', ''],
  ],
  [
    { type: 'is-xml' },
    'module',
    ['<a b="1"><c/>x &amp; y</a>', '<?xml version="1.0"?>\n<a/>'],
    ['<a><b></a></b>', '<a/><b/>', 'See <a/>', '<a>x & y</a>', '<a b=1/>', ''],
  ],
  [{ type: 'is-xml', value: { requiredElements: ['a.b'] } }, 'module', ['<a><b>1</b></a>'], ['<a><c/></a>', '<b/>']],
  [{ assert: [has('x'), has('y', { weight: 0 })] }, 'contains', ['x'], ['y']],
  [{ threshold: 0.5, assert: [has('x'), has('y'), has('z', { weight: 0 })] }, 'module', ['x'], ['z']],
  [parsing(js('true'), js('output.a', { weight: 0 })), 'module', ['{"a":0}'], ['no']],
  [{ assert: [has('x'), js('JSON.parse(output)', { weight: 0 })] }, 'contains', ['x'], ['1']],
  [{ assert: [has('x'), has('y', { weight: 0, transform: 'JSON.parse(output)' })] }, 'contains', ['"x"'], ['x']],
  [{ type: 'gleu', value: CAT }, 'module', ['The cat sat on the mat.', 'the cat sat on'], ['the cat sat', '...', '']],
  [{ type: 'not-gleu', value: ['a dog', CAT], threshold: 0.3 }, 'module', ['a rat here'], ['A dog.', 'the cat sat']],
  [{ type: 'rouge-n', value: CAT }, 'module', ['On the mat the cat sat.', 'the cat sat on'], ['the the the cat', ' ']],
  [{ type: 'not-rouge-n', value: "It's a cat.", threshold: 0.5 }, 'module', ['its cat'], ["it's a dog"]],
  [{ type: 'rouge-l', value: CAT }, 'module', ['The cat sat on a mat'], ['mat the on sat cat the', '']],
  [{ type: 'rouge-s', value: CAT, threshold: 0.5 }, 'module', ['the cat sat on a mat'], ['mat on cat', 'cat']],
  [{ threshold: 0.8, assert: [{ type: 'rouge-n', value: CAT }, has('cat')] }, 'module', ['the cat sat'], ['cat']],
  [{ type: 'assert-set', threshold: 0.5, assert: [has('x'), has('y')] }, 'module', ['y'], ['z']],
  [{ type: 'assert-set', assert: [has('x'), has('y')] }, 'contains', ['xy'], ['y']],
];

const weightless = (assertion) => ({ ...assertion, weight: 0, metric: 'kept' });

/** An assertion that cannot fail, and by reply the score that promptfoo 0.126.0 gives its metric. */
const TRACKED = [
  [weightless(has('cat')), { cat: 1, dog: 0 }],
  [weightless({ type: 'not-regex', value: '^c' }), { cat: 0, dog: 1 }],
  [weightless(js('output.length - 4')), { cat: -1, 'a long cat': 6 }],
  [weightless(js("({ pass: false, score: 0.25, reason: 'r' })")), { cat: 0.25 }],
  [weightless({ type: 'python', value: 'len(output) / 2' }), { cat: 1.5 }],
  [weightless({ type: 'not-gleu', value: 'a big cat' }), { 'a big': 0.5 }],
  [
    { type: 'rouge-n', value: 'a big cat', threshold: 0, metric: 'kept' },
    { cat: 0.5, dog: 0 },
  ],
  [
    { type: 'assert-set', threshold: 0, assert: [has('cat', { metric: 'kept' })] },
    { cat: 1, dog: 0 },
  ],
];

/** One test for each reply. The provider answers a prompt with the reply of that number. */
export const TRIALS = [
  ...ASSERTIONS.flatMap(([given, grader, passing, failing]) =>
    [...passing, ...failing].map((reply) => ({
      test: given.type ? { assert: [given] } : given,
      grader,
      reply,
      outcome: passing.includes(reply) ? 'pass' : 'fail',
    })),
  ),
  ...TRACKED.flatMap(([assertion, scores]) =>
    Object.entries(scores).map(([reply, score]) => ({
      test: { assert: [{ type: 'regex', value: '.' }, assertion] },
      grader: 'regex',
      reply,
      outcome: 'pass',
      score,
    })),
  ),
];

export const PROJECT = {
  'promptfooconfig.json': {
    prompts: ['Reply {{n}}'],
    providers: ['openai:chat:gpt-4.1-mini'],
    defaultTest: { vars: { city: 'Oslo' } },
    tests: TRIALS.map(({ test }, n) => ({ ...test, vars: { n } })),
  },
  'expected.txt': 'from a file\n',
  'own.js': 'module.exports.short = (output) => output.length < 3;\n',
  'own.py':
    'def get_assert(output, context):\n    return output == context["vars"]["city"]\ndef upper(output, context):\n    return output.upper()\n',
};

export const answer = ({ text }) => TRIALS[Number(text.slice('Reply '.length))].reply;
