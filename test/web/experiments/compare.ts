import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { flawsOf } from '../../support/axe';
import { until } from '../../support/docket';
import { MARKUP, ODD_ID, SECRET } from '../../support/helpdesk';
import { enter, keyOn, seeHeading, seeText } from '../../support/pages';
import { model, ODD_NAME, onWindows, PASSWORD, PROMPT } from './compare-suites';
import { world } from './site';

const get = async (path, person = world.server) => (await person.call(`GET /api/${path}`)).json;
const idsIn = (page) => page.locator('.case-grid tbody th a').allTextContents();
const seeIds = (page, ids) => until(async () => String(await idsIn(page)) === String(ids));
let [bo, vic] = [];

beforeAll(async () => {
  world.provider.script = model;
  await world.run('shop', 'r1');
  [bo, vic] = await Promise.all([world.person('bo', 'reviewer'), world.person('vic', 'viewer')]);
  await world.project.step('rank', 'shop', '--id', 'k1');
});

test('systems of a run and of a ranking are picked, filtered and read by keyboard', async () => {
  const page = await world.open('/compare', { token: vic.token });
  for (const name of ['old, baseline of r1', 'now of k1']) await keyOn(page.getByLabel(name), 'Space');
  expect(await flawsOf(page)).toEqual([]);
  await enter(page, 'Compare 2 systems', 'link');
  await seeHeading(page, 'Comparison');
  expect(await page.locator('.settings :is(del, ins)').allTextContents()).toEqual(['old', 'now', 'kind', 'brief']);
  expect(await page.locator('.case-grid').textContent()).toContain(MARKUP);
  expect(await flawsOf(page)).toEqual([]);

  await enter(page, 'Answers differ 3', 'link');
  await seeIds(page, [ODD_ID, 'reworded', 'blind']);
  await page.keyboard.press('/');
  await page.keyboard.type('late');
  await seeIds(page, ['reworded']);
  await page.keyboard.press('Control+A');
  await page.keyboard.press('Backspace');
  await seeIds(page, [ODD_ID, 'reworded', 'blind']);

  await enter(page, ODD_ID, 'link');
  await seeText(page, '1 of 3');
  await page.keyboard.press('j');
  await seeHeading(page, 'reworded');
  expect(await page.locator('.answers ins').allTextContents()).toEqual(['full ', ', ask [email]']);
  const history = page.getByRole('region', { name: 'This case over time' });
  await history.waitFor();
  expect(await history.getByRole('link').allTextContents()).toEqual(['k1', 'r1']);
  expect(await flawsOf(page)).toEqual([]);
});

test('a held-out case is covered for each person, and what is covered or masked cannot be found', async () => {
  const about = async (person) =>
    JSON.stringify([await get('grid?of=r1', person), await get('grid/case?of=r1&id=held', person)]);
  await bo.call('POST /api/runs/r1/looks', { case: 'held' });
  expect(await about(bo)).toContain(SECRET);
  expect(await about(vic)).not.toMatch(/spare key|sealed|@example/);
  for (const search of ['sealed', 'kim@']) expect((await get(`grid?of=r1,k1&search=${search}`, vic)).total).toBe(0);
  expect(JSON.stringify(await get('playground/cases?suite=shop'))).not.toMatch(/held|sealed|@example/);
});

test("a blind vote hides the judge's verdict wherever it is repeated, and then the voters' verdict counts", async () => {
  const vote = (person) =>
    person.call('POST /api/runs/r1/labels?wait=true', { case: 'blind', grader: 'polite', verdict: 'pass' });
  const outcomes = async (person) => {
    const { items } = await get('grid?of=r1:candidate,k1:now', person);
    return items.find(({ id }) => id === 'blind').cells.map(({ result }) => result.outcome);
  };
  await vote(world.server);
  expect(await outcomes(bo)).toEqual(['pending', 'pending']);
  const told = [await get('grid/case?of=r1,k1&id=blind', bo), await get('grid/history?suite=shop&id=blind', bo)];
  expect(JSON.stringify(told)).not.toMatch(/It is curt|It apologises|"outcome":"(pass|fail)"/);
  const differing = await get('grid?of=k1:old,k1:now&differ=results', bo);
  expect(differing.items.map(({ id }) => id)).toEqual([ODD_ID]);
  expect(differing.columns).toMatchObject([
    { passed: 3, decided: 3 },
    { passed: 2, decided: 3 },
  ]);
  expect((await bo.call('GET /api/ranking?id=k1')).status).toBe(409);

  await vote(bo);
  expect(await outcomes(bo)).toEqual(['pass', 'fail']);
  expect(JSON.stringify(await get('grid/case?of=k1&id=blind', bo))).toContain('It is curt');
});

test("a ranking is listed, and has its intervals, its plot and its report's figures", async () => {
  const page = await world.open('/compare?kind=rank');
  await enter(page, 'k1', 'link');
  await page.getByRole('img', { name: 'Pass rate against cost per case' }).waitFor();
  const places = await page.locator('.places > svg[role]').evaluateAll((all) => all.map((one) => one.ariaLabel));
  expect(places).toEqual(['old: 100.0%', 'now: 50.0%', `${ODD_NAME}: 0.0%`]);
  expect(await page.locator('.places > span').nth(2).textContent()).toBe(`3${ODD_NAME}`);
  await seeText(page, '95% interval');
  expect(await flawsOf(page)).toEqual([]);
  await page.setViewportSize({ width: 360, height: 700 });
  const overlapping = await page.locator('.ranked text').evaluateAll((labels) => {
    const boxes = labels.map((label) => label.getBoundingClientRect());
    const meet = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    return labels.filter((_, at) => boxes.some((box) => meet(box, boxes[at]))).map((label) => label.textContent);
  });
  expect(overlapping).toEqual([]);
  await enter(page, 'See where they differ', 'link');
  await seeText(page, '2 of 4');

  const { columns } = await get('grid?of=k1');
  const { name, of } = columns.find((one) => one.name === ODD_NAME);
  expect((await get(`grid?of=${encodeURIComponent(of)}`)).columns).toMatchObject([{ name }]);
  for (const missing of ['k2', 'k1:nobody']) expect((await get(`grid?of=${missing}`)).error.status).toBe(404);
});

test("scores have distributions, on a run's page and in its grid", async () => {
  await world.run('marks', 'm1');
  const page = await world.open('/runs/m1');
  const labelsOf = (all) => all.map((one) => one.ariaLabel);
  await seeHeading(page, 'Score: Mark');
  expect(await page.getByRole('img', { name: /: [1-9] cases?$/ }).evaluateAll(labelsOf)).toEqual([
    expect.stringMatching(/^Candidate, 0.*: 1 case$/),
    expect.stringMatching(/^Baseline, .* to 1(\.0+)?: 4 cases$/),
    expect.stringMatching(/^Candidate, .* to 1(\.0+)?: 3 cases$/),
  ]);
  expect(await flawsOf(page)).toEqual([]);

  await page.goto('/compare?of=m1');
  await enter(page, 'Results differ 1', 'link');
  await seeIds(page, ['m0']);
  expect(await page.getByRole('img', { name: 'Cases by score' }).evaluateAll(labelsOf)).toEqual([
    expect.stringMatching(/: (0, )+4$/),
    expect.stringMatching(/: 1, (0, )+3$/),
  ]);
});

test('an edited prompt is tried beside the current one, changes no file, and is copied as a patch', async () => {
  const page = await world.open('/playground?suite=shop');
  const edited = `${PROMPT}Always offer a refund.\n`;
  await keyOn(page.getByLabel('System prompt'), 'Control+End');
  await page.keyboard.type('Always offer a refund.\n');
  await keyOn(page.getByLabel('broken'), 'Space');
  await page.reload();
  await seeText(page, '1 case ticked');
  world.provider.requests.length = 0;
  await page.keyboard.press('Control+Enter');
  await seeText(page, 'Results differ 1');
  await page.getByText('Running').waitFor({ state: 'detached' });
  expect(await page.locator('.case-grid td').allTextContents()).toEqual([`FailMust include${MARKUP}`, 'PassA refund.']);
  // The current prompt's answer was stored, and is not paid for again.
  expect(world.provider.requests).toMatchObject([{ model: 'now', system: edited, text: 'broken' }]);
  expect(await flawsOf(page)).toEqual([]);
  expect((await get('experiments?kind=try')).items).toMatchObject([{ flips: { fixed: 1, regressed: 0 } }]);

  await enter(page, 'Copy the diff');
  await seeText(page, 'Copied.');
  const cwd = join(world.project.dir, 'shop');
  const prompt = () => readFileSync(join(cwd, 'prompt.md'), 'utf8');
  expect(prompt()).toBe(onWindows(PROMPT));
  execFileSync('git', ['apply'], { cwd, input: await page.evaluate(() => navigator.clipboard.readText()) });
  expect(prompt()).toBe(onWindows(edited));
});

test('a typed prompt reads no file or variable, and sets nothing but prompts', async () => {
  const attempt = async (more) => (await world.server.call('POST /api/tries', { suite: 'shop', ...more })).json.error;
  world.provider.requests.length = 0;
  for (const edits of [
    { prompt: { file: 'cases.jsonl' } },
    { base_url: world.provider.url },
    { api_key_env: 'SHOP_PASSWORD' },
  ])
    expect((await attempt({ edits })).status).toBe(400);
  const templates = await attempt({
    edits: { system: '{{ env.SHOP_PASSWORD }}', prompt: "{% include 'cases.jsonl' %}" },
  });
  expect(templates.message).toMatch(
    /prompt, line 1: This template cannot be read.*\nsystem, line 1: Environment variables/s,
  );
  expect((await attempt({ edits: { prompt: '[SHOP_PASSWORD]' } })).message).toMatch(/stands for a secret/);
  expect((await attempt({ cases: ['held'] })).message).toMatch(/is held out/);
  expect(world.provider.requests).toEqual([]);
  expect(JSON.stringify([await get('playground?suite=shop'), await get('grid?of=k1')])).not.toContain(PASSWORD);
  await seeHeading(await world.open('/playground', { token: bo.token }), 'This page is for admins');
});
