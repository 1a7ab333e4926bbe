import { defineFormat } from '../define';

export const csvFormat = defineFormat({
  name: 'csv',
  label: 'Spreadsheet',
  mediaType: 'text/csv',
  extensions: ['csv'],
  manual: { for: 'a spreadsheet', cases: 'all' },
  async *write(model) {
    yield* (await import('../csv')).csvReport(model);
  },
});
