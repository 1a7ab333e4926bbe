import { judge } from '../support/helpdesk';
import { world } from './helpdesk/site';

// One store's history, in order: it is empty, then its runs are read, and then they are answered.

describe('before any run', () => void require('./helpdesk/first-run'));

describe('with runs', () => {
  beforeAll(async () => {
    world.provider.script = judge;
    await world.run('invoice-extractor', 'invoices');
    await world.run('billing-assistant', 'billing');
    await world.run('helpdesk', 'help');
    await world.project.step('cases', 'intake', 'helpdesk/log.jsonl', '--suite', 'helpdesk');
  });

  describe('reading', () => void require('./helpdesk/pages'));
  describe('reviewing', () => void require('./helpdesk/review'));
});
