import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { rotateCases, splitCases } from '../../src/app/cases/splits';
import { duplicateCases } from '../../src/app/cases/status';
import { diffCases } from '../../src/app/cases/versions';
import { ANA, casesOf, setIn, suiteWith } from '../support/case-sets';
import { workbook } from '../support/files';
import { describeWithData, publicData } from '../support/public-data';

const movesOf = async (files, options = {}) => {
  const { moves } = await splitCases(setIn(files).workspace, undefined, options);
  return Object.fromEntries(moves.map(({ id, to }) => [id, to]));
};

test('every slice gets its share, by the seed and not by the order of rows', async () => {
  const cases = casesOf(100, (n) => ({ slice: n < 70 ? 'everyday' : n < 90 ? 'edge' : 'privacy' }));
  const moves = await movesOf({ 'cases.jsonl': cases }, { challenge: 0.1 });
  const sizes = (slice) =>
    ['dev', 'held_out', 'challenge'].map(
      (split) => cases.filter((one) => one.slice === slice && moves[one.id] === split).length,
    );
  expect(['everyday', 'edge', 'privacy'].map(sizes)).toEqual([
    [42, 21, 7],
    [12, 6, 2],
    [6, 3, 1],
  ]);
  expect(await movesOf({ 'cases.jsonl': cases.toReversed() }, { challenge: 0.1 })).toEqual(moves);
  expect(await movesOf({ 'cases.jsonl': cases }, { challenge: 0.1, seed: 1 })).not.toEqual(moves);
});

test('slices of one case still add up to the share', async () => {
  const moves = await movesOf({ 'cases.jsonl': casesOf(50, (n) => ({ slice: `s${n}` })) });
  expect(Object.values(moves).filter((split) => split === 'held_out')).toHaveLength(15);
});

const REFUND = 'Can I get a refund for the annual plan that I bought in March of last year';

test('near-duplicates and clusters stay together, and never hide beside a dev case', async () => {
  const cases = [
    ...casesOf(40, (n) => ({ document: `d${n % 10}` })),
    { id: 'open', input: `${REFUND}?`, must_include: 'x', split: 'dev' },
    { id: 'twin', input: `${REFUND.toUpperCase()}, please`, must_include: 'x' },
  ];
  const moves = await movesOf(
    { 'cases.jsonl': cases, 'docket.yaml': suiteWith({ cluster_by: 'document' }) },
    { heldOut: 0.8 },
  );
  expect(moves.twin).toBe('dev');
  expect(moves).not.toHaveProperty('open');
  for (let n = 10; n < 40; n++) expect(moves[`c${n}`]).toBe(moves[`c${n % 10}`]);
});

test('reports near-duplicates across splits, and takes a shared instruction for none', async () => {
  const instruction = 'You are a careful assistant, so read the whole of the question below and answer it in one word:';
  const cases = [
    ...casesOf(30, (n) => ({ input: `${instruction} topic${n} detail${n}` })),
    { id: 'a', input: REFUND, must_include: 'x', split: 'dev' },
    { id: 'b', input: `Hi! ${REFUND}`, must_include: 'x', split: 'Held Out.' },
  ];
  expect(await duplicateCases(setIn({ 'cases.jsonl': cases }).workspace)).toEqual([
    {
      across_splits: true,
      cases: [
        { id: 'a', split: 'dev' },
        { id: 'b', split: 'held_out' },
      ],
    },
  ]);
});

describeWithData('gsm8k', 'on distinct real questions', () => {
  test('finds a copy with one word changed, and hardly anything else', async () => {
    const file = readdirSync(publicData('gsm8k')).find((name) => name.endsWith('.jsonl'));
    const lines = readFileSync(publicData(`gsm8k/${file}`), 'utf8')
      .trim()
      .split('\n')
      .slice(0, 600);
    const questions = lines.map((line) => JSON.parse(line).question);
    const copies = questions.slice(0, 100).map((text) => text.replace(/ \w+ /, ' changed '));
    const inputs = [...questions, ...copies];
    const groups = await duplicateCases(
      setIn({ 'cases.jsonl': casesOf(inputs.length, (n) => ({ input: inputs[n] })) }).workspace,
    );
    const planted = groups.filter(({ cases }) => Number(cases[1].id.slice(1)) >= questions.length);
    expect(planted.length).toBeGreaterThanOrEqual(98);
    expect(groups.length - planted.length).toBeLessThanOrEqual(1);
  });
});

test.each([
  [
    'a.csv',
    '\uFEFFMy cases\r\nID;Input;Must Include\r\n007;"é;\r\nb";x\r\n\r\n',
    '\uFEFFMy cases\r\nID;Input;Must Include;split\r\n007;"é;\r\nb";x;held_out\r\n\r\n',
  ],
  [
    'a.csv',
    'Split,id,input,must_include\n,a,"q",x\ndev,b,r,y',
    'Split,id,input,must_include\nheld_out,a,"q",x\ndev,b,r,y',
  ],
  ['a.tsv', 'id\tinput\tmust_include\tnote\na\tq\tx\n', 'id\tinput\tmust_include\tnote\tsplit\na\tq\tx\t\theld_out\n'],
  [
    'a.jsonl',
    '{"id":"a","input":12.50,"must_include":"x"}\n',
    '{"id":"a","input":12.50,"must_include":"x","split":"held_out"}\n',
  ],
  [
    'a.json',
    '[{"id": "a", "input": "q", "must_include": "x", "metadata": {"n": 1}}]',
    '[{"id": "a", "input": "q", "must_include": "x", "metadata": {"n": 1, "split": "held_out"}}]',
  ],
  [
    'a.yaml',
    '# mine\n- id: a\n  input: q\n  must_include: x # why\n',
    '# mine\n- id: a\n  input: q\n  must_include: x # why\n  split: held_out\n',
  ],
])('writes the split into %s, and leaves all else as it was', async (name, before, after) => {
  const { workspace, text } = setIn({ [name]: before, 'docket.yaml': suiteWith({ cases: name }) });
  await splitCases(workspace, undefined, { by: ANA, heldOut: 1 });
  expect(text(name)).toBe(after);
  expect((await diffCases(workspace)).edits).toEqual([]);
});

test("a workbook is never rewritten: its splits stand beside it, until the workbook's own change", async () => {
  const book = (split) =>
    workbook({
      rows: [
        ['id', 'input', 'must_include', 'split'],
        ['a', 'q', 'x', split],
      ],
    });
  const bytes = book(null);
  const set = setIn({ 'a.xlsx': bytes, 'docket.yaml': suiteWith({ cases: 'a.xlsx' }) });
  expect((await splitCases(set.workspace, undefined, { by: ANA, heldOut: 1 })).files).toEqual(['cases.splits']);
  expect(readFileSync(join(set.cwd, 'a.xlsx')).equals(bytes)).toBe(true);
  expect((await set.cases())[0].metadata.split).toBe('held_out');
  set.write({ 'a.xlsx': book('challenge') });
  expect((await set.cases())[0].metadata.split).toBe('challenge');
});

test('a dry run writes nothing, and a move that would break the suite is undone', async () => {
  const gate = { block_if: [{ metric: 'pass_rate', below: 0.5, where: { split: 'held_out' } }] };
  const set = setIn({
    'cases.jsonl': casesOf(2, (n) => (n ? { split: 'dev' } : { split: 'held_out' })),
    'docket.yaml': suiteWith({ gate }),
  });
  const before = set.text('cases.jsonl');
  expect(await rotateCases(set.workspace, undefined, { ids: ['c0'] })).toMatchObject({
    written: false,
    moves: [{ id: 'c0' }],
  });
  await expect(rotateCases(set.workspace, undefined, { ids: ['c0'], by: ANA })).rejects.toThrow('Nothing was changed');
  expect(set.text('cases.jsonl')).toBe(before);
  expect(existsSync(join(set.cwd, 'case-changelog'))).toBe(false);
});

test('rotation takes a fresh case of the same slice, and none from dev', async () => {
  const rows = [
    ['held_out', 'edge'],
    ['held_out', 'edge'],
    ['dev', 'edge'],
    [null, 'other'],
    [null, 'edge'],
  ];
  const { workspace } = setIn({ 'cases.jsonl': casesOf(5, (n) => ({ split: rows[n][0], slice: rows[n][1] })) });
  const rotated = async (id) =>
    (await rotateCases(workspace, undefined, { ids: [id], by: ANA })).moves.map(({ id, to }) => `${id} ${to}`);
  expect(await rotated('c0')).toEqual(['c0 dev', 'c4 held_out']);
  expect(await rotated('c1')).toEqual(['c1 dev', 'c3 held_out']);
  expect(await rotated('c4')).toEqual(['c4 dev']);
});
