import { readFileSync } from 'node:fs';
import { randomIndex, seededRandom } from '../../src/stats/random';
import { project } from '../support/docket';
import { writeFiles } from '../support/folders';
import { describeWithData, publicData } from '../support/public-data';

const SYSTEMS = ['6b_finetuning', '6b_verification', '175b_finetuning', '175b_verification'];
/** `bench/wrong-references.mjs` takes all the cases, and ten draws. */
const CASES = 200;
const SEEDS = [1, 2, 3];

function tenOf(rows, seed) {
  const [random, drawn] = [seededRandom(seed), new Set()];
  while (drawn.size < 10) drawn.add(rows[randomIndex(random, rows.length)]);
  return [...drawn];
}

describeWithData('gsm8k/solutions.jsonl', 'GSM8K with ten references made wrong', () => {
  test('each that two systems solve is doubted', async () => {
    const rows = readFileSync(publicData('gsm8k/solutions.jsonl'), 'utf8')
      .trim()
      .split('\n')
      .slice(0, CASES)
      .map((line) => JSON.parse(line));
    const recorded = (name) => [name, { type: 'recorded', file: 'solutions.jsonl', output: `${name}.solution` }];
    const folder = project({
      'solutions.jsonl': rows,
      'docket.yaml': {
        cases: 'cases.jsonl',
        systems: Object.fromEntries(SYSTEMS.map(recorded)),
        graders: { answer: { type: 'number', extract: 'A: (.*)' } },
      },
    });
    const write = (some, wrong) =>
      writeFiles(folder.dir, {
        'cases.jsonl': some.map((row) => ({
          id: row.id,
          input: row.question,
          reference: Number(row.answer) + (wrong.includes(row) ? 1 : 0),
        })),
      });

    // Results count only for a case as it stands, so two rankings serve every draw.
    const draws = SEEDS.map((seed) => tenOf(rows, seed));
    write(rows, []);
    await folder.docket('rank');
    write([...new Set(draws.flat())], draws.flat());
    await folder.docket('rank');

    const solvers = (row) => SYSTEMS.filter((name) => row[name].is_correct).length;
    const total = { doubted: 0, with_true_answer: 0, others_doubted: 0, all_fail: 0, others_all_fail: 0 };
    for (const wrong of draws) {
      write(rows, wrong);
      const { quality } = (await folder.docket('cases', 'status', '--json')).json;
      const { doubtful_references: doubtful, always_fail, always_pass } = quality;
      const wrongIn = (list) => list.filter(({ id }) => wrong.some((row) => row.id === id));
      const mended = doubtful.filter(({ id, answer }) => wrong.some((row) => row.id === id && row.answer === answer));
      total.doubted += wrongIn(doubtful).length;
      total.with_true_answer += mended.length;
      total.others_doubted += doubtful.length - wrongIn(doubtful).length;
      total.all_fail += wrongIn(always_fail).length;
      total.others_all_fail += always_fail.length - wrongIn(always_fail).length;

      // GSM8K's published flags say what there is to find.
      const solved = wrong.filter((row) => solvers(row) >= 2);
      expect(wrongIn(doubtful).map(({ id }) => id)).toEqual(expect.arrayContaining(solved.map(({ id }) => id)));
      expect(always_pass).toHaveLength(rows.filter((row) => solvers(row) === 4 && !wrong.includes(row)).length);
    }
    expect(total).toEqual({
      doubted: 15,
      with_true_answer: 13,
      others_doubted: 103,
      all_fail: 30,
      others_all_fail: 210,
    });
    expect(rows.filter((row) => solvers(row) >= 2)).toHaveLength(88);
  });
});
