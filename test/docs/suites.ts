import { echoCases, providerSuite } from '../support/docket';

/** Four cases that both systems pass, as long as the provider echoes. */
export const echoSuite = (provider, more = {}) => ({
  'docket.yaml': providerSuite(provider, more),
  'cases.jsonl': echoCases(4),
});

/** A suite of these keys, whose one system gives each case's `result`. */
export const answeredSuite = (keys, cases) => ({
  'docket.yaml': { cases: 'cases.jsonl', systems: { stored: { type: 'recorded', file: 'results.jsonl' } }, ...keys },
  'cases.jsonl': cases.map(({ result, ...fields }) => ({ input: 'A question', ...fields })),
  'results.jsonl': cases.map(({ id, result }) => ({ id, ...result })),
});

/** Runs the suite, and gives each case's outcome for the candidate. */
export async function outcomes(reader, status = 0) {
  const { cases } = (await reader.type('docket run --json', status)).json;
  return Object.fromEntries(cases.map(({ id, candidate }) => [id, candidate.outcome]));
}

/** Runs the suite, and gives each grader's pass rate for the candidate. */
export async function passRates(reader, status = 0) {
  const { graders } = (await reader.type('docket run --json', status)).json;
  return Object.fromEntries(Object.entries(graders).map(([name, { pass_rate }]) => [name, pass_rate.candidate.value]));
}
