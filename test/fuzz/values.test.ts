import fc from 'fast-check';
import { readList } from '../../src/cases/expectation';
import { fixtureNames, replaceReferences, resolveFixture } from '../../src/cases/fixtures/references';
import { readYesNo } from '../../src/files/yes-no';
import { durationMs, numberOf } from '../../src/gate/rules/limits';
import { gateSchema } from '../../src/gate/schema';
import { createDateReader } from '../../src/graders/reading/dates';
import { createNumberReader } from '../../src/graders/reading/decimals';
import { folderWith } from '../support/folders';
import { expectNoHang, jsonWith, refusal, textOf } from '../support/fuzz';
import { seeded } from '../support/seeded';

const check = (...parts) => fc.assert(fc.property(...parts), seeded(500));

describe.each(['en-US', 'de-DE', 'fr-FR', 'de-CH', 'en-IN'])('in %s', (locale) => {
  const readNumber = createNumberReader(locale);
  const readDate = createDateReader(locale);

  test('an amount reads back with every digit', () => {
    const formats = [
      {},
      { style: 'currency', currency: 'USD', currencyDisplay: 'narrowSymbol' },
      { useGrouping: false },
    ].map((options) => new Intl.NumberFormat(locale, { minimumFractionDigits: 2, ...options }));
    check(fc.bigInt(-(10n ** 24n), 10n ** 24n), fc.nat(2), (cents, format) => {
      const amount = readNumber(formats[format].format(`${cents}e-2`));
      expect(amount?.times(100).toFixed()).toBe(String(cents));
    });
  });

  test('other text is no number, or one with the digits that it shows', () => {
    check(textOf(...`0 1 7 000 123 . , ' - + − ( ) $ € R$ %`.split(' '), ' '), (text) => {
      const digits = (written) => written.replace(/\D/g, '').replace(/^0+|0+$/g, '');
      const number = readNumber(text);
      if (number && !/e/i.test(text)) expect(digits(number.toFixed())).toBe(digits(text));
    });
  });

  test('a date reads back', () => {
    const formats = ['short', 'medium', 'long', 'full'].map(
      (dateStyle) => new Intl.DateTimeFormat(locale, { dateStyle, timeZone: 'UTC' }),
    );
    check(fc.nat(36_000), fc.nat(3), (day, format) => {
      const date = new Date(day * 86_400_000);
      expect(readDate(formats[format].format(date))).toEqual([date.toISOString().slice(0, 10)]);
    });
  });

  test('other text is no date, or days that exist', () => {
    check(textOf(...'0 1 02 29 31 2023 2024 0000 feb März mon T10:00 Z / - . , th'.split(' '), ' '), (text) => {
      for (const day of readDate(text)) expect(new Date(day).toISOString()).toBe(`${day}T00:00:00.000Z`);
    });
  });
});

test('a yes or no ignores case and outer space, and no structure is either', () => {
  check(
    fc.mixedCase(fc.constantFrom('yes', 'true', 'no', 'false')),
    fc.constantFrom('', ' ', '\u00a0'),
    (word, pad) => {
      expect(readYesNo(`${pad}${word}${pad}`)).toBe(/^[yt]/i.test(word));
    },
  );
  check(jsonWith(['yes']).object, (value) => expect(readYesNo(value)).toBeUndefined());
});

test('a list reads the same with separators, as JSON in a cell, and as a list', () => {
  const items = textOf('a', 'b c', '"', ',', '|', '\\', ']', '0.10')
    .map((item) => item.replace(/[;[]/g, '').trim())
    .filter(Boolean);
  const read = (value) => readList('must_include', value, /;/, (message) => expect(message).toBeUndefined());
  check(fc.array(items), (list) => {
    for (const value of [`${list.join(' ; ')};`, JSON.stringify(list), list]) expect(read(value)).toEqual(list);
  });
  check(fc.oneof(jsonWith([]).value, textOf('[', ']', '"', '{', '}', ',', ';', 'a', '1')), (value) => {
    for (const item of readList('must_include', value, /;/, () => undefined)) expect(item).toMatch(/^\S(.*\S)?$/s);
  });
});

test('a fixture is found in text, and no name leads out of its folder', () => {
  check(fc.stringMatching(/^\w[\w/.-]{0,9}\.pdf$/), fc.constantFrom('', '.', '),', '" now'), (name, after) => {
    expect(fixtureNames({ text: [`See fixture://${name}${after}`, ` fixture://${name} `] })).toEqual([name]);
    expect(replaceReferences(`See fixture://${name}${after}`, () => '$&')).toBe(`See $&${after}`);
  });
  const dir = folderWith({ 'a/b.txt': '' });
  check(textOf('fixture://', '..', '.', '/', '\\', 'a', 'b.txt', 'C:', '~', '%2e'), (name) => {
    let path;
    try {
      path = resolveFixture(dir, name);
    } catch (error) {
      return refusal(error);
    }
    expect(path.slice(0, dir.length + 1)).toBe(`${dir}/`);
  });
});

test('a duration or limit that the gate takes is a finite number, and reads back', () => {
  check(textOf(...'0 1 99 . - e % d h m s y days'.split(' '), ' ', '9'.repeat(400)), (text) => {
    if (gateSchema.safeParse({ review_within: text }).success) expect(durationMs(text)).toBeLessThan(3.2e11);
    for (const test of ['above', 'drops']) {
      const taken = gateSchema.safeParse({ block_if: [{ metric: 'own', [test]: text }] }).success;
      if (taken) expect(Math.abs(numberOf(text))).toBeLessThan(Infinity);
    }
  });
  check(fc.integer({ min: 1, max: 3650 }), (count) => {
    expect([`${count}d`, `${count} hours`].map(durationMs)).toEqual([count * 86_400_000, count * 3_600_000]);
    expect(numberOf(`${count / 10}%`)).toBeCloseTo(count / 1000, 12);
  });
});

test('long text holds none of them up', () => {
  const readers = [createNumberReader(), createDateReader(), readYesNo, durationMs, fixtureNames];
  const readAll = (text) => [readers.map((read) => read(text)), readList('action', text, /;/, () => undefined)];
  expectNoHang(readAll, ['1', ' ', '["', ';', 'fixture://', '.', '1,000']);
});
