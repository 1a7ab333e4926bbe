import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { flawsOf } from '../../support/axe';
import { until } from '../../support/docket';
import { writeFiles } from '../../support/folders';
import { MAIL, MARKUP, ODD_ID, SECRET } from '../../support/helpdesk';
import { causeIn, click, enter, press, seeDecision, seeHeading, seeText, submit, typeInto } from '../../support/pages';
import { world } from './site';

async function records(run, kind) {
  const { decisions, unsealed } = (await world.server.call(`GET /api/runs/${run}/decisions`)).json;
  return [...decisions.flatMap((link) => link.records), ...unsealed].filter((record) => record.kind === kind);
}

const reviewOf = (id) => `/runs/help/review?case=${encodeURIComponent(id)}`;
const caseOf = (id) => `/runs/help/case?id=${encodeURIComponent(id)}`;
const caseFile = () => readFileSync(join(world.project.dir, 'helpdesk/cases.jsonl'), 'utf8');
const seeReady = (page) => page.locator('.yes:enabled').waitFor();
const seeBar = (page) => page.getByRole('region', { name: 'Your answer' }).waitFor();

test('a viewer reads a case, and can answer by no key, button or request', async () => {
  const { token } = await world.person('vic', 'viewer');
  const page = await world.open('/runs/billing/case?id=billing-005', { token });
  await seeText(page, 'How long does a bank transfer take?');
  await page.keyboard.press('a');
  expect(await page.getByRole('button', { name: /Accept|Reject|Waive/ }).count()).toBe(0);

  await click(page, /^Review/, 'link');
  await seeHeading(page, 'Only a reviewer can answer');
  const status = await page.evaluate(async () => {
    const body = JSON.stringify({ cases: ['billing-005'], answer: 'accept' });
    const headers = { 'content-type': 'application/json' };
    return (await fetch('/api/runs/billing/reviews', { method: 'POST', headers, body })).status;
  });
  expect(status).toBe(403);
  expect(await records('billing', 'review')).toEqual([]);
});

test('the billing example goes from waiting to passed by keyboard alone, with no reload', async () => {
  const page = await world.open('/');
  expect(page.url()).not.toContain('token');
  let loads = 0;
  page.on('load', () => loads++);
  const { keyboard } = page;

  await seeText(page, '3 to read');
  await enter(page, '3 to read', 'link');
  await seeHeading(page, 'billing-005');
  await seeDecision(page, 'Awaiting review');
  await seeText(page, '0 of 3 answered');
  expect(await page.locator('del').allTextContents()).toEqual(['business']);
  expect(await page.locator('ins').allTextContents()).toEqual(['working']);

  await keyboard.press('?');
  await seeHeading(page, 'Keys');
  await keyboard.press('a');
  await keyboard.press('Escape');
  await page.getByRole('dialog').waitFor({ state: 'detached' });

  await keyboard.press('j');
  await seeHeading(page, 'billing-017');
  // A key that is held down answers one case, not all that follow.
  await seeReady(page);
  await keyboard.down('a');
  await seeHeading(page, 'billing-029');
  await seeReady(page);
  await keyboard.down('a');
  await keyboard.up('a');

  await keyboard.press('6');
  await keyboard.press('n');
  await keyboard.type('a rewording, just as fair');
  await keyboard.press('Control+Enter');
  await seeHeading(page, 'You left 1 for later');
  await seeText(page, '2 of 3 answered');
  await keyboard.press('j');
  await seeHeading(page, 'billing-005');
  await press(page, 'a');

  await seeHeading(page, 'This change may ship');
  await seeDecision(page, 'Passed');
  await seeText(page, '3 of 3 answered');
  expect(loads).toBe(0);
  const by = { name: 'ana', identity: 'token' };
  const reviews = (await records('billing', 'review')).sort((a, b) => a.case_id.localeCompare(b.case_id));
  expect(reviews).toMatchObject([
    { case_id: 'billing-005', answer: 'accept', by },
    { case_id: 'billing-017', answer: 'accept', by },
    { case_id: 'billing-029', answer: 'accept', by, cause: 'case wrong', note: 'a rewording, just as fair' },
  ]);

  await enter(page, 'Release');
  await submit(page, 'Release');
  await page.getByText('Current baseline', { exact: true }).waitFor();
  expect(await world.project.step('report', 'billing')).toMatchObject({
    decision: 'pass',
    stale: null,
  });
});

test('markup in an output stays text, with every character', async () => {
  const page = await world.open(caseOf('markup'));
  const output = page.locator('.side.candidate .text');
  expect(await output.textContent()).toBe(MARKUP);
  await page.keyboard.press('t');
  expect(await page.locator('.side.candidate .code').textContent()).toBe(MARKUP);
  await click(page, 'Raw response', 'link');
  await page.getByText(MARKUP).filter({ visible: true }).nth(1).waitFor();
  expect(await page.locator('main :is(img, b, plan)').count()).toBe(0);
});

test('a note survives a reload and a failed save, and is gone once it is saved', async () => {
  const page = await world.open(reviewOf(ODD_ID));
  const note = page.getByRole('textbox', { name: 'Note' });
  await note.fill('A credit is <not> a refund.');
  await page.reload();
  await seeHeading(page, ODD_ID);
  expect(await note.inputValue()).toBe('A credit is <not> a refund.');

  await page.route('**/reviews', (route) => route.abort(), { times: 1 });
  await press(page, 'r');
  await seeText(page, 'was not saved');
  await seeText(page, '0 of 6 answered');
  await click(page, `${ODD_ID} rejected`, 'link');
  expect(await note.inputValue()).toBe('A credit is <not> a refund.');

  await press(page, 'r');
  await seeDecision(page, 'Blocked');
  expect(await records('help', 'review')).toMatchObject([
    { case_id: ODD_ID, answer: 'reject', note: 'A credit is <not> a refund.' },
  ]);
  await page.keyboard.press('k');
  await seeText(page, 'rejected this case');
  expect(await note.inputValue()).toBe('');

  await press(page, 'z');
  await seeDecision(page, 'Awaiting review');
  await seeText(page, '0 of 6 answered');

  // Withdrawn from the case's own records, it is open again too.
  await press(page, 'a');
  await seeText(page, `Saved: ${ODD_ID} accepted`);
  await page.keyboard.press('k');
  await seeText(page, 'accepted this case');
  await click(page, 'Withdraw this');
  await seeText(page, '0 of 6 answered');
});

test('a held-out case takes no answer until it is uncovered, and the look is recorded', async () => {
  const page = await world.open(reviewOf('held'));
  await seeHeading(page, 'This case is held out');
  await page.keyboard.press('a');
  expect(await page.content()).not.toContain('spare key');

  await page.keyboard.press('u');
  await seeText(page, 'uncovered this case');
  expect(await page.locator('.side.candidate .text').textContent()).toBe(SECRET);
  expect((await records('help', 'review')).map(({ case_id }) => case_id)).not.toContain('held');
});

test("a case's page takes a verdict only on the repeat that it shows, however the name is spelt", async () => {
  const { token } = await world.person('ANA', 'reviewer');
  const page = await world.open(caseOf('tone'), { token });
  const shown = page.locator('.side.candidate');
  await seeText(page, 'Does the candidate pass “tone”?');
  expect(await shown.textContent()).toMatch(/Repeat 1.*Next!/);

  await (await causeIn(page)).selectOption({ index: 1 });
  await click(page, 'Pass');
  await shown.getByText('gladly').waitFor();
  expect(await page.getByLabel('Cause').inputValue()).toBe('');
  await click(page, /^Repeat 1 of the candidate/, 'link');
  await seeText(page, 'The question is about repeat 2.');
  expect(await page.getByRole('button', { name: 'Pass' }).isDisabled()).toBe(true);

  await seeText(await world.open(caseOf('tone')), 'Withdraw this');
});

test('a verdict, a waiver and a quarantine each answer what waits', async () => {
  const page = await world.open('/inbox');
  await click(page, 'tone', 'link');
  await seeText(page, 'Does the candidate pass “tone”?');
  await press(page, 'f');
  await until(async () => (await records('help', 'label')).length > 1);
  expect(await records('help', 'label')).toMatchObject([
    { by: { name: 'ANA' }, verdict: 'pass' },
    { case_id: 'tone', grader: 'tone', role: 'candidate', verdict: 'fail' },
  ]);

  await page.goto(reviewOf('markup'));
  await seeBar(page);
  await page.keyboard.press('w');
  await page.getByLabel('What harm').fill('Odd tags.');
  await page.getByLabel('What limits').fill('Agents read it first.');
  await click(page, 'Waive it');
  await seeText(page, 'waived this case until');

  await page.goto(reviewOf('crash'));
  await seeText(page, 'The order service is down.');
  await page.keyboard.press('q');
  await page.getByLabel('Why does it').fill('The sandbox is down.');
  await click(page, 'Quarantine it');
  await seeText(page, 'quarantined this case until');

  const { waivers, quarantines, waiting } = (await world.server.call('GET /api/runs/help/report')).json;
  expect(waivers).toMatchObject([{ case: 'markup', owner: 'ana', impact: 'Odd tags.', applied: true }]);
  expect(quarantines).toMatchObject([{ case: 'crash', reason: 'The sandbox is down.', applied: true }]);
  expect(waiting.map((item) => item.case)).toEqual([ODD_ID, 'held', 'tone']);
});

test('outputs are labelled blind by keyboard alone, and the judge is measured against the labels', async () => {
  const page = await world.open('/labelling');
  await enter(page, 'Draw outputs');
  await typeInto(page.getByLabel('From the run'), 'help');
  await typeInto(page.getByLabel('For the judge'), 'polite');
  await typeInto(page.getByLabel('How many'), '3');
  await enter(page, 'Draw them');
  for (const place of [1, 2, 3]) {
    await seeHeading(page, `Output ${place}`);
    const shown = await page.locator('main').textContent();
    expect(shown).not.toMatch(/It is curt|It apologises|andidate|aseline/);
    await press(page, shown.includes('rude') ? 'f' : 'p');
  }
  await seeHeading(page, 'You have labelled them all');
  await enter(page, 'Close the set');
  await enter(page, 'Close it');
  await enter(page, 'Measure the judge');
  await seeHeading(page, 'The judge against people');
  expect(await page.locator('td').allTextContents()).toEqual(['1 caught', '0 missed', '0 false alarms', '2 agreed']);
  await enter(page, '1 caught', 'link');
  await seeHeading(page, '1 output that people and the judge both failed');
  expect(await page.locator('.card').allTextContents()).toEqual([expect.stringContaining("The judge's reason")]);
});

test("a person's verdict overrules a judge's, and does not come back once it was replaced", async () => {
  const page = await world.open(caseOf('judged-1'));
  await page.getByRole('button', { name: 'Give your own verdict' }).last().click();
  await click(page, 'Save');
  await seeText(page, 'where the judge said fail');
  await page.locator('.side.candidate').getByText('Pass').waitFor();

  await page.getByRole('button', { name: 'Give your own verdict' }).last().click();
  await page.getByRole('dialog').getByRole('combobox').selectOption('fail');
  await click(page, 'Save');
  await seeText(page, 'ana said fail');
  await page.getByRole('button', { name: 'Withdraw this' }).last().click();
  await seeText(page, 'withdrew an answer');
  expect(await page.getByText('ana said').count()).toBe(0);
  expect(await page.locator('.records .badge').allTextContents()).toEqual(['Replaced', 'Withdrawn']);
});

test("the latest run's page follows its decision", async () => {
  const page = await world.open('/runs/latest');
  expect(await page.locator('.decision h2').textContent()).not.toContain('may not ship');
  await world.server.call('POST /api/runs/help/reviews', { cases: [ODD_ID], answer: 'reject' });
  await seeHeading(page, 'This change may not ship');
});

test('a new case joins the set only as the reviewer edited it', async () => {
  const page = await world.open('/new-cases');
  await seeText(page, 'Do you ship to the moon?');
  await press(page, 'r');
  await seeText(page, 'Jo Example');
  await seeText(page, 'Patterns found: email');
  await press(page, 'e');
  // More than a browser sends on behalf of a closed tab.
  await page.getByRole('textbox', { name: /^Input/ }).fill(`Where is my money?${' €'.repeat(18_000)}`);
  await page.getByLabel('Must include').fill('refund; 5 days');
  await click(page, 'Approve with these edits');
  await seeHeading(page, 'No new case waits');

  expect(caseFile()).toMatch(/Where is my money\?.*5 days/);
  expect(caseFile()).not.toMatch(/Jo Example|moon/);
});

test("a run's case is proposed masked, and an edit changes only the fields that were touched", async () => {
  for (const id of ['long', 'chat']) await world.server.call('POST /api/runs/help/new-cases', { case: id });
  const page = await world.open('/new-cases');
  await seeText(page, 'Write to [email]');
  await seeText(page, 'Masked only on this page: Input.');
  await press(page, 'e');
  await page.getByLabel('Must include').fill('all');
  await click(page, 'Approve with these edits');

  await seeHeading(page, 'chat-help');
  await press(page, 'e');
  const turns = page.getByLabel('Turns');
  await turns.fill((await turns.inputValue()).replace(/ Do look.*I am Jo\./, ''));
  await click(page, 'Approve with these edits');
  await seeHeading(page, 'No new case waits');

  const added = caseFile().trim().split('\n').slice(-2);
  expect(added.map((line) => JSON.parse(line))).toMatchObject([
    { input: MAIL, must_include: 'all' },
    { turns: [{ input: 'Where is order 1042?' }, { input: 'Can I have my money back?' }] },
  ]);
});

test("a count of a judge's calibration opens the outputs behind it, as text", async () => {
  const labelled = (id, output, label) => ({ id, input: 'Where is it?', output, label });
  writeFiles(world.project.dir, {
    'labels.jsonl': [labelled('a', 'rude', 'fail'), labelled('b', MARKUP, 'fail'), labelled('c', 'Sorry.', 'pass')],
  });
  await world.project.step('calibrate', 'polite', '--suite', 'helpdesk', '--labels', 'labels.jsonl');
  const page = await world.open('/runs/help');
  await click(page, /^1 missed/, 'link');
  await seeHeading(page, '1 output that people failed and the judge passed');
  await seeText(page, MARKUP);
  expect(await flawsOf(page)).toEqual([]);
});

test("a suite's changes are read and answered on the run's page, and no stated name overrides that answer", async () => {
  const { dir, docket } = world.project;
  const suite = (value) => ({
    cases: 'cases.jsonl',
    systems: { old: { type: 'recorded', file: 'cases.jsonl', output: 'input' } },
    graders: { polite: { type: 'contains', value } },
  });
  writeFiles(dir, {
    'small/docket.yaml': suite('Please'),
    'small/cases.jsonl': [{ id: 'a', input: 'Go.', critical: true }],
  });
  await world.run('small', 'strict');
  writeFiles(dir, { 'small/docket.yaml': suite('Go') });
  await world.run('small', 'loosened');

  const page = await world.open('/inbox');
  await enter(page, '1 change to the suite', 'link');
  await seeText(page, 'value: Please');
  expect(await page.locator('.diff-line :is(del, ins)').allTextContents()).toEqual(['Please', 'Go']);
  await enter(page, 'Reject the changes');
  await submit(page, 'Reject');
  await seeText(page, 'rejected by ana');
  await world.server.call('POST /api/runs/loosened/reviews', { cases: ['a'], answer: 'reject' });
  for (const stated of [
    ['review', 'loosened', '--suite-changes', '--accept'],
    ['review', 'loosened', 'a', '--accept'],
    ['withdraw', 'loosened', '--case', 'a'],
  ]) {
    expect(await docket(...stated, '--as', 'Ana')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('while signed in'),
    });
  }
});
