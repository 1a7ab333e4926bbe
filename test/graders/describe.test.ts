import { describeGraders, gradersFor, graderWarnings } from '../../src/graders/describe';
import { estimateJudging } from '../../src/graders/judges/settings';
import { filesOfGrader } from '../../src/graders/schema';
import { caseWith, complaints, suiteWith } from '../support/graders';

const judge = { type: 'openai', model: 'j' };

test('graders apply by property field, turn and where', () => {
  const config = suiteWith({ graders: { all: { type: 'equals' }, de: { type: 'equals', where: { locale: 'de' } } } });
  const testCase = caseWith({ input: ['a'], turns: [{ action: ['answer'] }], must_cite: ['/a'], helpers: ['human'] });
  expect(gradersFor(config, testCase)).toEqual(['must_cite', 'action', 'all', 'human']);
  expect(gradersFor(config, caseWith({ metadata: { locale: 'de' } }))).toEqual(['all', 'de']);
});

test.each([
  [{ type: 'regex', value: '(' }, {}, /^graders\.g\.value: Invalid regular/],
  [{ type: 'equals', extract: '[' }, {}, /^graders\.g\.extract: Invalid regular/],
  [{ type: 'json_schema', schema: { type: 'strng' } }, {}, /^graders\.g\.schema: .*not valid/],
  [{ type: 'json_schema', schema: { requierd: ['a'] } }, {}, /unknown keyword: "requierd"/],
  [{ type: 'json_schema', schema: { format: 'emial' } }, {}, /unknown format "emial"/],
  [{ type: 'json_schema', schema: { $ref: 'https://example.com/a.json' } }, {}, /resolve reference/],
  [{ type: 'number', locale: 'de_DE' }, {}, /^graders\.g\.locale/],
  [{ type: 'number', value: 1, reference: 'a' }, {}, /not both/],
  [{ type: 'budget' }, {}, /needs latency_s/],
  [{ type: 'judge', rubric: 'Kind' }, {}, /needs a judge/],
  [{ type: 'judge', judge, rubric: 'Tone', categories: { a: 'A', b: 'B' }, passing: ['c'] }, {}, /c is not one of/],
  [{ type: 'contains', value: '' }, {}, /text is empty/],
  [{ type: 'contains' }, { reference: ' ' }, /text is empty/],
  [{ type: 'similarity' }, { reference: [] }, /list is empty/],
  [{ type: 'equals' }, {}, /has no reference/],
  [{ type: 'equals', reference: 'a.b' }, { reference: { a: {} } }, /reference has no a\.b/],
  [{ type: 'equals', turn: 2 }, { reference: 'a' }, /grades turn 2/],
  [{ type: 'number' }, { reference: '1,5' }, /not a number; check the grader's locale/],
  [{ type: 'date' }, { reference: 'soon' }, /not a date/],
  [{ type: 'date' }, { reference: '01/02/2024' }, /could be 2024-02-01 or 2024-01-02/],
  [{ type: 'tool_calls' }, { reference: [{ name: 'a', args: {} }] }, /is neither/],
  [{ type: 'human' }, { must_not_contain: ['<passport pattern>'] }, /not a known pattern; there are <card-number/],
  [{ type: 'human' }, { must_include: ['\u200b'] }, /empty item/],
  [{ type: 'human' }, { must_include: ['a'], helpers: ['judge'] }, /must_include needs a judge/],
  [{ type: 'human' }, { rubric: 'Kind' }, /rubric needs a judge/],
])('refuses %j with the case %j', (grader, fields, message) => {
  expect(complaints({ graders: { g: grader } }, fields)).toEqual([expect.stringMatching(message)]);
});

test('refuses a taken name and a bad pattern, and nothing in a good suite', () => {
  expect(complaints({ graders: { action: { type: 'equals' } }, patterns: { a: '(' } })).toEqual([
    expect.stringMatching(/^graders\.action: /),
    expect.stringMatching(/^patterns\.a: /),
  ]);
  const graders = { constructor: { type: 'equals' }, human: { type: 'human' } };
  expect(complaints({ graders }, { reference: false, rubric: 'Kind', helpers: ['human'] })).toEqual([]);
});

describe('versions', () => {
  const infoOf = (grader, keys = {}, hashes = {}) =>
    describeGraders(suiteWith({ judge, graders: { g: grader }, ...keys }), new Set(['g']), hashes).g;

  test('an edited file is another version', () => {
    const versions = ['a', 'b'].map((hash) => infoOf({ type: 'module', file: 'g.ts' }, {}, { 'g.ts': hash }).version);
    expect(versions[0]).not.toBe(versions[1]);
  });

  test("a judge's fingerprint follows its model and instructions, and nothing else", () => {
    const print = (keys, model = {}) =>
      infoOf({ type: 'judge', rubric: 'Kind', ...keys }, { judge: { ...judge, ...model } }).judge.fingerprint;
    const changed = [
      print({}),
      print({ rubric: 'Brief' }),
      print({ not: true }),
      print({}, { model: 'k' }),
      print({}, { params: { temperature: 0 } }),
    ];
    expect(new Set(changed).size).toBe(5);
    expect(print({ stage: 'reply' }, { api_key_env: 'OTHER_KEY' })).toBe(changed[0]);
  });

  test('a property field has a judge only if a case can ask it', () => {
    const judgeFor = (fields) =>
      describeGraders(suiteWith({ judge }), new Set(['action']), {}, [caseWith({ action: ['answer'], ...fields })])
        .action.judge;
    expect(judgeFor({})).toBeUndefined();
    expect(judgeFor({ helpers: ['judge'] }).model).toBe('j');
  });
});

test('warns when the judge is the model under test', () => {
  const systems = { next: { type: 'openai', model: 'j-2024-08-06' }, unused: { type: 'openai', model: 'j' } };
  expect(graderWarnings(suiteWith({ judge, systems }))).toEqual([expect.stringContaining('in system next')]);
  expect(graderWarnings(suiteWith({ judge }))).toEqual([]);
});

test('estimates the most judge calls', () => {
  const config = suiteWith({
    judge,
    graders: { a: { type: 'pairwise', rubric: 'Kind' }, b: { type: 'faithfulness' } },
  });
  const calls = (testCase) => estimateJudging(config, testCase, gradersFor(config, testCase));
  expect(calls(caseWith({ must_include: ['a', 'b'] }))).toBe(3);
  expect(calls(caseWith({ must_include: ['a', 'b'], rubric: 'Kind', helpers: ['judge'] }))).toBe(6);
});

test("a command's files are its scripts", () => {
  expect(filesOfGrader({ type: 'command', run: ['python3', '-u', 'my check.py', './words.txt', 'strict'] })).toEqual([
    'my check.py',
    './words.txt',
  ]);
  expect(filesOfGrader({ type: 'command', run: ['python3', '-m', 'checks.py'] })).toEqual([]);
});
