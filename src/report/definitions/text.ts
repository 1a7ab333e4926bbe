import { defineFormat } from '../define';

export const textFormat = defineFormat({
  name: 'text',
  label: 'Text',
  mediaType: 'text/plain',
  extensions: ['txt'],
  manual: { for: 'a terminal: one screen', cases: 'the first 5 that went wrong' },
  async *write(model, screen) {
    yield* (await import('../text')).textReport(model, screen);
  },
});
