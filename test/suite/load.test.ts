import { basename, join } from 'node:path';
import { z } from 'zod';
import { loadSuite, readSuiteConfig } from '../../src/suite/load';
import { suiteSchema } from '../../src/suite/schema';
import { selectTier } from '../../src/suite/tiers';
import { refusal } from '../support/files';
import { folderWith } from '../support/folders';
import { describeWithData, publicData } from '../support/public-data';
import { FILES, load, SUITE } from '../support/suites';

const idsOf = (cases) => cases.map((loaded) => loaded.case.id);
const withCases = (cases) => ({ 'docket.yaml': SUITE.replace('cases.csv', cases) });

test('fills in the defaults', async () => {
  const { config, cases, graders, dir, warnings } = await load();
  expect(config).toMatchObject({
    name: basename(dir),
    candidate: 'next',
    slice_by: ['slice'],
    concurrency: 16,
    timeout_s: 120,
    retries: 3,
    seed: 0,
  });
  expect([config.repeats, config.baseline, config.gate.review, warnings]).toEqual([
    undefined,
    undefined,
    ['regressions'],
    [],
  ]);
  expect(cases.map((one) => [one.case.id, one.graders])).toEqual([
    ['007', ['must_include']],
    ['b', ['must_include']],
  ]);
  expect(Object.keys(graders)).toEqual(['must_include']);
});

test('finds the suite by its folder and its other names', async () => {
  const suite = { cases: 'cases.csv', systems: { next: { type: 'module', file: 'app.ts' } } };
  for (const name of ['docket.yml', 'docket.json']) {
    const dir = folderWith({ ...FILES, [name]: suite });
    expect((await loadSuite(dir)).path).toBe(join(dir, name));
  }
  expect(await refusal(loadSuite(undefined, { cwd: folderWith() }))).toEqual([expect.stringContaining('docket init')]);
});

test('reads the suite alone without its cases', async () => {
  const { config } = await readSuiteConfig(folderWith({ 'docket.yaml': `${SUITE}baseline: released` }));
  expect([config.baseline, config.candidate]).toEqual(['released', 'next']);
});

test('takes values as people type them', async () => {
  const { config } = await load(
    `name: 2024
slice_by: locale
repeats: "3"
timeout_s: 1.50
judge_share: 7%
graders:
tiers: { old: { where: { v: 1.10 } } }
judge: { type: OpenAI, model: m, params: { temperature: 0.0 } }
gate: { require_calibration: yes, max_error_rate: 0.10 }
waivers: [{ case: 007, owner: A, expires: 2030-01-31, impact: i, controls: c, graders: [must_include] }]`,
    { 'cases.csv': 'id,input,must_include,v,Locale\n007,a,b,1.10,de\n' },
  );
  expect(config).toMatchObject({
    name: '2024',
    slice_by: ['locale'],
    repeats: 3,
    timeout_s: 1.5,
    judge_share: 0.07,
    graders: {},
  });
  expect(config.tiers.old.where).toEqual({ v: '1.10' });
  expect(config.judge.params).toEqual({ temperature: 0 });
  expect(config.gate).toMatchObject({ require_calibration: true, max_error_rate: 0.1 });
  expect(config.waivers).toMatchObject([{ cases: ['007'], owner: 'A', expires: '2030-01-31' }]);
});

test.each([
  ['concurency: 2', /^docket.yaml:4: unknown key "concurency". The nearest known key is "concurrency"$/],
  [
    'gate:\n  block_if:\n    - metric: pass_rate\n      below: 0.5\n      confidense: 0.9',
    /:8: gate.block_if\[0\]: unknown key .* "confidence"/,
  ],
  ['  old: { type: openai, model: m, promt: x }', /:4: systems.old: unknown key "promt".* "prompt"/],
  [
    '  old: { type: openai, model: m, prompt: [{ role: user, content: a, nme: b }] }',
    /:4: systems.old.prompt\[0\]: unknown key "nme"/,
  ],
  ['  old: { type: opnai }', /:4: systems.old.type must be one of .*openai, .*but is the text "opnai"/],
  ['  old: { type: openai }', /:4: systems.old.model is missing/],
  ['  old: { type: module, file: app.ts }', /candidate is missing.*"next" or "old"/],
  ['  old: { type: module, file: gone.ts }\nbaseline: old', /:4: systems.old.file: there is no file "gone.ts"/],
  [
    '  old: { type: command, run: [python3, gone.py] }\nbaseline: old',
    /:4: systems.old.run: there is no file "gone.py"/,
  ],
  ['  old: { type: openai, model: m, prompt: "{{ inptu }}" }\nbaseline: old', /:4: systems.old.prompt: .*inptu/],
  ['baseline: nxt', /:4: baseline: there is no system "nxt". The nearest is "next"/],
  ['repeats: 0', /:4: repeats must be at least 1/],
  ['repeats: many', /:4: repeats must be a.* number, but is the text "many"/],
  ['judge_share: 25', /:4: judge_share must be a fraction/],
  ['trace_url: "javascript:go({trace_id})"', /:4: trace_url must start with http/],
  ['cluster_by: slise', /:4: cluster_by: .*"slice"/],
  ['watch: [prompts/*.txt]', /:4: watch\[0\]: there is no file/],
  ['fixtures: { dir: gone }', /:4: fixtures.dir: there is no folder/],
  ['tiers: { pr: { where: { slice: edge } } }', /:4: tiers.pr: this tier is built in/],
  ['tiers: { smoke: { where: { split: dev } } }', /:4: tiers.smoke.where matches no case: .*"split"/],
  [
    'graders: { g: { type: equals, value: a, where: { slice: egde } } }',
    /:4: graders.g.where matches no case: .*"edge", "everyday"/,
  ],
  ['graders: { __proto__: { type: equals, value: a } }', /:4: __proto__ is not allowed/],
  ['graders: { g: { type: json_schema, schema: gone.json } }', /:4: graders.g.schema: there is no file/],
  [
    'gate: { block_if: [{ metric: pass_rate, below: 0.5, where: { slice: no } }] }',
    /:4: gate.block_if\[0\].where matches no case/,
  ],
  ['gate: { block_if: [{ metric: pas_rate, below: 0.5 }] }', /:4: gate.block_if\[0\].metric.*pas_rate/],
  ['gate:\n  block_if:', /:5: gate.block_if must be a list, but is nothing/],
  [
    'quarantine: [{ cases: [b, z], owner: A, expires: 2030-01-31, reason: r }]',
    /:4: quarantine\[0\]: there is no case "z"/,
  ],
  [
    'quarantine: [{ case: b, owner: A, expires: 2030-02-30, reason: r }]',
    /:4: .*expires must be a date written as YYYY-MM-DD/,
  ],
  [
    'waivers: [{ case: b, owner: A, expires: 2030-01-31, impact: i, controls: c, graders: [x] }]',
    /:4: .*no grader "x"/,
  ],
])('refuses %j', async (more, message) => {
  expect(await refusal(load(more))).toEqual([expect.stringMatching(message)]);
});

test('names an unknown key inside a list of case files', async () => {
  const problems = await refusal(load('', withCases('\n  - cases.csv\n  - { file: cases.csv, refrence: x }')));
  expect(problems).toEqual(['docket.yaml:3: cases[1]: unknown key "refrence". The nearest known key is "reference"']);
});

test('reports the problems of the suite and of its cases at once', async () => {
  const cases = 'id,input,must_include,critical\na,q,,\nb,q,x,maybe\nc,fixture://../secret.txt,x,\n';
  expect((await refusal(load('baseline: old', { 'cases.csv': cases }))).sort()).toEqual([
    expect.stringMatching(/^cases.csv:2: case "a": no grader applies/),
    expect.stringMatching(/^cases.csv:3: critical/),
    expect.stringMatching(/^cases.csv:4: .*outside the fixtures folder/),
    expect.stringMatching(/^docket.yaml:4: baseline/),
  ]);
});

describe('several case files', () => {
  const one = (id) => [{ id, input: 'q', must_include: 'x' }];

  test('load in order, each once', async () => {
    const files = {
      ...withCases('[sets/b.jsonl, "sets/*", cases.csv]'),
      'sets/a.jsonl': one('a'),
      'sets/b.jsonl': one('z'),
      'sets/~$a.xlsx': 'lock',
    };
    expect(idsOf((await load('', files)).cases)).toEqual(['z', 'a', '007', 'b']);
  });

  test.each([
    ['is broken', { 'more.jsonl': '{"id":' }, /^more.jsonl:1/],
    ['is empty', { 'more.jsonl': '' }, /^more.jsonl: this file holds no cases/],
    ['is missing', {}, /cases\[1\]: there is no file "more.jsonl"/],
    ['repeats an id', { 'more.jsonl': one('b') }, /^more.jsonl:1: line 3 of cases.csv and line 1 here/],
  ])('are refused if one %s', async (_name, files, message) => {
    expect(await refusal(load('', { ...withCases('[cases.csv, more.jsonl]'), ...files }))).toEqual([
      expect.stringMatching(message),
    ]);
  });
});

describe('a file of both cases and results', () => {
  const suite = { cases: 'both.jsonl', systems: { next: { type: 'recorded', file: 'both.jsonl' } } };
  const row = { id: 'a', input: 'q', must_include: 'x', output: 'x', citations: ['c'], slice: 's' };

  test('keeps results out of metadata', async () => {
    const { cases } = await load('', { 'docket.yaml': suite, 'both.jsonl': [row] });
    expect(cases[0].case.metadata).toEqual({ slice: 's' });
  });

  test('may not grade an action against itself', async () => {
    const loading = load('', { 'docket.yaml': suite, 'both.jsonl': [{ ...row, action: 'answer' }] });
    expect(await refusal(loading)).toEqual([expect.stringContaining('always pass')]);
  });
});

describeWithData('gsm8k', 'GSM8K', () => {
  test('serves as cases and as outputs', async () => {
    const file = publicData('gsm8k/solutions.jsonl');
    const recorded = (name) => ({ type: 'recorded', file, output: `${name}.solution` });
    const suite = {
      cases: { file, input: 'question', reference: 'answer' },
      systems: { old: recorded('175b_finetuning'), next: recorded('175b_verification') },
      baseline: 'old',
      graders: { answer: { type: 'number', extract: 'A: (.*)' } },
    };
    const { cases } = await load('', { 'docket.yaml': suite });
    expect([cases.length, cases[0].case.reference]).toEqual([1319, '18']);
    expect(Object.keys(cases[0].case.metadata)).toEqual(['steps', '6b_finetuning', '6b_verification']);
  });
});

test('inlines a JSON Schema', async () => {
  const { config } = await load('graders: { g: { type: json_schema, schema: s.json } }', {
    's.json': '\uFEFF{"minimum": 1.0}',
  });
  expect(config.graders.g.schema).toEqual({ minimum: 1 });
});

test('warns of a missing fixture, a slice that no case has and an unknown criterion', async () => {
  const files = { 'cases.csv': 'id,input,must_include,criterion\na,fixture://gone.pdf,x,tone\n' };
  const { cases, warnings } = await load('fixtures: { dir: . }\nslice_by: [locale]\ncriteria: { sign: Kept. }', files);
  expect(cases[0].fixtures).toEqual({ 'gone.pdf': null });
  expect(warnings).toEqual(['gone.pdf', 'locale', 'tone'].map((word) => expect.stringContaining(word)));
});

test('warns of a slice that is spelt in two ways', async () => {
  const { warnings } = await load('slice_by: [kind]', {
    'cases.csv': 'id,input,must_include,kind\na,q,x,edge\nb,q,x,Edge\n',
  });
  expect(warnings).toEqual([expect.stringContaining('"edge" and "Edge" count as two values of kind')]);
});

test('selects tiers', async () => {
  const more = 'judge: { type: openai, model: m }\ntiers: { dev: { where: { split: dev } } }';
  const header = 'id,input,must_include,grader,rubric,critical,split\n';
  const rows =
    'code,q,x,,,,dev\njudged,q,x,judge,,,dev\nrubric,q,,,Polite,,\ncritical,q,x,human,,yes,\nflaky,q,x,judge,,,\n';
  const suite = await load(more, { 'cases.csv': header + rows });
  const tier = (name) => idsOf(selectTier(suite, name, new Set(['flaky'])));
  expect([tier(undefined).length, tier('full').length]).toEqual([5, 5]);
  expect([tier('pr'), tier('dev')]).toEqual([
    ['code', 'critical', 'flaky'],
    ['code', 'judged'],
  ]);
  expect(() => tier('constructor')).toThrow('The tiers are pr, full, dev');
  expect(() => selectTier({ ...suite, cases: suite.cases.slice(1, 3) }, 'pr', new Set())).toThrow('holds no cases');
});

test('gives editors a JSON Schema in which each key is described', () => {
  const { properties, required } = z.toJSONSchema(suiteSchema, { io: 'input' });
  expect(Object.keys(properties).filter((key) => !properties[key].description)).toEqual([]);
  expect(required).toEqual(['cases', 'systems']);
});
