// Parts of the generated grader: BLEU, GLEU and ROUGE, as promptfoo works them out.

export const OVERLAP = String.raw`
function gramsOf(words, length) {
  const counts = new Map();
  for (let at = 0; at + length <= words.length; at++) {
    const gram = words.slice(at, at + length).join(' ');
    counts.set(gram, (counts.get(gram) ?? 0) + 1);
  }
  return counts;
}

const sharedGrams = (own, theirs) => [...own].reduce((sum, [gram, count]) => sum + Math.min(count, theirs.get(gram) ?? 0), 0);

/** Words are split at white space only, so this is not sacreBLEU's value. */
TESTS.bleu = (text, { value, threshold = 0.5 }) => {
  const [own, ...references] = [text, value].flat().map((one) => lower(one).match(/\S+/g) ?? []);
  const logs = [1, 2, 3, 4].slice(0, own.length).map((length) => {
    const shared = references.map((words) => sharedGrams(gramsOf(own, length), gramsOf(words, length)));
    return Math.log(Math.max(...shared) / (own.length - length + 1) || 1e-7);
  });
  const gap = (length) => Math.abs(length - own.length);
  const [nearest] = references.map(({ length }) => length).sort((a, b) => gap(a) - gap(b) || a - b);
  const mean = logs.reduce((sum, log) => sum + log / logs.length, 0);
  const score = own.length === 0 ? 0 : Math.min(1, Math.exp(1 - nearest / own.length)) * Math.exp(mean);
  return { holds: score >= threshold, score };
};

/** Full stops at the end of a word do not count. */
TESTS.gleu = (text, { value, threshold = 0.5 }) => {
  const wordsOf = (one) => (lower(one).match(/\S+/g) ?? []).map((word) => word.replace(/(?<!\.)\.+$/, ''));
  const [own, ...references] = [text, value].flat().map(wordsOf).map((words) => (words.some(Boolean) ? words : []));
  const overLengths = (count) => [1, 2, 3, 4].reduce((sum, length) => sum + count(length), 0);
  const against = (words) =>
    overLengths((length) => sharedGrams(gramsOf(own, length), gramsOf(words, length))) /
    overLengths((length) => Math.max(0, Math.max(own.length, words.length) - length + 1));
  const score = own.length === 0 ? 0 : Math.max(...references.map(against));
  return { holds: score >= threshold, score };
};
`;

export const ROUGE = String.raw`
/** promptfoo's rouge-n is over single words. */
function rougeOfWords(rouge, texts) {
  const [own, theirs] = texts.map((one) => rouge.treeBankTokenize(lower(one)));
  const shared = sharedGrams(gramsOf(own, 1), gramsOf(theirs, 1));
  return shared && rouge.fMeasure(shared / own.length, shared / theirs.length, 1);
}

async function byRouge(text, { type, value, threshold = 0.75 }) {
  const loaded = await import('js-rouge').catch(() => {
    throw new Error(type + ' needs a package: npm install js-rouge');
  });
  const rouge = loaded.fMeasure ? loaded : loaded.default;
  const measure = () => (type === 'rouge-n' ? rougeOfWords(rouge, [text, value]) : rouge[type.at(-1)](text, value, { caseSensitive: false }));
  const score = /[^\s\x85]/.test(text) ? measure() : 0;
  return { holds: score >= threshold, score, seen: 'a score of ' + score };
}

Object.assign(TESTS, { 'rouge-n': byRouge, 'rouge-l': byRouge, 'rouge-s': byRouge });
`;
