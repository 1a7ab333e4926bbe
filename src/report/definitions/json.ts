import { defineFormat } from '../define';

export const jsonFormat = defineFormat({
  name: 'json',
  label: 'JSON',
  mediaType: 'application/json',
  extensions: ['json'],
  manual: { for: 'scripts: everything', cases: 'all' },
  async *write(model) {
    yield* (await import('../json')).jsonReport(model);
  },
});
