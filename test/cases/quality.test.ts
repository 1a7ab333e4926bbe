import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { parse } from 'yaml';
import { spliced } from '../../src/datasets/edit/types';
import { nameTier } from '../../src/datasets/edit/yaml';
import { SampleView } from '../../src/graders/reading/view';
import { stepOf } from '../../src/graders/settle';
import { hittingSet } from '../../src/stats/hitting-set';
import { project, providerSuite } from '../support/docket';
import { writeFiles } from '../support/folders';
import { closeLibraries, libraryIn } from '../support/library';
import { modelAt, saying } from '../support/measuring';
import { startProvider } from '../support/provider';
import { seeded } from '../support/seeded';

let provider;
beforeEach(async () => {
  provider = await startProvider();
});
afterEach(() => Promise.all([provider.close(), closeLibraries()]));

const ids = (cases) => cases.map(({ id }) => id);
const qualityOf = async (library, options) => (await library.cases.status(options)).quality;

test('stored results show doubtful references, and cases that always pass, always fail or waver', async () => {
  const refused = { status: 400 };
  // What the models a, b and c answer, where the reference is 1.
  const answers = {
    easy: [1, 1, 1],
    also_easy: [1, 1, 1],
    wrong: ['1,200', '$1200.00', 1200],
    outvoted: [7, 7, 1],
    hard: [2, 3, 4],
    one_model: [5, 1, 6],
    weak_pair: [1, 9, 9],
    silent: ['unknown', 'unknown', 'unknown'],
    broken: [refused, refused, 2],
    card: Array(3).fill('4111111111111111'),
    hidden: [31337, 31337, 31337],
    flaky: [1, 1, 2],
  };
  let flips = 0;
  provider.script = ({ text, model }) => {
    const answer = text === 'flaky' && model === 'b' ? 1 + (flips++ % 2) : answers[text]['abc'.indexOf(model)];
    return answer === refused ? refused : `<think>Is it 3?</think>Model ${model} finds that the answer is ${answer}.`;
  };
  const cases = Object.keys(answers).map((id) => ({ id, input: id, reference: 1 }));
  const suite = {
    name: 'sums',
    cases: 'cases.jsonl',
    repeats: 2,
    systems: {
      a: modelAt(provider, 'a'),
      a_hot: { ...modelAt(provider, 'a'), params: { temperature: 1 } },
      b: modelAt(provider, 'b'),
      c: modelAt(provider, 'c'),
    },
    candidate: 'a',
    graders: { sum: { type: 'number', in_prose: true } },
  };
  const folder = project({ 'docket.yaml': suite, 'cases.jsonl': cases });
  const library = libraryIn(folder);
  expect(await qualityOf(library)).toBeNull();
  const { run } = (await folder.docket('rank', '--json')).json;
  const edit = (changes) =>
    writeFiles(folder.dir, { 'cases.jsonl': cases.map((one) => ({ ...one, ...changes[one.id] })) });
  edit({ hidden: { split: 'held_out' } });

  const quality = await qualityOf(library);
  expect(quality.systems.map(({ names }) => names.toSorted())).toEqual(
    expect.arrayContaining([['a', 'a_hot'], ['b'], ['c']]),
  );
  expect(quality.doubtful_references).toMatchObject([
    { id: 'card', answer: expect.not.stringContaining('4111') },
    { id: 'wrong', grader: 'sum', reference: '1', answer: '1200', agreeing: { length: 3 }, passing: [] },
    { id: 'hidden', reference: null, answer: null },
    { id: 'outvoted', answer: '7', passing: ['c'] },
  ]);
  expect(ids(quality.always_fail)).toEqual(['card', 'wrong', 'hidden', 'hard', 'silent']);
  expect(quality.always_pass).toEqual(['easy', 'also_easy'].map((id) => ({ id, systems: 4, samples: 8 })));
  expect(quality.wavering).toEqual([{ id: 'flaky', system: 'b', passed: 1, graded: 2, same_output: false }]);

  const { stdout } = await folder.docket('cases', 'status');
  expect(stdout).toMatch(/wrong +1 +1200 +3 +0\n +hidden +\(held out\)/);
  expect(stdout).not.toMatch(/31337|4111/);
  expect(JSON.stringify(quality)).not.toMatch(/31337|4111/);
  expect(stdout).toContain(`docket show ${run} card`);
  expect(await qualityOf(library, { runs: 0 })).toBeNull();

  edit({ wrong: { reference: 1200 } });
  const mended = await qualityOf(library);
  expect([mended.cases_edited_since, ids(mended.doubtful_references)]).toEqual([1, ['card', 'hidden', 'outvoted']]);
  writeFiles(folder.dir, { 'docket.yaml': { ...suite, graders: { sum: { ...suite.graders.sum, tolerance: 1 } } } });
  expect(await qualityOf(library)).toMatchObject({ cases_edited_since: 12, cases_with_verdicts: 0, always_fail: [] });
});

test('a sample counts once however often it is reused, and the tier covers each run with a regression', async () => {
  const lost = { v1: ['c1', 'c2', 'c5'], v2: ['c2', 'c3'], v3: ['c3', 'c4'], v4: ['c5'] };
  provider.script = ({ text, model }) => (lost[model]?.includes(text) ? 'no' : text);
  const cases = ['c0', 'c1', 'c2', 'c3', 'c4', 'c5'].map((id) => ({ id, input: id, reference: id }));
  const folder = project({
    'cases.jsonl': cases.map((one) => ({ ...one, split: one.id === 'c5' ? 'held_out' : 'dev' })),
  });
  const library = libraryIn(folder);
  const base = providerSuite(provider);
  const use = (model, more) =>
    writeFiles(folder.dir, {
      'docket.yaml': { ...base, systems: { ...base.systems, new: { ...base.systems.new, model } }, ...more },
    });
  use('v1');
  await expect(library.cases.tier()).rejects.toThrow('No stored run of this suite has a regression');
  for (const model of Object.keys(lost)) {
    use(model);
    await folder.docket('run', '--id', model);
  }
  await folder.docket('regrade', 'v3', '--id', 'v3-again');
  await folder.docket('try');
  const calls = provider.requests.filter(({ text }) => text === 'c0').length;

  const { always_pass, wavering, tier, read } = await qualityOf(library);
  expect([read, wavering]).toEqual([{ runs: 5, tries: 1, rankings: 0 }, []]);
  expect(always_pass).toEqual([{ id: 'c0', systems: 5, samples: calls }]);
  expect(tier).toMatchObject({ cases: { length: 2 }, is_smallest: true, uncovered_runs: ['v4'], forecast: { of: 2 } });
  expect(tier.runs).toEqual(['v3-again', 'v2', 'v1']);
  for (const model of ['v1', 'v2', 'v3']) expect(lost[model].some((id) => tier.cases.includes(id))).toBe(true);

  // With another grader, the regrade's copies are all that is left.
  use('v3', { graders: { same: { type: 'equals', ignore_case: true } }, tiers: { dev: { where: { split: 'dev' } } } });
  await folder.docket('regrade', 'v3');
  expect((await qualityOf(library)).always_pass[0]).toEqual({ id: 'c0', systems: 2, samples: 2 });
  await expect(library.cases.tier({ name: 'dev' })).rejects.toThrow('more than a list of ids');
  await expect(library.cases.tier({ name: 'pr' })).rejects.toThrow('built in');
  expect((await folder.docket('cases', 'tier')).stdout).toContain('promises nothing about the next regression');
  expect(parse(readFileSync(join(folder.dir, 'docket.yaml'), 'utf8')).tiers).toEqual({
    dev: { where: { split: 'dev' } },
    regressions: { where: { id: ['c3', 'c0'] } },
  });

  // The tier's own run shows the loss, and is no test of how well the past foretells the next one.
  const { json } = await folder.docket('run', '--id', 'of-tier', '--tier', 'regressions', '--json');
  expect(json.decision).toBe('awaiting_review');
  expect((await qualityOf(library)).tier.forecast.of).toBe(0);
});

test("people's labels count over a judge, a blind vote stays blind, and recorded answers count once", async () => {
  provider.script = () => saying('fail');
  const recorded = (output) => ({ type: 'recorded', file: 'cases.jsonl', output });
  const folder = project({
    'docket.yaml': {
      name: 'judged',
      cases: 'cases.jsonl',
      systems: { old: recorded('old'), same: recorded('old'), new: recorded('new') },
      ...{ baseline: 'old', candidate: 'new', judge: modelAt(provider, 'judge') },
      gate: { reviewers: [{ where: { slice: 'blind' }, blind: true }] },
    },
    'cases.jsonl': ['failed', 'overruled', 'blind'].map((id) => ({
      ...{ id, input: id, slice: id, rubric: 'It is kind.', old: `Old ${id}`, new: `New ${id}` },
    })),
  });
  const library = libraryIn(folder);
  await folder.docket('run', '--id', 'first');
  await folder.docket('rank');
  const label = (id, verdict) =>
    folder.docket('review', 'first', id, '--as', 'Ana', '--grader', 'rubric', '--verdict', verdict);
  for (const { stderr } of [await label('overruled', 'pass'), await label('blind', 'fail')]) expect(stderr).toBe('');
  const { always_fail, systems } = await qualityOf(library);
  expect(always_fail).toEqual([{ id: 'failed', systems: 2, samples: 2 }]);
  expect(systems.map(({ names }) => names.toSorted())).toEqual([['new'], ['old', 'same']]);
});

test.each([
  [{ type: 'number', extract: 'A: (.*)' }, 5, ['So\nA: 1,000', 'A: 1000.0'], 'A: 999', 'It is 1000'],
  [{ type: 'date' }, '2024-01-01', ['March 5, 2024', '2024-03-05'], '2024-03-06', '03/05/2024'],
  [{ type: 'choice' }, 'A', ['I would pick B, since it is north.', 'Oslo'], '(C)', 'B or C'],
  [{ type: 'label', ignore_case: true }, 'spam', ['Ham', ' ham\n'], 'eggs', ' '],
  [{ type: 'equals' }, { a: 0 }, ['```json\n{"a":1.0,"b":"x"}\n```', { b: 'x ', a: 1 }], { a: 2 }, null],
])('the other answer is what %j reads, and not the text', (grader, reference, [first, second], other, none) => {
  const testCase = { id: 'a', input: 'q', reference, metadata: { choices: ['Lima', 'Oslo', 'Rome'] } };
  const step = (more) => stepOf({ graders: { own: { ...grader, ...more } } }, 'own');
  const keyOf = (output) => step().answerIn(new SampleView(testCase, { reply: { output } }))?.key;
  expect([keyOf(first), keyOf(other)]).toEqual([keyOf(second), expect.any(String)]);
  expect([undefined, keyOf(other)]).not.toContain(keyOf(first));
  expect(keyOf(none)).toBeUndefined();
  expect([step({ not: true }).answerIn, step({ value: reference }).answerIn]).toEqual([undefined, undefined]);
});

test('no smaller set than the one found has an item of every set', () => {
  const someItems = fc.uniqueArray(fc.nat(7), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(fc.array(someItems, { maxLength: 12, size: 'max' }), (sets) => {
      const hitsAll = (items) => sets.every((set) => set.some((item) => items.includes(item)));
      const subsets = Array.from({ length: 256 }, (_, bits) => [...Array(8).keys()].filter((at) => bits & (1 << at)));
      const { items, isSmallest } = hittingSet(sets);
      const fewest = Math.min(...subsets.filter(hitsAll).map(({ length }) => length));
      expect([hitsAll(items), items.length, isSmallest]).toEqual([true, fewest, true]);
    }),
    seeded(200),
  );
});

test('a search that is cut short still has an item of every set, and says so', () => {
  const sets = fc.sample(fc.uniqueArray(fc.noBias(fc.nat(400)), { minLength: 20, maxLength: 20 }), seeded(50));
  const { items, isSmallest } = hittingSet(sets);
  expect([sets.every((set) => set.some((item) => items.includes(item))), isSmallest]).toEqual([true, false]);
});

test.each([
  'name: x # kept',
  'name: x # kept\r\nprompt: |\r\n  Hello\r\n',
  '{"name": "x"} # kept',
  'tiers: {} # kept\nname: x\n',
  'tiers: { dev: { where: { a: 1 } } } # kept\n',
  'tiers:\n    dev:\n        where: { a: 1 }\n# kept\nname: x\n',
  'tiers:\n  past:\n    where:\n      id:\n        - old\n  dev: { where: { a: 1 } } # kept\n',
  'tiers:\n  past: { where: { id: [old] } } # kept\n',
])('a tier is written into %j, and nothing else changes', (text) => {
  const written = spliced(text, nameTier(text, 'past', ['007', 'a: #b']));
  const before = parse(text);
  expect(parse(written)).toEqual({ ...before, tiers: { ...before.tiers, past: { where: { id: ['007', 'a: #b'] } } } });
  expect(written).toContain('# kept');
});

test('a suite that only ranks keeps its cases with no candidate, which only what asks that system needs', async () => {
  const suite = providerSuite(provider, { baseline: undefined, candidate: undefined });
  const files = { 'cases.jsonl': [{ id: 'a', input: 'q', reference: 'q' }], 'log.jsonl': [{ input: 'Where is it?' }] };
  const library = libraryIn(project({ 'docket.yaml': suite, ...files }));
  const { cases } = library;
  await expect(cases.tier()).rejects.toThrow('no tier to fit');
  expect([await cases.duplicates(), (await cases.looks()).looks, (await cases.diff()).edits]).toEqual([[], [], []]);
  const { proposed } = await cases.intake({ files: ['log.jsonl'] });
  expect(await cases.pending()).toHaveLength(1);
  await cases.approve({ ids: ids(proposed), as: 'Ana', edits: { reference: 'Here.' } });
  expect((await cases.split({ as: 'Ana' })).moves).toHaveLength(2);
  expect(await cases.log()).toHaveLength(3);
  await expect(library.calibrate('same', { labels: 'labels.jsonl' })).rejects.toThrow(/judge/);
  for (const asking of [() => cases.probe(), () => cases.minimize('a'), () => library.check()])
    await expect(asking()).rejects.toThrow('Name the system to decide on');
});
