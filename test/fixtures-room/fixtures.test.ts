import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fixtureNames, resolveFixture } from '../../src/cases/fixtures/references';
import { sha256 } from '../../src/common/hash';
import { openFixtures } from '../../src/engine/fixtures';
import { folderWith, writeFiles } from '../support/folders';
import { closedAfter } from '../support/systems';

function newCache() {
  const held = new Map();
  return { held, get: async (key) => held.get(key), put: async (key, value) => void held.set(key, value) };
}

const PREPARE = `
const { appendFileSync, readFileSync } = require('node:fs');
export default async ({ path, media_type }) => {
  appendFileSync(__dirname + '/calls', 'x');
  const text = readFileSync(path, 'utf8');
  if (text === 'broken') throw new Error('no pages');
  if (text === 'endless') await new Promise(() => {});
  return text === 'blank' ? null : { text, media_type };
};`;

const callsIn = (dir) => readFileSync(join(dir, 'calls'), 'utf8').length;
const failure = (message) => ({ error: { kind: 'fixture', message: expect.stringContaining(message) } });

test('references are found in values, in running text and in depth', () => {
  const value = {
    whole: 'fixture://März 2026/a b.pdf',
    text: 'Compare fixture://a.png, (fixture://b.png) and fixture://a.png.',
    deep: [{ question: 'fixture://c.pdf is it like d.pdf' }, 3, null, 'fixture://'],
  };
  expect(fixtureNames(value)).toEqual(['März 2026/a b.pdf', 'a.png', 'b.png', 'c.pdf']);
});

test('a reference resolves inside its folder only', () => {
  const root = folderWith({ 'docs/sub/a.txt': 'a', 'private.txt': 'p' });
  const dir = join(root, 'docs');
  symlinkSync(root, join(dir, 'out'));
  symlinkSync(join(dir, 'sub'), join(dir, 'in'));
  expect(resolveFixture(dir, 'sub\\a.txt')).toBe(join(dir, 'sub/a.txt'));
  expect(readFileSync(resolveFixture(dir, 'in/a.txt'), 'utf8')).toBe('a');
  for (const name of [
    '../private.txt',
    '..\\private.txt',
    join(root, 'private.txt'),
    'C:\\a.txt',
    'out/private.txt',
    '.',
  ]) {
    expect(() => resolveFixture(dir, name)).toThrow('outside the fixtures folder');
  }
});

test('prepare runs once per content and version, also when asked at once or by a later run', async () => {
  const dir = folderWith({ 'ocr.ts': PREPARE, 'docs/a.pdf': 'same', 'docs/b.pdf': 'same', 'docs/c.pdf': 'blank' });
  const cache = newCache();
  const hashes = { 'a.pdf': sha256('same'), 'b.pdf': sha256('same'), 'c.pdf': sha256('blank') };
  const run = async (version) => {
    const fixtures = closedAfter(await openFixtures({ dir: 'docs', prepare: 'ocr.ts' }, dir, version, cache));
    return (await Promise.all([1, 2, 3].map(() => fixtures.forCase(hashes))))[2].fixtures;
  };
  const first = await run('v1');
  expect(first['b.pdf']).toMatchObject({
    path: join(dir, 'docs/b.pdf'),
    prepared: { text: 'same', media_type: 'application/pdf' },
  });
  expect(first['c.pdf'].prepared).toBeNull();
  expect([await run('v1'), callsIn(dir)]).toEqual([first, 2]);
  await run('v2');
  expect(callsIn(dir)).toBe(4);
});

test.each([
  ['broken', 'no pages'],
  ['endless', 'no result within'],
])('a fixture that is %s gives an error that is not cached', async (text, message) => {
  const dir = folderWith({ 'ocr.ts': PREPARE, 'a.pdf': text });
  const cache = newCache();
  const fixtures = closedAfter(await openFixtures({ dir: '.', prepare: 'ocr.ts', timeout_s: 1 }, dir, 'v1', cache));
  for (const _ of [1, 2]) expect(await fixtures.forCase({ 'a.pdf': sha256(text) })).toEqual(failure(message));
  expect([callsIn(dir), cache.held.size]).toEqual([2, 0]);
});

test('without prepare a text file is its text, and a missing, changed or undecodable file is an error', async () => {
  const latin1 = new Uint8Array([0x4d, 0xe4]);
  const dir = folderWith({ 'a.md': '\uFEFFHallo', 'b.pdf': 'one', 'c.txt': latin1 });
  const { forCase } = await openFixtures({ dir: '.' }, dir, '', newCache());
  const { fixtures } = await forCase({ 'a.md': sha256('\uFEFFHallo'), 'b.pdf': sha256('one') });
  expect([fixtures['a.md'].prepared, fixtures['b.pdf'].prepared]).toEqual(['Hallo', undefined]);
  expect(await forCase({ 'gone.pdf': null })).toEqual(failure('gone.pdf'));
  expect(await forCase({ 'c.txt': sha256(latin1) })).toEqual(failure('not UTF-8'));
  writeFiles(dir, { 'b.pdf': 'other' });
  expect(await forCase({ 'b.pdf': sha256('one') })).toEqual(failure('changed since the run began'));
  rmSync(join(dir, 'b.pdf'));
  expect(await forCase({ 'b.pdf': sha256('one') })).toEqual(failure('no such file'));
});

test('a prepare that does not load is bad input', async () => {
  const opening = openFixtures({ dir: '.', prepare: 'ocr.ts' }, folderWith(), '', newCache());
  await expect(opening).rejects.toMatchObject({ name: 'InputError', message: 'ocr.ts: There is no such file.' });
});
