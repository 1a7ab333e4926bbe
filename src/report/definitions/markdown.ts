import { defineFormat } from '../define';

export const markdownFormat = defineFormat({
  name: 'markdown',
  label: 'Markdown',
  mediaType: 'text/markdown',
  extensions: ['md'],
  manual: { for: "a pull request's comment, a job summary", cases: 'up to 100 blocking ones, or 20 that went wrong' },
  async *write(model) {
    yield* (await import('../markdown')).markdownReport(model);
  },
});
