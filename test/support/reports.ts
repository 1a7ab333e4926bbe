export const FORMATS = ['text', 'json', 'markdown', 'html', 'junit', 'csv'];

/** A run's report in every format, by format. */
export async function allFormats(docket, run) {
  const reports = {};
  for (const format of FORMATS) {
    const { status, stdout, stderr } = await docket('report', run, '--format', format);
    if (status !== 0) throw new Error(`${format}: ${stderr}`);
    reports[format] = stdout;
  }
  return reports;
}

/** JUnit as the browser's strict XML parser reads it. */
export function readJunit(page, xml) {
  return page.evaluate((source) => {
    const document = new DOMParser().parseFromString(source, 'application/xml');
    const broken = document.querySelector('parsererror');
    if (broken) throw new Error(broken.textContent);
    const attributes = (element) => Object.fromEntries([...element.attributes].map(({ name, value }) => [name, value]));
    const tests = (suite) =>
      [...suite.querySelectorAll('testcase')].map((test) => {
        const mark = test.querySelector('failure, error, skipped');
        return {
          ...attributes(test),
          mark: mark?.tagName,
          message: mark?.getAttribute('message'),
          text: test.textContent,
        };
      });
    const [gate, cases] = [...document.querySelectorAll('testsuite')].map((suite) => ({
      ...attributes(suite),
      all: tests(suite),
    }));
    return { ...attributes(document.documentElement), gate, cases };
  }, xml);
}

/** Two recorded systems, graded by `equals`. */
export const recordedSuite = (more = {}) => ({
  name: 'shop',
  cases: 'cases.jsonl',
  systems: { old: { type: 'recorded', file: 'old.jsonl' }, new: { type: 'recorded', file: 'new.jsonl' } },
  baseline: 'old',
  candidate: 'new',
  graders: { same: { type: 'equals' } },
  ...more,
});

export const inDays = (days) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);
