import { defineFormat } from '../define';

export const htmlFormat = defineFormat({
  name: 'html',
  label: 'Web page',
  mediaType: 'text/html',
  extensions: ['html', 'htm'],
  manual: {
    for: 'a person who decides; print',
    cases: 'up to 300 blocking, 300 regressed, 50 with errors, 50 other failures',
  },
  async *write(model) {
    yield* (await import('../html/page')).htmlReport(model);
  },
});
