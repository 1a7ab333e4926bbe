import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { LIMITS } from '../../src/files/limits';
import { recordsOf, workbook } from '../support/files';
import { refusal } from '../support/fuzz';
import { seeded } from '../support/seeded';

const parquet = (name) => readFileSync(join(__dirname, '../files/parquet', name));
const rows = [
  ['id', 'input'],
  ['a', 'Hi'],
];

// Some damage makes the library loop until the time is up.
jest.replaceProperty(LIMITS, 'rowGroupMs', 2000);

test.each([
  ['a.xlsx', workbook({ name: 'Cases', rows }), 150],
  ['none.parquet', parquet('none.parquet'), 15],
  ['types.parquet', parquet('types.parquet'), 15],
])('%s with some bytes changed gives records or a refusal', async (name, whole, runs) => {
  let refused = 0;
  const changes = fc.array(fc.tuple(fc.nat(whole.length - 1), fc.nat(255)), { minLength: 1, maxLength: 8 });
  const property = fc.asyncProperty(changes, async (some) => {
    const bytes = Buffer.from(whole);
    for (const [at, byte] of some) bytes[at] = byte;
    if (!(await recordsOf(name, bytes).catch(refusal))) refused++;
  });
  await fc.assert(property, { ...seeded(runs), endOnFailure: true });
  expect(refused).toBeGreaterThan(0);
});
