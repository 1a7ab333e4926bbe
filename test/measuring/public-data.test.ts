import { Decimal } from '../../src/graders/reading/decimals';
import { project } from '../support/docket';
import { fenced, modelAt, publicLines, saying } from '../support/measuring';
import { startProvider } from '../support/provider';
import { describeWithData, publicData } from '../support/public-data';

describeWithData('nq301', 'NQ301', () => {
  test("GPT-4's published verdicts, replayed as the judge, give the published agreement", async () => {
    const rows = publicLines('nq301/judgments.jsonl');
    const inputOf = (row) => `${row.id}: ${row.question}`;
    const published = new Map(rows.map((row) => [inputOf(row), row]));
    const provider = await startProvider(({ text }) => {
      const { gpt4, gpt4_response } = published.get(fenced(text, 'input'));
      return gpt4 === null ? (gpt4_response ?? '') : saying(gpt4 ? 'pass' : 'fail');
    });
    const { docket } = project({
      'docket.yaml': {
        cases: 'not-written-yet.jsonl',
        systems: { qa: { type: 'anthropic', model: 'needs-a-key' } },
        judge: modelAt(provider, 'gpt-4'),
        graders: { correct: { type: 'judge', rubric: 'The answer is correct.' } },
      },
      'labels.jsonl': rows.flatMap((row) =>
        ['annotator1', 'annotator2', 'annotator3']
          .filter((labeller) => row[labeller] !== null)
          .map((labeller) => ({
            id: row.id,
            input: inputOf(row),
            reference: row.gold_answers,
            output: row.model_answer,
            label: row[labeller] ? 'pass' : 'fail',
            labeller,
          })),
      ),
    });
    const { status, json } = await docket('calibrate', 'correct', '--labels', 'labels.jsonl', '--json');
    await provider.close();
    expect([status, json.status, provider.calls]).toEqual([0, 'calibrated', rows.length]);
    expect(json.confusion).toEqual({ caught: 582, missed: 89, false_alarms: 137, agreed_passes: 679 });
    expect(json.kappa).toBeCloseTo(0.6951, 4);
    expect(json.failure_recall).toBe(582 / 671);
    expect(json.failure_recall_interval.map((end) => end.toFixed(2))).toEqual(['0.84', '0.89']);
    expect([json.disagreements.length, json.judge_errors.length]).toEqual([226, 3]);
    expect(json.labellers[0]).toMatchObject({ names: ['annotator1', 'annotator2'], kappa: expect.closeTo(0.7347, 4) });
    expect(json.cost_usd).toBeCloseTo(rows.length * 0.02, 6);
  });
});

describeWithData('tau-bench-airline', 'tau-bench', () => {
  test('the report gives the published pass^k, and the same samples give the noise', async () => {
    const file = publicData('tau-bench-airline/trials.jsonl');
    const tasks = publicLines('tau-bench-airline/trials.jsonl').filter(({ trial }) => trial === 0);
    const { docket } = project({
      'docket.yaml': {
        cases: 'cases.jsonl',
        systems: { agent: { type: 'recorded', file, id: 'task_id', output: 'reward' } },
        graders: { solved: { type: 'number', value: 1 } },
      },
      'cases.jsonl': tasks.map((task) => ({ id: task.task_id, input: task.instruction })),
    });
    const { json } = await docket('run', '--json');
    const passHatK = json.pass_k.candidate.map(({ pass_hat_k }) => pass_hat_k.value.toFixed(3));
    expect(passHatK).toEqual(['0.420', '0.273', '0.220', '0.200']);

    const measured = (await docket('noise', '--from', 'latest', '--json')).json;
    // A case regresses with the chance pass^1 - pass^2.
    expect(measured).toMatchObject({
      method: 'exact',
      too_often: true,
      cases_to_read: expect.closeTo(50 * (0.42 - 0.27333), 2),
    });
  });
});

describeWithData('en16931-invoices', 'EN 16931 invoices', () => {
  test('all 43 reconcile at tolerance 0, and each regresses when a line moves by 0.01', async () => {
    const file = publicData('en16931-invoices/index.jsonl');
    const invoices = publicLines('en16931-invoices/index.jsonl');
    const moved = ({ line_amounts: [first, ...rest], ...invoice }) => ({
      ...invoice,
      line_amounts: [new Decimal(first).plus('0.01').toFixed(), ...rest],
    });
    const { docket } = project({
      'docket.yaml': {
        cases: { file, input: 'file' },
        systems: { exact: { type: 'recorded', file: 'exact.jsonl' }, moved: { type: 'recorded', file: 'moved.jsonl' } },
        baseline: 'exact',
        graders: { lines: { type: 'sum', items: 'line_amounts.*', total: 'totals.line_extension', tolerance: 0 } },
      },
      'exact.jsonl': invoices.map((invoice) => ({ id: invoice.id, output: invoice })),
      'moved.jsonl': invoices.map((invoice) => ({ id: invoice.id, output: moved(invoice) })),
    });
    const { status, json } = await docket('run', '--json');
    expect([status, json.samples.baseline.passed, json.paired.regressed]).toEqual([1, 43, 43]);
  });
});
