import fc from 'fast-check';
import { parse } from 'lossless-json';
import { canonicalJson, ExactNumber, parseJson, readNumber, repeatsKey, stringifyJson } from '../../src/common/json';
import { valueAt, valuesAt } from '../../src/common/path';
import { readChoice, readClaims, UnclearReply } from '../../src/graders/judges/reply';
import { embeddedObjects, readJsonText } from '../../src/graders/reading/json-text';
import { expectNoHang, jsonWith, ODD_KEYS, textOf } from '../support/fuzz';
import { seeded } from '../support/seeded';

const check = (...parts) => fc.assert(fc.property(...parts), seeded(500));

const TOKENS = ['{', '}', '[', ']', '"', ':', ',', '\\', '```', 'json', '1.50', '1e999', 'null', ' ', '"a":'];
const literals = fc
  .stringMatching(/^-?[1-9]\d{0,22}(\.\d{1,22})?([eE][+-]?\d{1,3})?$/)
  .map((text) => new ExactNumber(text));
const { value: values, object: objects } = jsonWith(['a', 'b', '0', 'é'], fc.oneof(literals, textOf(...TOKENS)));

test('JSON keeps every key and digit, however often it is written and read', () => {
  check(values, fc.constantFrom(undefined, 2), (value, indent) => {
    const text = canonicalJson(value);
    expect(canonicalJson(parseJson(text))).toBe(text);
    expect(canonicalJson(parseJson(stringifyJson(value, indent)))).toBe(text);
  });
});

test('a long text, whatever it holds, changes nothing about how the JSON around it is read', () => {
  const texts = textOf(...TOKENS, ':1.50,', '-0]');
  const numbers = fc.oneof(literals.map(String), fc.constantFrom('-0', '-0.0', '7', '12345678901234567890'));
  const ends = fc.tuple(texts, texts);
  const items = fc.array(fc.oneof(numbers, ends, values.map(canonicalJson)), { maxLength: 5 });
  check(items, (parts) => {
    const written = (filler) =>
      `[${parts.map((part) => (Array.isArray(part) ? JSON.stringify(part.join(filler)) : part)).join(' ,')}]`;
    const [short, long] = ['<x>', `<${'x'.repeat(10_000)}>`];
    const read = canonicalJson(parseJson(written(long))).replaceAll(long, short);
    expect(read).toBe(canonicalJson(parseJson(written(short))));
    if (!parts.includes('-0')) expect(read).toBe(canonicalJson(parse(written(short), null, readNumber)));
  });
});

test('a key is found to repeat when it does, whatever the texts hold', () => {
  const repeats = (text) => repeatsKey(text, parseJson(text));
  check(values, values, fc.constantFrom(undefined, 2), (one, other, indent) => {
    const [first, second] = [stringifyJson(one, indent), stringifyJson(other, indent)];
    expect([repeats(`{"a":${first},"b":${second}}`), repeats(`[{"a":${first},"a":${second}}]`)]).toEqual([false, true]);
  });
});

test('JSON is found bare, in a code block and among prose', () => {
  check(objects, (value) => {
    const text = canonicalJson(value);
    const found = [readJsonText(` ${text}\n`), readJsonText(`\`\`\`json\n${text}\n\`\`\``)];
    found.push(...embeddedObjects(`So {this} is it: ${text}. Done }`).map((one) => one.value));
    expect(found.map(canonicalJson)).toEqual([text, text, text]);
  });
});

test('what is found in any text is JSON that stands in it', () => {
  check(textOf(...TOKENS, '{}', '{"a":1}'), (text) => {
    if (readJsonText(text) !== undefined && !text.includes('```')) JSON.parse(text.trim());
    for (const { source } of embeddedObjects(text))
      expect([text.includes(source), typeof JSON.parse(source)]).toEqual([true, 'object']);
  });
});

test('a path finds only what the value itself holds', () => {
  const paths = fc.array(fc.constantFrom('a', 'b', '0', '-1', '*', 'digits', ...ODD_KEYS), {
    minLength: 1,
    maxLength: 3,
  });
  check(values, paths, (value, steps) => {
    const found = valuesAt(value, steps.join('.'));
    if (!steps.includes('*')) expect(found[0]).toBe(valueAt(value, steps.join('.')));
    for (const one of found.filter((item) => item !== undefined)) {
      expect(typeof one).not.toBe('function');
      expect(canonicalJson(value)).toContain(canonicalJson(one));
    }
  });
});

describe("a judge's reply", () => {
  const clear = (read) => {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof UnclearReply)) throw error;
    }
  };
  const choiceIn = (output) => clear(() => readChoice({ output }, '', ['pass', 'fail']).choice);
  const [PASS, FAIL] = ['{"verdict":"pass"}', '{"verdict": "fail"}'];

  test('keeps its verdict, whatever its rationale says', () => {
    check(textOf(...TOKENS, PASS, FAIL), fc.constantFrom('pass', 'fail'), (rationale, verdict) => {
      expect(choiceIn(JSON.stringify({ rationale, verdict }))).toBe(verdict);
    });
  });

  test('is no pass when it also says fail', () => {
    const around = textOf(...TOKENS, PASS, '"verdict":', '"pass"');
    check(around, around, (before, after) => expect(choiceIn(`${before}${FAIL}${after}`)).not.toBe('pass'));
  });

  test('of any shape gives a verdict or is unclear', () => {
    const keys = ['verdict', 'rationale', 'claims', 'claim', 'supported'];
    check(jsonWith(keys, fc.constantFrom('pass', ' FAIL', 'maybe')).value, fc.boolean(), (value, asText) => {
      const output = asText ? `Well: ${JSON.stringify(value)}` : value;
      expect(['pass', 'fail', undefined]).toContain(choiceIn(output));
      for (const { supported } of clear(() => readClaims({ output }, '')) ?? [])
        expect(typeof supported).toBe('boolean');
    });
  });

  test('holds nothing up, however long', () => {
    expectNoHang(choiceIn, ['{"', '[', '{"verdict":"pass"}', '"verdict"', ' ', '{"a":', '1', '\\', '{']);
  });
});
