import { parseJson } from '../../src/common/json';
import { answerWith, conversation, grade, gradeAll, outcome } from '../support/graders';

describe('equals', () => {
  test.each([
    [' Lisbon\n', 'Lisbon', 'pass'],
    ['lisbon', 'Lisbon', 'fail'],
    ['Cafe\u0301', 'Café', 'pass'],
    ['x²', 'x2', 'fail'],
    [false, false, 'pass'],
    [0, 0, 'pass'],
    ['false', false, 'pass'],
    [0, false, 'fail'],
    ['', 'Lisbon', 'fail'],
    [731, '00731', 'fail'],
    [parseJson('12.50'), 12.5, 'pass'],
    [parseJson('12345678901234567891'), parseJson('12345678901234567890'), 'fail'],
    ['{"b":1.0,"a":[" x"]}', { a: ['x'], b: 1 }, 'pass'],
    ['{"a":1,"b":2}', { a: 1 }, 'fail'],
    ['{"a":"1"}', { a: 1 }, 'fail'],
    ['not JSON', { a: 1 }, 'fail'],
  ])('%j against %j: %s', async (output, reference, verdict) => {
    expect(await outcome({ type: 'equals' }, output, reference)).toBe(verdict);
  });

  test('takes options, and says what it saw', async () => {
    expect(await outcome({ type: 'equals', ignore_case: true }, 'STRASSE', 'Straße')).toBe('pass');
    expect(await outcome({ type: 'equals', match: 'any' }, 'b', ['a', 'b'])).toBe('pass');
    expect(await outcome({ type: 'equals', output: 'a', value: null }, { a: 'null' })).toBe('fail');
    expect(await grade({ type: 'equals' }, 'Porto', 'Lisbon')).toEqual({
      grader: 'g',
      verdict: 'fail',
      by: 'code',
      reason: 'The output is "Porto", not "Lisbon".',
      expected: 'Lisbon',
      actual: 'Porto',
    });
  });
});

test.each([
  [{ type: 'contains', value: 'Lisbon' }, 'In Lisbon.', 'pass'],
  [{ type: 'contains', value: 'Lisbon' }, 'in lisbon', 'fail'],
  [{ type: 'contains', value: 'Lisbon' }, '', 'fail'],
  [{ type: 'contains', value: 'Lisbon' }, 'Lis', 'fail'],
  [{ type: 'contains', value: 'Lisbon', ignore_case: true }, 'LISBON', 'pass'],
  [{ type: 'contains', value: ['a', 'z'] }, 'abc', 'fail'],
  [{ type: 'contains', value: ['a', 'z'], match: 'any' }, 'abc', 'pass'],
  [{ type: 'contains', value: 'b', at_start: true }, 'abc', 'fail'],
  [{ type: 'contains', value: 'a', at_start: true }, ' abc', 'pass'],
  [{ type: 'one_of', value: ['EUR', 'USD'] }, 'USD', 'pass'],
  [{ type: 'one_of', value: ['EUR', 'USD'] }, 'US', 'fail'],
  [{ type: 'regex', value: '^\\d+$' }, '12', 'pass'],
  [{ type: 'regex', value: '^b' }, 'a\nb', 'fail'],
  [{ type: 'regex', value: '^B', flags: 'im' }, 'a\nb', 'pass'],
  [{ type: 'regex', value: '^\\p{Lu}' }, 'Élan', 'pass'],
  [{ type: 'regex', value: '^$' }, '', 'pass'],
  [{ type: 'similarity', value: 'Lisbon' }, 'Lisbom', 'pass'],
  [{ type: 'similarity', value: 'Lisbon' }, 'Porto', 'fail'],
  [{ type: 'similarity', value: 'abcde', threshold: 0.2 }, 'axxxx', 'pass'],
  [{ type: 'similarity', value: 'kitten', max_distance: 3 }, 'sitting', 'pass'],
  [{ type: 'similarity', value: 'kitten', max_distance: 2 }, 'sitting', 'fail'],
  [{ type: 'similarity', value: 'Lisbon', max_distance: 9 }, '', 'fail'],
  [{ type: 'similarity', value: ['x', 'The Beatles'], measure: 'containment' }, 'beatles!', 'pass'],
  [{ type: 'similarity', value: 'Lisbon', measure: 'containment' }, 'The.', 'fail'],
])('%j on %j: %s', async (grader, output, verdict) => {
  expect(await outcome(grader, output)).toBe(verdict);
});

test.each(['characters', 'words', 'containment'])('similarity by %s reads other scripts', async (measure) => {
  const grader = { type: 'similarity', measure, threshold: 1, value: '注文は明日届きます' };
  expect(await outcome(grader, '注文は明日届きます')).toBe('pass');
  expect(await outcome(grader, '注文は昨日届きました')).toBe('fail');
  expect(await outcome({ ...grader, threshold: 0.1 }, '')).toBe('fail');
});

describe('common keys', () => {
  test('extract takes group 1 of the last match', async () => {
    expect(await outcome({ type: 'equals', extract: 'A: (.*)' }, 'A: 1\nA: 2', '2')).toBe('pass');
    expect(await outcome({ type: 'equals', extract: '\\d*' }, '1 and 22.', '22')).toBe('pass');
  });

  test.each([
    ['{"a":{"b":[1,2]}}', 'pass'],
    ['```json\n{"a":{"b":[1,2]}}\n```\n', 'pass'],
    ['Here it is: {"a":{"b":[1,2]}}', 'fail'],
    ['{"a":{"b":[1,', 'fail'],
    ['['.repeat(50_000) + ']'.repeat(50_000), 'fail'],
  ])('a path into text %#', async (output, verdict) => {
    expect(await outcome({ type: 'equals', output: 'a.b.1', reference: 'n' }, output, { n: 2 })).toBe(verdict);
  });

  test('not inverts, but nothing found fails either way', async () => {
    const grader = { type: 'contains', value: 'refund', not: true };
    expect(await outcome(grader, 'A refund')).toBe('fail');
    expect(await outcome(grader, 'No')).toBe('pass');
    expect(await outcome({ ...grader, output: 'constructor' }, '{}')).toBe('fail');
    expect(await outcome({ ...grader, extract: 'A: (.*)' }, 'No')).toBe('fail');
  });

  test('turn picks the reply and its reference', async () => {
    const graders = { first: { type: 'equals', turn: 1 }, last: { type: 'equals' } };
    const fields = { input: ['a', 'b'], turns: [{ reference: 'one' }, {}], reference: 'two' };
    const verdicts = await gradeAll({ graders }, fields, conversation({ output: 'one' }, { output: 'three' }));
    expect(verdicts.map(({ verdict }) => verdict)).toEqual(['pass', 'fail']);
    expect((await gradeAll({ graders }, fields, answerWith({ output: 'two' })))[0].verdict).toBe('error');
  });

  test('a long value is clipped, and never inside a card number', async () => {
    const { actual, reason } = await grade({ type: 'equals' }, `${'word '.repeat(97)}4111 1111 1111 1111 end`, 'x');
    expect(actual).toMatch(/word…$/);
    expect(reason.length).toBeLessThan(200);
  });

  test.each([
    { type: 'regex', value: '^(a+)+$', not: true },
    { type: 'equals', value: 'a', extract: 'a*a*a*a*a*a*a*a*a*a*a*a*b' },
    { type: 'json_schema', output: 'text', schema: { pattern: '^(a|a)*$' } },
  ])('a pattern that would hang is an error: %j', async (grader) => {
    const text = `${'a'.repeat(200)}!`;
    const { verdict, reason } = await grade(grader, grader.output ? { text } : text);
    expect([verdict, reason]).toEqual(['error', expect.stringContaining('took too long')]);
  });
});
