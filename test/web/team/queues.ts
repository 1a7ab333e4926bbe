import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { flawsOf } from '../../support/axe';
import { judge } from '../../support/helpdesk';
import { causeIn, click, enter, press, seeHeading, seeText } from '../../support/pages';
import { signIn } from '../../support/sign-in';
import { idOf, REGRESSED } from './queues-suite';
import { world } from './site';

let cy;

beforeAll(async () => {
  cy = await world.person('cy', 'reviewer');
  await world.run('many', 'r');
  const kept = ['--keep', 'customer', '--keep', 'locale'];
  await world.project.step('cases', 'intake', 'many/log.jsonl', '--suite', 'many', ...kept, '--must-include', 'refund');
});

const get = async (path, who = world.server) => (await who.call(`GET /api/${path}`)).json;
const reviewOf = (n) => `/runs/r/review?case=${idOf(n)}`;
const noteIn = (page) => page.getByRole('textbox', { name: 'Note' });
const seeReady = (page) => page.locator('.no:enabled').waitFor();
const caseFile = () => readFileSync(join(world.project.dir, 'many/cases.jsonl'), 'utf8');

/** The reviews of a case that still hold. */
async function reviewsOf(n) {
  const { records } = await get(`runs/r/case?id=${idOf(n)}`);
  return records.filter(({ kind, hash }) => kind === 'review' && !records.some(({ record }) => record === hash));
}

/** Presses a key again 0, 70 and 200 ms after the next item appears. The page's own timers keep their order under any load. */
async function pressTooOften(page, key) {
  await seeReady(page);
  await page.evaluate((again) => {
    const heading = () => document.querySelector('article h2')?.textContent;
    const first = heading();
    const hit = () => document.body.dispatchEvent(new KeyboardEvent('keydown', { key: again, bubbles: true }));
    new MutationObserver((_, observer) => {
      if (!heading() || heading() === first) return;
      observer.disconnect();
      for (const ms of [0, 70, 200]) setTimeout(hit, ms);
    }).observe(document.body, { childList: true, subtree: true });
  }, key);
  await page.keyboard.press(key);
}

/** Its first two letters come in one task, so that no pause of a busy machine lies between them. */
async function typeStray(page, text) {
  await seeReady(page);
  await page.evaluate(
    (start) => {
      for (const key of start) document.body.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
    },
    text.slice(0, 2),
  );
  await page.keyboard.type(text.slice(2));
  expect(await noteIn(page).inputValue()).toBe(text);
  await page.keyboard.press('Escape');
}

describe('a review', () => {
  test('answers only a case that was seen, takes stray typing as a note, opens the next at its top, and is undone after a reload', async () => {
    const page = await world.open(reviewOf(0));
    await seeReady(page);
    await page.keyboard.press('End');
    await page.waitForFunction(() => scrollY > 0 && scrollY + innerHeight >= document.documentElement.scrollHeight - 1);
    await pressTooOften(page, 'a');
    await seeText(page, 'Saved: c000 accepted');
    await typeStray(page, 'a rather bad answer');
    await seeHeading(page, 'c001');
    expect(await reviewsOf(1)).toEqual([]);

    await (await causeIn(page)).focus();
    await page.keyboard.press('ArrowDown');
    await page.evaluate(() => scrollTo(0, 300));
    await press(page, 'r');
    await seeText(page, 'Saved: c001 rejected');
    await seeHeading(page, 'c002');
    expect(await page.evaluate(() => scrollY)).toBe(0);
    expect(await reviewsOf(1)).toMatchObject([
      { answer: 'reject', note: 'a rather bad answer', cause: expect.any(String) },
    ]);

    await page.reload();
    await seeText(page, 'Saved: c001 rejected');
    await press(page, 'z');
    await seeHeading(page, 'c001');
    await seeText(page, 'Undone: c001 rejected');
    expect(await noteIn(page).inputValue()).toBe('a rather bad answer');
    expect([await reviewsOf(1), (await reviewsOf(0)).length]).toEqual([[], 1]);
    expect(await flawsOf(page)).toEqual([]);
    await page.setViewportSize({ width: 360, height: 700 });
    const height = async () => (await page.locator('.answer-bar').boundingBox()).height;
    expect(await height()).toBeLessThan(200);
    await noteIn(page).fill('');
    expect(await height()).toBeLessThan(150);
    await click(page, 'More');
    await page.getByLabel('Cause').waitFor();
  });

  test('shows the case that a link names, also an answered one and one past the first page', async () => {
    const page = await world.open(reviewOf(0));
    await seeText(page, 'This no longer waits for you.');
    await seeHeading(page, 'c000');
    expect(await page.getByRole('button', { name: 'Accept' }).count()).toBe(0);

    await page.goto(reviewOf(125));
    await seeHeading(page, 'c125');
    await press(page, 'a');
    await seeText(page, 'Saved: c125 accepted');
    expect(await reviewsOf(125)).toHaveLength(1);
  });

  test('Z undoes a waiver or an own verdict, and not the answer before it', async () => {
    const page = await world.open(reviewOf(10));
    await press(page, 'a');
    await seeHeading(page, 'c011');
    await press(page, 'w');
    await page.getByLabel('What harm').fill('Little.');
    await page.getByLabel('What limits').fill('Agents.');
    await enter(page, 'Waive it');
    await seeText(page, 'Saved: c011 waived');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    await press(page, 'z');
    await seeText(page, 'Undone: c011 waived');

    await page.evaluate(() => history.pushState(null, '', '/runs/r/case?id=j1'));
    await page.getByRole('button', { name: 'Give your own verdict' }).last().press('Enter');
    await page.getByRole('button', { name: 'Save' }).press('Enter');
    await seeText(page, 'Saved: j1 passed on polite');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    await press(page, 'z');
    await seeText(page, 'Undone: j1 passed on polite');
    expect((await get('runs/r/case?id=j1')).result.candidate.outcome).toBe('fail');
    expect((await get('runs/r/case?id=c011')).result.waived).toBe(false);
    expect(await reviewsOf(10)).toHaveLength(1);
  });

  test('outlives a lapsed sign-in, with its cause and note', async () => {
    const page = await world.open(reviewOf(20), { token: null });
    await signIn(page, 'bo');
    await seeReady(page);
    await page.keyboard.press('2');
    await page.keyboard.press('n');
    await page.keyboard.type('No refund.');
    // It lapses just as the answer leaves: a poll would otherwise notice first.
    await page.route(
      '**/reviews',
      async (route) => {
        await page.evaluate(() => fetch('/auth/sign-out', { method: 'POST' }));
        await route.continue();
      },
      { times: 1 },
    );
    await page.keyboard.press('Control+Shift+Enter');
    await seeText(page, 'Not saved yet: 1 answer');
    expect(await reviewsOf(20)).toEqual([]);

    await signIn(page, 'bo');
    await seeText(page, 'Saved: c020 rejected');
    expect(await reviewsOf(20)).toMatchObject([
      {
        answer: 'reject',
        note: 'No refund.',
        cause: expect.any(String),
        by: { name: 'bo@example.com', identity: 'oidc' },
      },
    ]);
    await press(page, 'z');
    await seeText(page, 'Undone: c020 rejected');
    await enter(page, 'Sign out');
    await seeHeading(page, 'Sign in to Docket');
    expect(await page.evaluate(() => sessionStorage.length)).toBe(0);
  });

  test('leaves no note in the browser if its undo ends after signing out', async () => {
    const page = await world.open(reviewOf(21), { token: null });
    await signIn(page, 'bo');
    await seeReady(page);
    await page.keyboard.press('2');
    await page.keyboard.press('n');
    await page.keyboard.type('No refund.');
    await page.keyboard.press('Control+Shift+Enter');
    await seeText(page, 'Saved: c021 rejected');

    const held = new Promise((resolve) => void page.route('**/withdrawals', resolve, { times: 1 }));
    await press(page, 'z');
    const withdrawal = await held;
    const response = await withdrawal.fetch();
    const undoing = page.locator('button:disabled', { hasText: 'Undo' });
    await undoing.waitFor();
    // A reply without content keeps the page, as a slow one would.
    const leaving = new Promise((resolve) => void page.route(({ pathname }) => pathname === '/', resolve));
    await page.getByRole('button', { name: 'Sign out' }).press('Enter', { noWaitAfter: true });
    await (await leaving).fulfill({ status: 204 });
    await withdrawal.fulfill({ response });
    await undoing.waitFor({ state: 'detached' });
    expect(await page.evaluate(() => Object.values(localStorage))).not.toContain('No refund.');
  });

  test('that fails after its page was left is named, and one whose reply was lost is not given twice', async () => {
    const page = await world.open(reviewOf(30));
    const held = new Promise((resolve) => void page.route('**/reviews', resolve, { times: 1 }));
    await press(page, 'a');
    const request = await held;
    await page.getByRole('link', { name: 'Runs' }).press('Enter');
    await request.abort();
    await seeText(page, 'Your answer (c030 accepted) was not saved');
    expect(await flawsOf(page)).toEqual([]);
    await page.goto(reviewOf(31));
    await seeText(page, 'Saved: c030 accepted');

    await page.route('**/reviews', (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await press(page, 'a');
    await seeText(page, 'was not saved');
    await page.getByRole('button', { name: 'Send again' }).press('Enter');
    await page.waitForFunction(() => !Object.keys(localStorage).some((key) => key.startsWith('unsent:')));
    expect([(await reviewsOf(30)).length, (await reviewsOf(31)).length]).toEqual([1, 1]);
    await seeText(page, `5 of ${REGRESSED} answered`);
    // Z would take back the answer before it.
    expect(await page.getByRole('button', { name: /^Undo/ }).count()).toBe(0);
  });

  test("on a case's page keeps the case's place in its list", async () => {
    const page = await world.open('/runs/r/case?id=c003&waiting=true');
    const place = await page.locator('.step-bar .muted').textContent();
    const relisted = page.waitForResponse(
      async (response) => response.url().includes('/cases?') && !(await response.text()).includes('c003'),
    );
    await press(page, 'a');
    await relisted;
    await seeText(page, 'accepted this case');
    expect(await page.locator('.step-bar .muted').textContent()).toBe(place);
    await press(page, 'j');
    await seeHeading(page, 'c004');
    await press(page, 'k');
    await seeHeading(page, 'c003');
  });

  test('goes on past the first hundred, in the queue and in the inbox', async () => {
    const { items, total, next: cursor } = await get('inbox?run=r&limit=100');
    const page = await world.open(`/runs/r/review?case=${items[99].case}`);
    await seeReady(page);
    const cases = items.slice(0, 99).map((item) => item.case);
    await world.server.call('POST /api/runs/r/reviews', { cases, answer: 'accept' });
    await press(page, 'a');
    await seeText(page, `Saved: ${items[99].case} accepted`);
    const rest = (await get(`inbox?run=r&cursor=${cursor}`)).items;
    expect(rest).toHaveLength(total - 100);
    const [next] = rest;
    await seeHeading(page, next.case);
    await page.getByRole('link', { name: /^Inbox/ }).press('Enter');
    await seeText(page, `${REGRESSED - (total - 100)} of ${REGRESSED} answered`);
    await page.getByRole('link', { name: next.case }).waitFor();
  });
});

describe('a new case', () => {
  const waiting = async () => (await get('intake?suite=many')).items;
  const pathOf = (id) => `/new-cases?suite=many&id=${id}`;
  const isLong = (one) => typeof one.case.input !== 'string';

  test('is shown whole, keeps a redaction over Esc, and joins as it is shown', async () => {
    const before = caseFile();
    const { id } = (await waiting()).find(isLong);
    const page = await world.open(pathOf(id));
    await seeReady(page);
    expect(await page.locator('article').innerText()).toMatch(/Kim Sample.*Yours, Jo Example.*customer\s+Jo Example/s);

    await press(page, 'e');
    const input = page.getByRole('textbox', { name: /^Input/ });
    await input.fill((await input.inputValue()).replace(/Kim Sample|Jo Example/g, 'someone'));
    await page.getByLabel('Metadata: customer').fill('');
    expect(await flawsOf(page)).toEqual([]);
    await page.keyboard.press('Escape');
    await page.reload();
    await seeText(page, 'Shown with your edits');
    expect(await page.locator('article').innerText()).not.toMatch(/Sample|Example/);
    await press(page, 'a');
    await seeText(page, `Saved: ${id} approved`);
    const joined = JSON.parse(caseFile().slice(before.length));
    expect(JSON.stringify(joined)).not.toMatch(/Sample|Example|customer/);
    expect(joined).toMatchObject({
      input: { chat: [{ content: 'You serve someone.' }, {}] },
      metadata: { locale: 'en' },
    });

    await press(page, 'z');
    await seeText(page, `Undone: ${id} approved`);
    await seeText(page, 'Shown with your edits');
    expect(caseFile()).toBe(before);
    expect(await flawsOf(page)).toEqual([]);
  });

  test('takes no slip, and a rejection can be undone', async () => {
    const all = await waiting();
    const { next } = await get('intake?suite=many&limit=1');
    const page = await world.open('/new-cases?suite=many');
    await pressTooOften(page, 'r');
    await seeText(page, `Saved: ${all[0].id} rejected`);
    await typeStray(page, 'a name appears');
    expect((await get(`intake?suite=many&cursor=${next}`)).items).toEqual(all.slice(1));
    await press(page, 'z');
    await seeHeading(page, all[0].id);
    expect(await waiting()).toContainEqual(all[0]);
  });

  test('that a colleague has answered stays on screen, with the edit and the reason', async () => {
    const { id } = (await waiting()).find((one) => !isLong(one));
    const page = await world.open(pathOf(id));
    await press(page, 'e');
    await page.getByRole('textbox', { name: /^Input/ }).fill('Reworded');
    await cy.call('POST /api/intake/reject', { suite: 'many', id });
    await page.getByRole('button', { name: 'Approve with these edits' }).press('Enter');
    await page.getByRole('dialog').getByText('cy has rejected it').waitFor();
    await page.keyboard.press('Escape');
    await page.getByRole('status').getByText('cy has rejected it').waitFor();
    expect(await page.locator('article').innerText()).toMatch(new RegExp(`${id}.*Reworded`, 's'));
    expect(await page.getByRole('button', { name: 'Approve' }).isDisabled()).toBe(true);
    expect((await world.server.call('POST /api/intake/undo', { suite: 'many', id })).status).toBe(400);
  });
});

describe('two labellers', () => {
  let set;
  const label = (who, item, said, note) => who.call(`POST /api/labelling/${set}/labels`, { item, label: said, note });
  const verdictsFor = async (who) => (await get('runs/r/case?id=j1', who)).samples.flatMap(({ verdicts }) => verdicts);

  test("take no slip, can undo, and see no verdict of the judge's while the set is open", async () => {
    set = (await world.server.call('POST /api/labelling', { run: 'r', grader: 'polite', count: 20 })).json.id;
    expect(await verdictsFor(cy)).not.toEqual([]);
    const page = await world.open(`/labelling/${set}`, { token: cy.token });
    await pressTooOften(page, 'p');
    await seeText(page, 'Saved: output 1 passed');
    await typeStray(page, 'fairly polite');
    expect((await get(`labelling/${set}`, cy)).mine).toBe(1);
    await press(page, 'z');
    await seeHeading(page, 'Output 1');
    await seeText(page, '0 of 20 labelled');
    expect(await verdictsFor(cy)).toEqual([]);

    for (const { item, shown } of (await get(`labelling/${set}/items`)).items) {
      const [right, wrong] = shown.output.includes('rude') ? ['fail', 'pass'] : ['pass', 'fail'];
      await label(cy, item, item < 3 ? wrong : right, `Cy on ${item + 1}`);
      if (item < 19) await label(world.server, item, right, `Ana on ${item + 1}`);
    }
    await page.goto('/runs/r/review?case=j1');
    await seeText(page, 'Hidden until');
    expect(await page.content()).not.toContain('It is curt');
  });

  test('settle where they differ, and only then is the judge measured', async () => {
    const page = await world.open(`/labelling/${set}`);
    await enter(page, 'Close the set');
    await seeText(page, 'Not finished: ana labelled 19 of 20.');
    await enter(page, 'Close it');
    await seeText(page, 'People are tied on 3 outputs');
    // 16 of 19 agree, and about half would by chance.
    expect(await page.getByRole('row', { name: 'ana and cy' }).innerText()).toMatch(/19\s+84(\.2)?%\s+0\.6[89]/);
    expect(await page.getByRole('button', { name: 'Measure the judge' }).isDisabled()).toBe(true);
    expect((await world.server.call(`POST /api/labelling/${set}/calibrate`)).status).toBe(400);
    expect(await flawsOf(page)).toEqual([]);

    for (const place of [1, 2, 3]) {
      const card = page.locator('.card', { has: page.getByRole('heading', { name: `Output ${place}` }) });
      const text = await card.innerText();
      expect(text).toMatch(new RegExp(`Ana on ${place}.*Cy on ${place}`, 's'));
      await enter(card, `Settle as ${text.includes('rude') ? 'fail' : 'pass'}`);
      await card.getByText('ana settled it').waitFor();
    }
    await enter(page, 'Measure the judge');
    await seeText(page, 'measured on 20 outputs');
    await page.reload();
    await seeText(page, '10 caught');
    await seeText(page, 'Calibrated');

    await page.goto('/runs/r/calibration');
    await enter(page, '10 caught', 'link');
    await seeHeading(page, '10 outputs that people and the judge both failed');
  });

  test("learn the cause of a judge's error", async () => {
    world.provider.script = (request) =>
      request.text.includes('Reply 4 ') ? 'I would rather not say.' : judge(request);
    const page = await world.open(`/labelling/${set}`);
    await enter(page, 'Measure the judge again');
    const errors = page.getByRole('region', { name: 'Where the judge gave no answer' });
    expect(await errors.innerText()).toMatch(/j4#\w+\s+.*(JSON|verdict)/s);
    expect(await flawsOf(page)).toEqual([]);
  });
});
