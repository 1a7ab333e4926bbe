import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { jsonLines } from '../../src/common/json';
import { ppi } from '../../src/stats/ppi';
import { scoreAgreement } from '../../src/stats/score-agreement';
import { project } from '../support/docket';
import { closeLibraries, libraryIn } from '../support/library';
import { fenced, linesOf, modelAt, publicLines, scoring } from '../support/measuring';
import { startProvider } from '../support/provider';
import { describeWithData } from '../support/public-data';
import { serve } from '../support/server';

process.env.OPENAI_API_KEY ??= 'a-key-for-the-loopback';
afterAll(closeLibraries);

describeWithData('hanna', 'HANNA', () => {
  test("ChatGPT's published ratings, replayed as the judge, give the expected agreement and PPI++ interval", async () => {
    // test/stats/judge-scores.test.ts holds `scoreAgreement` and `ppi` against the figures of all 1,056 stories.
    const stories = publicLines('hanna/cases.jsonl').filter(({ draw }) => draw <= 300);
    const rated = new Map(publicLines('hanna/outputs.jsonl').map(({ id, chatgpt }) => [id, chatgpt.coherence]));
    const agreement = (pairOf) => scoreAgreement(stories.map(pairOf), [1, 5]);
    const labels = (some) =>
      some.flatMap(({ id, input, raters }) =>
        raters.coherence.map((label, at) => ({ id, input, output: id, label, labeller: `rater ${at + 1}` })),
      );
    const provider = await startProvider(({ text }) => scoring(rated.get(fenced(text, 'output'))), { record: false });
    const here = project({
      'docket.yaml': {
        cases: 'cases.jsonl',
        systems: { writer: { type: 'recorded', file: 'stories.jsonl' } },
        judge: modelAt(provider, 'chatgpt'),
        graders: { coherence: { type: 'judge', rubric: 'The story makes sense.', scale: [1, 5] } },
      },
      'cases.jsonl': stories.map(({ id, input }) => ({ id, input })),
      'stories.jsonl': stories.map(({ id }) => ({ id, output: id })),
      'all.jsonl': labels(stories),
      'random.jsonl': labels(stories.filter(({ draw }) => draw <= 100)),
      'first.jsonl': labels(stories.slice(0, 100)),
    });
    const calibrate = (file, ...flags) => here.docket('calibrate', 'coherence', '--labels', file, ...flags);
    const judgeInReport = async () => (await here.docket('report', 'r', '--json')).json.graders.coherence.judge;
    await here.docket('run', '--id', 'r');

    const { status, json } = await calibrate('all.jsonl', '--json');
    const figures = ({ spearman, kendall_tau_b, quadratic_kappa, mean_absolute_error, bias }) =>
      [spearman, kendall_tau_b, quadratic_kappa, mean_absolute_error, bias].map((figure) => figure.toFixed(5));
    expect([status, json.status, json.items, json.corrected]).toEqual([1, 'failed', 300, []]);
    expect(figures(json.scores)).toEqual(
      figures(agreement(({ id, reference }) => [reference.coherence, rated.get(id)])),
    );
    const without = (rater) => agreement(({ raters }) => raters.coherence.toSpliced(rater, 1));
    expect(json.scores.labellers.map(figures)).toEqual([2, 1, 0].map(without).map(figures));

    expect((await calibrate('first.jsonl', '--random-sample-of', 'r')).stdout).toMatch(/gets no corrected mean/);
    expect((await judgeInReport()).corrected_mean).toBeUndefined();

    expect((await calibrate('random.jsonl', '--random-sample-of', 'r')).stdout).toMatch(
      /corrected score \S+ \[.*\] by PPI\+\+/,
    );
    const expected = ppi(
      stories.map(({ id, draw, reference }) => ({
        judge: rated.get(id),
        label: draw <= 100 ? reference.coherence : undefined,
      })),
    );
    const [value, ...interval] = [expected.value, ...expected.interval].map((figure) => expect.closeTo(figure, 6));
    expect(await judgeInReport()).toMatchObject({
      status: 'failed',
      judged: { cases: 300, of: 300 },
      corrected_mean: { of: 'score', method: 'ppi', value, interval, n: 100, unlabelled: 200 },
    });
    await provider.close();
  });
});

describe('a ready-made judge on synthetic cases', () => {
  // The judge gives the hundredths that the output ends in. Only the case under the vote scores 1.37 or 4.91.
  const ids = Array.from({ length: 80 }, (_, at) => `c${at}`);
  const scoreOf = (output) => Number(output.split(' ').at(-1)) / 100;
  let provider, here, server;

  beforeAll(async () => {
    provider = await startProvider(({ text }) => scoring(scoreOf(fenced(text, 'output'))), { record: false });
    const outputs = (voted, other) => [
      { id: 'voted', output: `worth ${voted}` },
      ...ids.map((id, at) => ({ id, output: `worth ${other(at)}` })),
    ];
    here = project({
      'docket.yaml': {
        cases: 'cases.jsonl',
        systems: { old: { type: 'recorded', file: 'old.jsonl' }, new: { type: 'recorded', file: 'new.jsonl' } },
        baseline: 'old',
        judge: modelAt(provider, 'judge'),
        graders: { relevant: { type: 'judge', preset: 'answer_relevance' } },
        gate: {
          reviewers: [{ where: { slice: 'blind' }, blind: true }],
          warn_if: [{ metric: 'score', grader: 'relevant', below: 4, per: 'slice' }],
        },
      },
      'cases.jsonl': [
        { id: 'voted', input: 'q', slice: 'blind' },
        ...ids.map((id) => ({ id, input: id, slice: 'open' })),
      ],
      'old.jsonl': outputs(491, () => 500),
      'new.jsonl': outputs(137, (at) => 100 * (1 + (at % 5))),
    });
    [server] = await Promise.all([serve(here), here.docket('run', '--id', 'r')]);
  });
  afterAll(() => Promise.all([server.stop(), provider.close()]));

  const judgeInReport = async () => (await server.call('GET /api/runs/r/report')).json.graders.relevant.judge;

  test("it is uncalibrated until people score a draw, and only the draw's top corrects the run", async () => {
    expect(await judgeInReport()).toMatchObject({
      status: 'uncalibrated',
      judged: { cases: 81 },
      served_models: ['judge'],
    });
    await here.docket('calibrate', 'relevant', '--draw', '81', '--from', 'r', '--seed', '5', '--out', 'drawn.jsonl');
    const lines = linesOf(join(here.dir, 'drawn.jsonl'));
    expect(lines[0].score_by).toMatch(/^Give a score from 1 to 5/);
    async function calibrate(isLabelled) {
      const label = (line) => Math.min(5, scoreOf(line.output) + 1);
      writeFileSync(
        join(here.dir, 'labels.jsonl'),
        jsonLines(lines.map((line, at) => (isLabelled(line, at) ? { ...line, label: label(line) } : line))),
      );
      return (await here.docket('calibrate', 'relevant', '--labels', 'labels.jsonl', '--json')).json;
    }
    const picked = await calibrate(({ output }) => scoreOf(output) !== 3);
    expect(picked.corrected).toEqual([{ run: 'r', mean: null, reason: expect.stringContaining('no random sample') }]);
    await calibrate((_, at) => at < 60);
    const { status, corrected_mean: mean } = await judgeInReport();
    expect([status, mean.method, mean.n]).toEqual(['calibrated', 'ppi', 60]);
    expect(mean.value).toBeCloseTo(3.78, 1);

    expect(await here.step('resume', 'r')).toMatchObject({ stale: null });
    await here.docket('audit', 'export', 'r', '--out', 'evidence');
    expect((await here.docket('audit', 'verify', 'evidence')).status).toBe(0);
  });

  test('a labelling set takes scores on its scale', async () => {
    const { id } = (await server.call('POST /api/labelling', { run: 'r', grader: 'relevant', count: 2 })).json;
    expect((await server.call(`GET /api/labelling/${id}/items`)).json.items[0]).toMatchObject({
      scale: [1, 5],
      pass_if: expect.stringContaining('Give a score'),
    });
    const give = async (label) => (await server.call(`POST /api/labelling/${id}/labels`, { item: 0, label })).status;
    expect([await give(6), await give('pass'), await give(4)]).toEqual([400, 400, 200]);
    await (await server.person('Cy', 'reviewer')).call(`POST /api/labelling/${id}/labels`, { item: 0, label: 4.5 });
    await server.call(`POST /api/labelling/${id}/close`);
    const lines = (await server.call(`GET /api/labelling/${id}/labels`)).text.trim().split('\n');
    expect(lines.map((line) => JSON.parse(line).label).sort()).toEqual([4, 4.5]);
    expect((await server.call(`GET /api/labelling/${id}/outcome`)).json).toMatchObject({
      scores: [{ items: 1 }],
      unsettled: 0,
    });
  });

  test("under a blind vote, no list, mean or rule gives away the judge's score", async () => {
    const [ana, bo] = await Promise.all([server.person('Ana', 'reviewer'), server.person('Bo', 'reviewer')]);
    const vote = (person) =>
      person.call('POST /api/runs/r/labels?wait=true', { case: 'voted', grader: 'relevant', verdict: 'pass' });
    const formats = ['json', 'csv', 'html', 'markdown', 'text'].map((format) => `/report?format=${format}`);
    const paths = ['', '/cases?search=voted', '/case?id=voted', '/explanation', '/decisions', ...formats];
    async function telling(person) {
      const texts = await Promise.all(paths.map(async (path) => (await person.call(`GET /api/runs/r${path}`)).text));
      // The score under the vote, the two means, and their difference.
      return paths.filter((_, at) => /(?<![\d.]|\d:)(1\.37|2\.9798|2\.98\b|4\.99[89]|2\.019|2\.02\b)/.test(texts[at]));
    }
    await vote(ana);
    expect([await telling(bo), await telling(ana)]).toEqual([[], paths]);
    const kept = await libraryIn(here).report('r');
    expect(kept.graders.relevant.score).toMatchObject({ candidate: { value: null }, worsened: [], distribution: null });
    expect(['voted', 'c0'].map((id) => kept.cases.find((one) => one.id === id).candidate.scores)).toEqual([
      undefined,
      { relevant: 1 },
    ]);
    await vote(bo);
    expect(await telling(bo)).toEqual(paths);
  });
});
