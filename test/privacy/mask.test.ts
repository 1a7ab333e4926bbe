import { sha256 } from '../../src/common/hash';
import { createMask } from '../../src/privacy/mask';
import { namedPatterns, patternsNamedBy } from '../../src/privacy/patterns';
import { findPersonalData } from '../support/patterns';

const mask = createMask();

test.each([
  ['Card 4111111111111111.', 'Card [card-number].'],
  ['4111 1111 1111 1111', '[card-number]'],
  ['4111–1111–1111–1111', '[card-number]'],
  ['4111.1111.1111.1111', '[card-number]'],
  ['4 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1', '[card-number]'],
  ['４１１１　１１１１　１１１１　１１１１', '[card-number]'],
  ['3782 822463 10005', '[card-number]'],
  ['order 7731 5555-5555-5555-4444 12 26 123', 'order 7731 [card-number] 12 26 123'],
  ['1.4111111111111111', '1.4111111111111111'],
  ['"a\\n4111111111111111"', '"a\\n[card-number]"'],
  ['card4111111111111111', 'card[card-number]'],
  ['4111111111111111,5555555555554444', '[card-number],[card-number]'],
  ['Pay DE89 3704 0044 0532 0130 00 now', 'Pay [iban] now'],
  ['gb82west12345698765432', '[iban]'],
  ['BE68 5390 0754 7034 from me', '[iban] from me'],
  ['Write to <jo.o+x@mail.example.com>.', 'Write to <[email]>.'],
  ['josé@example.org', '[email]'],
  ['Call +44 20 7946 0958.', 'Call [phone].'],
  ['+1 (415) 555-0132', '[phone]'],
  ['(415) 555-0132 or 415.555.0132', '[phone] or [phone]'],
  ['020 7946 0958', '[phone]'],
  ['06 39 98 12 34', '[phone]'],
  ['my phone number is 4155550132', 'my phone number is [phone]'],
])('%s becomes %s', (text, masked) => expect(mask(text)).toBe(masked));

test.each([
  '4111 1111 1111 1112',
  'DE89 3704 0044 0532 0130 01',
  '2024-01-15 2024-02-10 01-02-2024 10:30 01.02.2024',
  '2024-01-15T10:30:00.123+01:00 1705314600123 20240115103000',
  '2021 2022 2023 2024 2025 2026',
  '$1,234,567.89 +1234567.89 +1 000 000 000 -782179.43 1 234 567 890',
  'INV-2024-001234 billing-014 order 4155550132 run-20261225-173426-ab12',
  'ab4111111111111111cdef0123456789',
  '41111111-1111-1111-8111-111111111111',
  '192.168.100.2001 zod@4.6.7 logo@2x.png @mention',
])('leaves %s alone', (text) => expect(mask(text)).toBe(text));

test('leaves hashes and trace ids alone', () => {
  const ids = Array.from({ length: 3000 }, (_, at) => sha256(`${at}`)).flatMap((hash) => [
    hash,
    hash.slice(0, 32),
    hash.slice(0, 12),
  ]);
  expect(ids.filter((id) => mask(id) !== id)).toEqual([]);
});

test.each(['1', '1 ', '4111 ', 'a', 'a@', 'a.', '+1', 'DE89 ', '0.'])('gets through a long run of %j', (piece) => {
  expect(mask(`${piece.repeat(30_000)} jo@example.com`)).toMatch(/\[email\]$/);
});

test("the suite's own patterns, and one that would hang", () => {
  expect(createMask({ ticket: 'TK-\\d+' })('tk-12 of jo@example.com')).toBe('[ticket] of [email]');
  expect(createMask({ slow: '(a+)+$' })(`${'a'.repeat(60)}!`)).toMatch(/^\[withheld/);
});

test('finds the kinds of personal data', () => {
  expect(findPersonalData('jo@example.com, 4111 1111 1111 1111')).toEqual(['card-number', 'email']);
  expect(findPersonalData('Where is my invoice?')).toEqual([]);
});

test.each([
  ['<card-number pattern>', ['card-number']],
  ['<credit_card_number_pattern>', ['card-number']],
  ['<E-mail address pattern>', ['email']],
  ['<IBAN>', ['iban']],
  ['<phone-number pattern>', ['phone']],
  ['<passport pattern>', []],
  ['<b>', undefined],
  ['email', undefined],
])('%s names %j', (item, names) => {
  expect(patternsNamedBy(item, namedPatterns())?.map(({ name }) => name)).toEqual(names);
});
