import { crc32 } from 'node:zlib';
import { replaceReferences } from '../cases/fixtures/references';
import { originalOf } from '../cases/provenance';
import { isHeldOut } from '../cases/splits';
import { asText, isJsonObject, type Json } from '../common/json';
import type { Case, LoadedCase } from '../model/case';
import { subjectOf } from '../model/conversation';

// MinHash with banding: only texts that share a band are compared, so the time grows with the number of texts.

/** The share of their words and word pairs that two near-duplicates have in common. */
const LIKENESS = 0.7;
const BANDS = 16;
const HASHES_PER_BAND = 3;
const COMPARED_PER_BAND = 4;
const MOST_FEATURES = 512;
const COUNTERS = 1 << 22;
const FEWEST_FOR_BOILERPLATE = 20;

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const WORD = new RegExp(
  String.raw`[${UNSPACED}\p{S}]|(?:(?<!\S)-(?=\d))?(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])+`,
  'gu',
);

/** The texts and numbers in a value, whatever the order of its keys. */
export function leavesOf(value: Json): string[] {
  if (Array.isArray(value)) return value.flatMap(leavesOf);
  if (!isJsonObject(value)) return value === null ? [] : [asText(value)];
  return Object.keys(value)
    .sort()
    .flatMap((key) => leavesOf(value[key] ?? null));
}

/** An input's words, without letter case, spacing and punctuation. A fixture counts by its content, not its name. */
export function wordsOf(input: Json, fixtures: LoadedCase['fixtures'] = {}): string {
  const content = (name: string) => (Object.hasOwn(fixtures, name) && fixtures[name]) || name;
  const text = leavesOf(input)
    .map((leaf) => replaceReferences(leaf, content))
    .join(' ');
  return text.normalize('NFKC').toLowerCase().match(WORD)?.join(' ') ?? text;
}

export const wordsOfCase = (loaded: LoadedCase) => wordsOf(subjectOf(loaded.case), loaded.fixtures);

/** MurmurHash3's finaliser, which makes many independent hashes of one. */
function mix(value: number): number {
  const first = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return second ^ (second >>> 16);
}

function featuresOf(words: string): Int32Array {
  const features = new Set<number>();
  let last: number | undefined;
  for (const word of words.split(' ')) {
    const hash = crc32(word);
    features.add(mix(hash));
    if (last !== undefined) features.add(mix(mix(last) + hash));
    last = hash;
  }
  return Int32Array.from(features).sort();
}

/** Without what most texts share, such as an instruction before each question, which would make them all alike. */
function tellingFeatures(texts: string[]): Int32Array[] {
  const all = texts.map(featuresOf);
  if (texts.length < FEWEST_FOR_BOILERPLATE) return all.map((features) => features.subarray(0, MOST_FEATURES));
  const counts = new Uint32Array(COUNTERS);
  const slot = (feature: number) => feature & (COUNTERS - 1);
  for (const features of all) for (const feature of features) counts[slot(feature)] = (counts[slot(feature)] ?? 0) + 1;
  const most = Math.max(FEWEST_FOR_BOILERPLATE, texts.length / 2);
  return all.map((features) => features.filter((one) => (counts[slot(one)] ?? 0) < most).subarray(0, MOST_FEATURES));
}

function areAlike(a: Int32Array, b: Int32Array): boolean {
  let shared = 0;
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    const order = (a[i] as number) - (b[j] as number);
    if (order === 0) shared++;
    if (order <= 0) i++;
    if (order >= 0) j++;
  }
  return shared / (a.length + b.length - shared) >= LIKENESS;
}

function bandOf(features: Int32Array, band: number): number {
  let key = 0;
  for (let row = 1; row <= HASHES_PER_BAND; row++) {
    const salt = mix(band * HASHES_PER_BAND + row);
    let least = 0x7fffffff;
    for (const feature of features) least = Math.min(least, mix(feature ^ salt));
    key = mix(key + least);
  }
  return key;
}

/** Positions that were joined, directly or through others. */
class Groups {
  private readonly parents: Int32Array;

  constructor(size: number) {
    this.parents = Int32Array.from({ length: size }, (_, position) => position);
  }

  /** The lowest position of the group. */
  firstOf(position: number): number {
    const { parents } = this;
    let at = position;
    while (parents[at] !== at) at = parents[at] = parents[parents[at] as number] as number;
    return at;
  }

  join(one: number, other: number): void {
    const [a, b] = [this.firstOf(one), this.firstOf(other)];
    this.parents[Math.max(a, b)] = Math.min(a, b);
  }

  /** Joins the positions whose keys are equal and not `null`. Gives the first position of each key. */
  joinEqual(keys: (string | null)[]): Map<string, number> {
    const firsts = new Map<string, number>();
    for (const [position, key] of keys.entries()) {
      if (key === null) continue;
      if (!firsts.has(key)) firsts.set(key, position);
      this.join(position, firsts.get(key) ?? position);
    }
    return firsts;
  }

  /** Every group's items, in order. */
  of<Item>(items: Item[]): Item[][] {
    const groups: Item[][] = [];
    for (const [position, item] of items.entries()) {
      const first = this.firstOf(position);
      groups[first] ??= [];
      groups[first].push(item);
    }
    return groups.filter(Boolean);
  }
}

/** Groups the texts, as `wordsOf` gives them, that are the same or nearly so. */
export function nearDuplicates(texts: string[]): Groups {
  const groups = new Groups(texts.length);
  const distinct = groups.joinEqual(texts);
  const positions = [...distinct.values()];
  const features = tellingFeatures([...distinct.keys()]);
  const earlier = new Int32Array(features.length);
  for (let band = 0; band < BANDS; band++) {
    const lastWith = new Map<number, number>();
    for (const [index, own] of features.entries()) {
      if (own.length === 0) continue;
      const key = bandOf(own, band);
      let other = lastWith.get(key) ?? -1;
      earlier[index] = other;
      lastWith.set(key, index);
      for (let left = COMPARED_PER_BAND; left > 0 && other >= 0; left--, other = earlier[other] as number) {
        if (areAlike(own, features[other] as Int32Array))
          groups.join(positions[index] as number, positions[other] as number);
      }
    }
  }
  return groups;
}

/**
 * The cases whose inputs are the same or nearly so, in groups of two or more. A variant joins its original if only one
 * of them is held out, since it gives that one away.
 */
export function duplicateGroups(loaded: LoadedCase[]): Case[][] {
  const [groups, cases] = [nearDuplicates(loaded.map(wordsOfCase)), loaded.map((one) => one.case)];
  const places = new Map(cases.map(({ id }, at) => [id, at]));
  for (const [at, one] of cases.entries()) {
    const original = places.get(originalOf(one) ?? one.id) ?? at;
    if (isHeldOut(one) !== isHeldOut(cases[original] as Case)) groups.join(at, original);
  }
  return groups.of(cases).filter(({ length }) => length > 1);
}
