import { checkCase, checkGraders, gradersFor } from '../../src/graders/describe';
import { openGrading } from '../../src/graders/open';
import { suiteSchema } from '../../src/suite/schema';

export function suiteWith(keys = {}) {
  const systems = { old: { type: 'recorded', file: 'old.jsonl' }, next: { type: 'recorded', file: 'next.jsonl' } };
  return suiteSchema.parse({ name: 's', cases: 'cases.jsonl', systems, baseline: 'old', candidate: 'next', ...keys });
}

export const caseWith = (fields = {}) => ({ id: 'c1', input: 'A question', metadata: {}, critical: false, ...fields });

export function answerWith(reply, rest = {}) {
  return { status: 'answered', reply, raw: null, attempts: [], latency_ms: null, usage: null, cost_usd: null, ...rest };
}

export const conversation = (...turns) => answerWith(turns.at(-1), { turns });

export const settingsWith = (keys = {}) => ({
  dir: '.',
  timeout_s: 20,
  retries: 0,
  share: 1,
  seed: 0,
  concurrency: 4,
  ...keys,
});

export function subjectOf(config, testCase, answer, rest = {}) {
  const { signal } = new AbortController();
  const graders = gradersFor(config, testCase);
  return { case: testCase, graders, system: 'candidate', answer, fixtures: {}, signal, ...rest };
}

/** Every verdict on one answer. */
export async function gradeAll(suite, fields, answer, { settings = {}, ...rest } = {}) {
  const config = suiteWith(suite);
  const subject = subjectOf(config, caseWith(fields), answer.status ? answer : answerWith(answer), rest);
  const grading = await openGrading(config, subject.graders, settingsWith(settings));
  try {
    return await grading.grade(subject);
  } finally {
    await grading.close();
  }
}

/** One grader's verdict on one output. */
export async function grade(grader, output, reference?) {
  return (await gradeAll({ graders: { g: grader } }, { reference }, { output }))[0];
}

export const outcome = async (grader, output, reference?) => (await grade(grader, output, reference)).verdict;

/** What loading a suite with this one case would complain of. */
export function complaints(suite, fields = {}) {
  const config = suiteWith(suite);
  const problems = checkGraders(config).map(({ path, message }) => `${path.join('.')}: ${message}`);
  return problems.length > 0 ? problems : checkCase(config, caseWith(fields), gradersFor(config, caseWith(fields)));
}
