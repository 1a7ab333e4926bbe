import fc from 'fast-check';
import { createMask } from '../../src/privacy/mask';
import { namedPatterns } from '../../src/privacy/patterns';
import { expectNoHang, textOf } from '../support/fuzz';
import { findPersonalData } from '../support/patterns';
import { seeded } from '../support/seeded';

const mask = createMask();
const TOKENS = ['4111', '1', '0', ' ', '-', '.', '+49', '(', '@', 'a', 'a@b.', 'DE89', 'call ', '\\n', '４', '😀'];

test('every match lies within the text, and text without one stays as it is', () => {
  const property = fc.property(textOf(...TOKENS, '4111 1111 1111 1111', 'ana@example.org'), (text) => {
    const spans = namedPatterns().flatMap(({ find }) => find(text));
    for (const { start, end } of spans) expect(start >= 0 && start < end && end <= text.length).toBe(true);
    expect(mask(text) === text).toBe(spans.length === 0);
  });
  fc.assert(property, seeded(1000));
});

test.each([
  ['card-number', ['4111 1111 1111 1111', '4111-1111-1111-1111', '378282246310005']],
  ['iban', ['DE89 3704 0044 0532 0130 00', 'gb82west12345698765432']],
  ['email', ['ana.lópez+bills@example.org']],
  ['phone', ['+49 30 901820', '(212) 555-0123']],
])('%s is found and masked whatever stands around it', (name, secrets) => {
  const around = textOf(...TOKENS);
  const property = fc.property(around, fc.constantFrom(...secrets), around, (before, secret, after) => {
    const text = `${before} is: ${secret}, so ${after}`;
    expect(findPersonalData(text)).toContain(name);
    expect(mask(text)).toMatch(/ is: \[[a-z-]+\], so /);
  });
  fc.assert(property, seeded(300));
});

test('long text holds no pattern up', () => {
  expectNoHang(mask, ['1', '1 ', '1.', 'a', '@', 'a@b.', 'f1', '+1', 'call ', ' ']);
});
