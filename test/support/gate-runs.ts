import { inRole, sampleFacts } from '../../src/compare/tally/facts';
import { tallyCase } from '../../src/compare/tally/tally';
import { decide } from '../../src/gate/decide';
import { PLAN_FORMAT } from '../../src/model/experiment';
import { CONFIRMING } from '../../src/model/extra-samples';
import { suiteSchema } from '../../src/suite/schema';

export const NOW = '2030-01-10T12:00:00.000Z';

const OUTCOMES = { p: 'pass', f: 'fail', s: 'scored', g: 'error', w: 'pending' };

export const JUDGE = { type: 'judge', by: 'judge', judge: { model: 'm', fingerprint: 'j1' } };
export const HUMAN = { type: 'human', by: 'human' };

/**
 * A role's samples are letters, one for each: p passes, f fails, e has no answer, g a grader's error, w waits for a
 * person, n has no verdict, u is not made yet. For more, a list of `{ verdicts: { GRADER: letter }, ...response }`.
 */
function samplesOf(written, graders) {
  if (typeof written !== 'string') return written ?? [];
  return [...written].map((letter) =>
    'eu'.includes(letter) ? letter : { verdicts: Object.fromEntries(graders.map((name) => [name, letter])) },
  );
}

function factsOf(plan, planned, role, written, repeat, round = 0) {
  const key = {
    run: plan.run,
    case_id: planned.case.id,
    system: role,
    round,
    repeat,
    attempts: [],
    usage: null,
    cost_usd: null,
  };
  if (written === 'u') return [];
  if (written === 'e') {
    return [
      inRole(
        key,
        sampleFacts(plan, planned, { ...key, status: 'errored', error: { kind: 'timeout', message: '' } }, []),
      ),
    ];
  }
  const { verdicts: letters = { check: 'p' }, reply, ...response } = written;
  const verdicts = Object.entries(letters)
    .map(([grader, one]) => ({ grader, ...(typeof one === 'string' ? { letter: one } : one) }))
    .filter(({ letter }) => letter !== 'n')
    .map(({ letter, ...verdict }) => ({
      verdict: OUTCOMES[letter],
      reason: '',
      by: letter === 'w' ? 'human' : (plan.graders[verdict.grader]?.by ?? 'code'),
      ...verdict,
    }));
  const sample = {
    ...key,
    status: 'answered',
    latency_ms: null,
    reply: { output: `${role} ${repeat}`, ...reply },
    ...response,
  };
  return [inRole(key, sampleFacts(plan, planned, sample, verdicts))];
}

/**
 * A run as the gate sees it. A case is `{ was, now, ... }`, or `'p>f'` for those two alone. `again` are its confirming
 * pairs, such as `'pp>fp'`, and `rounds` its further rounds.
 */
export function runOf(written, { graders = { check: {} }, plan: more, configs = {}, ...suite } = {}) {
  const rows = written.map((one) => {
    if (typeof one !== 'string') return one;
    const [now, was] = one.split('>').reverse();
    return { was, now };
  });
  const system = { name: 's', config: {}, version: '1', revision: null };
  const plan = {
    format: PLAN_FORMAT,
    run: 'run',
    created_at: NOW,
    seed: 1,
    suite: suiteSchema.parse({ name: 'suite', cases: 'cases.jsonl', systems: {}, graders: configs, ...suite }),
    pins: { digest: 'pins' },
    dataset: { version: 'set', cases: rows.length, total_cases: rows.length, tier: null },
    systems: rows.some(({ was }) => was)
      ? { baseline: { ...system, version: '0' }, candidate: system }
      : { candidate: system },
    graders: Object.fromEntries(
      Object.entries(graders).map(([name, info]) => [name, { type: name, by: 'code', version: 'v1', ...info }]),
    ),
    regrades: [],
    warnings: [],
    ...more,
  };
  const cases = rows.map(
    (
      { was, now, again, rounds = [], id, critical = false, action, only, content = 'content', ...metadata },
      position,
    ) => {
      const names = only ?? Object.keys(graders);
      const samples = { baseline: samplesOf(was, names), candidate: samplesOf(now, names) };
      const planned = {
        case: { id: id ?? `c${position}`, input: '', metadata, critical, action },
        content,
        graders: names,
        position,
        planned: { baseline: samples.baseline.length, candidate: samples.candidate.length },
      };
      const facts = Object.entries(samples).flatMap(([role, all]) =>
        all.flatMap((sample, repeat) => factsOf(plan, planned, role, sample, repeat)),
      );
      const extra = [again, ...rounds].flatMap((written = '', round) => {
        const [candidate, baseline = ''] =
          typeof written === 'string' ? written.split('>').reverse() : written.toReversed();
        return Object.entries({ baseline, candidate }).flatMap(([role, all]) =>
          samplesOf(all, names).flatMap((sample, repeat) =>
            factsOf(plan, planned, role, sample, repeat, round || CONFIRMING),
          ),
        );
      });
      return { planned, samples: [...facts, ...extra] };
    },
  );
  const caseNamed = (id) => cases.find(({ planned }) => planned.case.id === id);
  const input = (records = [], at = NOW) => {
    const labels = (id) => records.filter((one) => one.case_id === id && ['label', 'withdrawal'].includes(one.kind));
    const tallies = cases.map(({ planned, samples }) => tallyCase(plan, planned, samples, labels(planned.case.id)));
    return JSON.parse(JSON.stringify({ plan, tallies, records, at }));
  };
  return {
    plan,
    cases,
    input,
    decide: (records, at) => decisionOn(input(records, at)),
    review(case_id, name, answer = 'accept', more = {}) {
      const { planned, samples } = caseNamed(case_id);
      return record('review', {
        case_id,
        by: person(name),
        answer,
        subject: tallyCase(plan, planned, samples, []).subject,
        ...more,
      });
    },
    label(case_id, name, verdict, { role = 'candidate', ...more } = {}) {
      const { output_hash } = caseNamed(case_id).samples.find((sample) => sample.role === role);
      return record('label', {
        case_id,
        by: person(name),
        grader: 'check',
        grader_version: 'v1',
        role,
        output_hash,
        verdict,
        ...more,
      });
    },
  };
}

export function decisionOn(input) {
  const { evaluation, results } = decide(input);
  return { ...evaluation, cases: [...results] };
}

/** What `decide` gives, with its results as a list. */
export const inFull = (decided) => ({ ...decided, results: [...decided.results] });

export const evaluate = (cases, options) => runOf(cases, options).decide();

export const times = (count, one) => Array.from({ length: count }, () => one);

const person = (name) => ({ name, identity: 'stated' });

let made = 0;

export function record(kind, fields) {
  return { kind, suite: 'suite', run: 'run', at: NOW, content: 'content', hash: `hash${made++}`, ...fields };
}

export const waiver = (case_id, more) =>
  record('waiver', {
    case_id,
    owner: person('Ana'),
    expires: '2030-03-01',
    impact: 'i',
    controls: 'c',
    graders: ['check'],
    ...more,
  });

export const quarantine = (case_id, more) =>
  record('quarantine', { case_id, owner: person('Ana'), expires: '2030-03-01', reason: 'r', ...more });

export const withdrawal = ({ case_id, hash }, name, more) =>
  record('withdrawal', { case_id, record: hash, by: person(name), ...more });

/** A gate with these blocking rules, and nothing else that could stop a run. */
export const only = (...block_if) => ({ block_if, warn_if: [], max_drop: null, review: [], max_error_rate: 1 });

/** The rules of the suite, without the two that every gate has. */
export const ownRules = (evaluation) => evaluation.rules.slice(2);

export const codes = (notices) => notices.map(({ code }) => code);

export const whys = ({ waiting }) => waiting.map((item) => [item.case, ...item.why]);

/** By default, of a judge that is right nine times in ten. */
export const calibration = (fingerprint, status, more) =>
  record('calibration', {
    served_models: [],
    run: null,
    grader: 'check',
    fingerprint,
    status,
    confusion: { caught: 45, missed: 5, false_alarms: 5, agreed_passes: 45 },
    ...more,
  });
