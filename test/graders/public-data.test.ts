import { readFileSync } from 'node:fs';
import { calibrate } from '../../src/graders/judges/calibration';
import { openCodeGrading } from '../../src/graders/open';
import { Decimal } from '../../src/graders/reading/decimals';
import { answerWith, caseWith, subjectOf, suiteWith } from '../support/graders';
import { describeWithData, publicData } from '../support/public-data';

const rowsOf = (path) =>
  readFileSync(publicData(path), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

async function outcomesBy(graders) {
  const config = suiteWith({ graders });
  const grade = await openCodeGrading(config);
  return async (output, reference?) =>
    (await grade(subjectOf(config, caseWith({ reference }), answerWith({ output })))).map(({ verdict }) => verdict);
}

describeWithData('gsm8k', 'GSM8K', () => {
  test('number reproduces all 5,276 published flags', async () => {
    const outcomes = await outcomesBy({ answer: { type: 'number', extract: 'A: (.*)' } });
    const [ours, published] = [[], []];
    for (const row of rowsOf('gsm8k/solutions.jsonl')) {
      for (const system of ['6b_finetuning', '6b_verification', '175b_finetuning', '175b_verification']) {
        ours.push(`${row.id} ${system} ${await outcomes(row[system].solution, row.answer)}`);
        published.push(`${row.id} ${system} ${row[system].is_correct ? 'pass' : 'fail'}`);
      }
    }
    expect(ours).toHaveLength(5276);
    expect(ours).toEqual(published);
  });
});

describeWithData('en16931-invoices', 'EN 16931 invoices', () => {
  test('all 43 reconcile exactly, and none does when a line moves by 0.01', async () => {
    const sum = (total, items, minus?) => ({ type: 'sum', total, items, minus, null_as_zero: true });
    const outcomes = await outcomesBy({
      lines: { type: 'sum', items: 'line_amounts.*', total: 'totals.line_extension', tolerance: 0 },
      net: sum('totals.tax_exclusive', ['totals.line_extension', 'totals.charge'], 'totals.allowance'),
      gross: sum('totals.tax_inclusive', ['totals.tax_exclusive', 'totals.tax']),
      payable: sum('payable_amount', ['totals.tax_inclusive', 'totals.rounding'], 'totals.prepaid'),
    });
    const invoices = rowsOf('en16931-invoices/index.jsonl');
    expect(invoices).toHaveLength(43);
    for (const invoice of invoices) {
      expect(await outcomes(invoice)).toEqual(['pass', 'pass', 'pass', 'pass']);
      for (const [at, amount] of invoice.line_amounts.entries()) {
        const line_amounts = invoice.line_amounts.with(at, new Decimal(amount).plus('0.01').toFixed());
        expect((await outcomes({ ...invoice, line_amounts }))[0]).toBe('fail');
      }
    }
  });
});

describeWithData('nq301', 'NQ301', () => {
  test("GPT-4's published verdicts against the study's annotators", () => {
    const labelOf = (flag) => (flag === null ? 'error' : flag ? 'pass' : 'fail');
    const result = calibrate(
      rowsOf('nq301/judgments.jsonl').flatMap((row) =>
        ['annotator1', 'annotator2', 'annotator3']
          .filter((labeller) => row[labeller] !== null)
          .map((labeller) => ({
            id: row.id,
            labeller,
            label: labelOf(row[labeller]),
            judge: { verdict: labelOf(row.gpt4) },
            blind: true,
          })),
      ),
    );
    expect(result.confusion).toEqual({ caught: 582, missed: 89, false_alarms: 137, agreed_passes: 679 });
    expect(result.kappa.value).toBeCloseTo(0.6951, 4);
    expect([result.status, result.judge_errors.length, result.disagreements.length]).toEqual(['calibrated', 3, 226]);
    expect(result.labellers[0]).toMatchObject({ names: ['annotator1', 'annotator2'], items: 1483 });
    expect(result.labellers[0].kappa.value).toBeCloseTo(0.7347, 4);
  });
});
