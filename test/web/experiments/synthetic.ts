import { flawsOf } from '../../support/axe';
import { caseWriter } from '../../support/case-writer';
import { press, seeText } from '../../support/pages';
import { world } from './site';

test('a generated case is reviewed beside its passage, and then stands apart in a run', async () => {
  world.provider.script = caseWriter;
  await world.project.step('cases', 'generate', '--suite', 'plans', '--from', 'plans/refunds.md', '--count', '1');
  const review = await world.open('/new-cases?suite=plans');
  await seeText(review, 'Synthetic: no user asked this');
  await seeText(review, 'We refund an annual plan in full');
  expect(await flawsOf(review)).toEqual([]);
  await press(review, 'a');
  await seeText(review, /Saved: gen-\w+ approved/);

  await world.run('plans', 'mixed');
  const page = await world.open('/runs/mixed');
  const row = page.getByRole('row', { name: /^Generated/ });
  await row.waitFor();
  expect(await row.locator('> *').allTextContents()).toEqual(['Generated (synthetic)', '1', '0.0%']);
  await row.getByRole('link').click();
  await seeText(page, /^1 case$/);
  expect(await page.locator('tbody .name').allTextContents()).toEqual([expect.stringMatching(/^gen-/)]);
});
