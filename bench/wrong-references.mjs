// Makes ten of GSM8K's references wrong, and counts those that `cases status` finds. docs/case-set.md has the figures.
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createJiti } from 'jiti';
import { atLeast, benchFile, docket, withFolder } from './support.mjs';

const { randomIndex, seededRandom } = await createJiti(import.meta.url).import('../src/stats/random.ts');

const FILE = resolve(process.env.DOCKET_TEST_DATA ?? benchFile('../../shared/data'), 'gsm8k/solutions.jsonl');
const SYSTEMS = ['6b_finetuning', '6b_verification', '175b_finetuning', '175b_verification'];
const SEEDS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];

const SUITE = {
  cases: 'cases.jsonl',
  systems: Object.fromEntries(
    SYSTEMS.map((name) => [name, { type: 'recorded', file: FILE, output: `${name}.solution` }]),
  ),
  graders: { answer: { type: 'number', extract: 'A: (.*)' } },
};

function tenOf(rows, seed) {
  const [random, drawn] = [seededRandom(seed), new Set()];
  while (drawn.size < 10) drawn.add(rows[randomIndex(random, rows.length)]);
  return [...drawn];
}

function writeCases(dir, rows, wrong) {
  const line = (row) =>
    JSON.stringify({ id: row.id, input: row.question, reference: Number(row.answer) + (wrong.includes(row) ? 1 : 0) });
  writeFileSync(join(dir, 'cases.jsonl'), rows.map(line).join('\n'));
}

async function findingsOf(dir, rows) {
  // Results count only for a case as it stands, so two rankings serve every draw.
  const draws = SEEDS.map((seed) => tenOf(rows, seed));
  writeCases(dir, rows, []);
  await docket(dir, ['rank']);
  writeCases(dir, [...new Set(draws.flat())], draws.flat());
  await docket(dir, ['rank']);
  const findings = [];
  for (const wrong of draws) {
    writeCases(dir, rows, wrong);
    const { quality } = JSON.parse((await docket(dir, ['cases', 'status', '--json'])).stdout);
    findings.push({ ...quality, answers: new Map(wrong.map(({ id, answer }) => [id, answer])) });
  }
  return findings;
}

export async function measure() {
  const rows = readFileSync(FILE, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const findings = await withFolder({ 'docket.yaml': JSON.stringify(SUITE) }, (dir) => findingsOf(dir, rows));
  const meanOf = (list, counts) =>
    findings.flatMap((found) => found[list].filter((one) => counts(one, found.answers))).length / findings.length;
  const isWrong = ({ id }, answers) => answers.has(id);
  const row = (work, list, least, more = '') => {
    const others = meanOf(list, (...given) => !isWrong(...given));
    return atLeast(`of ten wrong references, ${work}`, meanOf(list, isWrong), least, `${more}${others} other cases`);
  };
  const mended = meanOf('doubtful_references', ({ id, answer }, answers) => answers.get(id) === answer);
  return [
    row('doubted', 'doubtful_references', 6.2, `${mended} with the true answer; `),
    row('failed by every system', 'always_fail', 9.8),
  ];
}
