import { flawsOf } from '../../support/axe';
import { judge } from '../../support/helpdesk';
import { click, enter, seeDecision, seeHeading, seeText, submit, typeInto } from '../../support/pages';
import { world } from './site';

const get = async (path) => (await world.server.call(`GET /api/runs/r${path}`)).json;
async function post(path, body, caller = world.server) {
  const { status, json } = await caller.call(`POST /api/runs/r/${path}`, body);
  expect(status === 200 || json).toBe(true);
  return json;
}
const idsIn = (part) => part.locator('tbody .name').allTextContents();

beforeAll(async () => {
  world.provider.script = judge;
  await world.run('.', 'r');
});

/** The tests of a group use the keyboard alone. */
async function openGroup() {
  const page = await world.open('/runs/r');
  await enter(page, /^Must include: /, 'link');
  await seeHeading(page, 'Confirmed regressions');
  return page;
}

test('a group keeps confirmed regressions apart from unstable cases', async () => {
  const page = await world.open('/runs/r');
  const row = page.getByRole('region', { name: 'Groups of failures' }).getByRole('row', { name: /^Must include/ });
  await row.waitFor();
  await seeText(page, 'Had every missing verdict gone one way');
  expect(await row.getByRole('cell').allTextContents()).toEqual(['6', '5', '3', '1']);
  await row.getByRole('link').first().click();
  await seeHeading(page, 'Unstable: 1');
  const parts = ['Confirmed regressions', 'Regressed, not confirmed', 'Unstable', 'Other failures'];
  expect(await Promise.all(parts.map((name) => idsIn(page.getByRole('region', { name }))))).toEqual([
    ['lost-1', 'lost-2', 'lost-3'],
    ['vital'],
    ['wavers'],
    ['never'],
  ]);
});

test("a case's extra samples are read only once they are unfolded", async () => {
  const [whole, short] = [await get('/case?id=lost-1'), await get('/case?id=lost-1&skip_extra=true')];
  expect(short).toEqual({ ...whole, extra: [], extra_total: whole.extra.length });
  const page = await world.open('/runs/r/case?id=lost-1');
  const rows = page.getByRole('region', { name: 'Extra samples' }).locator('tbody tr');
  const skips = new Set();
  await page.route(/\/api\/runs\/r\/case\?/, (route) => {
    skips.add(new URL(route.request().url()).searchParams.get('skip_extra'));
    return route.continue();
  });
  await page.reload();
  const fold = page.getByText(`Asked again: ${whole.extra.length} extra samples`);
  await fold.click({ trial: true });
  expect([...skips]).toEqual(['true']);
  await fold.click();
  await rows.first().waitFor();
  expect([[...skips], await rows.count()]).toEqual([['true', 'false'], whole.extra.length]);
});

test('a group is answered at once but for its critical case, and the answer can be undone', async () => {
  const page = await openGroup();
  await enter(page, 'Reject the group');
  await typeInto(page.getByLabel('Note'), 'It lost the policy.');
  await submit(page, 'Reject');
  await seeText(page, 'You rejected 5 cases.');
  expect(await page.locator(':focus').textContent()).toBe('Reject the group');
  await seeText(page, 'Left out, as critical: vital.');
  await seeDecision(page, 'Blocked');
  expect(await flawsOf(page)).toEqual([]);
  expect((await get('/cases?review=rejected')).total).toBe(5);
  await enter(page, 'Undo');
  await seeText(page, 'That answer is withdrawn.');
  expect((await get('/cases?review=rejected')).total).toBe(0);

  const group = new URL(page.url()).searchParams.get('id');
  const late = await world.server.call('POST /api/runs/r/group-reviews', { group, answer: 'accept', seen: 'other' });
  expect([late.status, (await get('/case?id=lost-1')).result.review]).toEqual([409, 'needs_reading']);
});

test('a group is waived, and ending one of its waivers is called so', async () => {
  const page = await openGroup();
  await enter(page, 'Waive the group');
  await typeInto(page.getByLabel('What harm'), 'Little.');
  await typeInto(page.getByLabel('What limits'), 'Agents check.');
  await submit(page, 'Waive');
  await seeText(page, 'You waived 5 cases.');
  await enter(page, 'lost-1', 'link');
  await enter(page, 'End this waiver');
  await seeText(page, 'ana ended the waiver of this case');
  await enter(page, 'Audit', 'link');
  await seeText(page, 'ana ended the waiver of lost-1');
});

test('a group is proposed for another set, and tried again', async () => {
  const page = await openGroup();
  await enter(page, 'Add to a set');
  await typeInto(page.getByRole('dialog').getByRole('combobox'), 'hard');
  await submit(page, 'Propose them');
  await seeText(page, 'You proposed 6 cases for hard.');
  expect((await world.server.call('GET /api/intake?suite=hard')).json.total).toBe(6);

  await enter(page, 'Try it again');
  await submit(page, 'Try');
  await page.waitForURL(/compare\?of=try-/);
  const tried = new URL(page.url()).searchParams.get('of');
  const [listed] = (await world.project.step('runs', '--kind', 'try')).runs;
  expect(listed).toMatchObject({ run: tried, dataset: { cases: 6 } });
});

test("each repeat shows people's verdict and who gave it, as `docket show` does", async () => {
  for (const [repeat, verdict] of ['pass', 'fail', 'pass'].entries()) {
    await post('labels', { case: 'tone', grader: 'tone', repeat, verdict });
  }
  const page = await world.open('/runs/r/case?id=tone');
  await seeText(page, 'ana said fail on repeat 2.');
  const repeats = page.getByRole('link', { name: /of the candidate/ });
  expect(await repeats.evaluateAll((all) => all.map((one) => one.ariaLabel.split(': ')[1]))).toEqual([
    'Pass',
    'Fail',
    'Pass',
  ]);
  await seeText(page, 'ana failed the candidate on “tone” in this case on repeat 2');
  await repeats.last().click();
  await seeText(page, 'ana said pass on repeat 3.');

  const { stdout } = await world.project.docket('show', 'r', 'tone');
  expect(stdout.match(/\w+ +tone: ana said \w+/g).map((line) => line.replace(/ +/, ' '))).toEqual(
    ['pass', 'fail', 'pass'].map((verdict) => `${verdict} tone: ana said ${verdict}`),
  );
});

test("a judge's verdict counts until enough people have overruled it", async () => {
  const overruling = { case: 'judged', grader: 'polite', verdict: 'pass' };
  await post('labels', overruling);
  await post('reviews', { cases: ['judged'], answer: 'accept' });
  const page = await world.open('/runs/r/case?id=judged');
  const badge = page.locator('.said', { hasText: 'ana said pass' }).locator('.badge');
  expect(await badge.textContent()).toBe('Fail');
  await seeText(page, '1 of 2 reviews, by ana.');

  const { token } = await world.person('bo', 'reviewer');
  await world.server.call('POST /api/runs/r/labels', overruling, { authorization: `Bearer ${token}` });
  await seeText(page, 'The judge said fail, which no longer counts');
  expect(await badge.textContent()).toBe('Pass');
  expect(await flawsOf(page)).toEqual([]);
});

test('outputs are called the same only if they are, also under the mask and in their tool calls', async () => {
  const page = await world.open('/runs/r/case?id=same');
  await seeText(page, 'Both outputs are the same.');
  for (const [id, words] of [
    ['address', 'The two differ in their output, in a part that is masked here.'],
    ['hidden', 'their calls of mail differ. The end states differ.'],
    ['tool', 'The text is the same, but the two differ in their tool calls.'],
  ]) {
    await page.goto(`/runs/r/case?id=${id}`);
    await seeText(page, words);
    expect(await page.locator('main').textContent()).not.toMatch(/outputs are the same|@example/);
  }
  await page.evaluate(() => history.pushState(null, '', '?id=hidden'));
  await seeText(page, 'The arguments differ in a part that is masked');
  await page.locator('[data-differs=state]').getByText('They differ in a part that is masked').waitFor();
  expect(await flawsOf(page)).toEqual([]);
});

test('each metric opens its own cases, the worst first', async () => {
  const page = await world.open('/runs/r');
  const behind = async (name) => {
    const link = page.locator('.measure', { hasText: name }).getByRole('link', { name: /^Candidate/ });
    const address = await link.getAttribute('href');
    return (await world.server.call(`GET /api${address}`)).json.items.map(({ id }) => id);
  };
  expect(await behind('Citation validity')).toEqual(['invents']);
  expect((await behind('Tokens per case')).slice(0, 2)).toEqual(['invents', 'cites']);
  expect((await behind('Cost per case')).slice(0, 2)).toEqual(['cites', 'invents']);
  // Only the baseline still lacks a verdict.
  expect(await page.getByText('Had every missing verdict').count()).toBe(0);
  expect((await world.server.call('GET /api/runs/r/cases?metric=constructor')).status).toBe(400);
});

test("the end of a queue does not credit others' answers", async () => {
  const { token } = await world.person('cy', 'reviewer');
  const page = await world.open('/runs/r/review', { token });
  await seeText(page, /^0 of \d answered/);
  const { items } = await world.server
    .call('GET /api/inbox?run=r', undefined, { authorization: `Bearer ${token}` })
    .then(({ json }) => json);
  const given = [];
  for (const { kind, case: id, grader, role, repeat } of items) {
    const answered =
      kind === 'reading'
        ? post('reviews', { cases: [id], answer: 'accept' })
        : post('labels', { case: id, grader, role, repeat, verdict: 'pass' });
    given.push(...(await answered).records);
  }
  await page.evaluate(() => history.pushState(null, '', '?end=true'));
  await seeHeading(page, 'Nothing more waits for you');
  await seeText(page, `You answered 0 of ${items.length}.`);
  for (const { hash } of given) await post('withdrawals', { record: hash });
});

test('a cancelled run asks for no reading', async () => {
  expect((await get('/cases?waiting=true')).items.map(({ id }) => id)).toContain('lost-1');
  await post('cancel');
  const page = await world.open('/runs/r');
  await seeHeading(page, 'This run was cancelled');
  expect(await page.locator('.decision').textContent()).not.toMatch(/read|verdict|waits/i);
  await click(page, /^Cases/, 'link');
  await seeText(page, 'lost-1');
  expect(await page.locator('tbody').textContent()).not.toMatch(/Needs/);
  await click(page, 'lost-1', 'link');
  await seeHeading(page, 'lost-1');
  expect(await page.getByRole('button', { name: /^Accept/ }).count()).toBe(0);
  expect(await get('/case?id=lost-1')).toMatchObject({ waiting: [], waiting_for_me: [], result: { review: null } });
  expect(await get('')).toMatchObject({ waiting: 0, status: { waiting: 0 } });
});
