import { defineFormat } from '../define';

export const junitFormat = defineFormat({
  name: 'junit',
  label: 'JUnit',
  mediaType: 'application/xml',
  extensions: ['xml'],
  manual: { for: "a CI server's test view", cases: 'all' },
  async *write(model) {
    yield* (await import('../junit')).junitReport(model);
  },
});
