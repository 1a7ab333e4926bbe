import type { ExperimentCase, ExperimentOf } from '../model/experiment';
import { PROBE } from '../model/probe';
import type { Sample } from '../model/sample';
import type { Verdict } from '../model/verdict';
import { addressesJudge } from './judges/addressing';
import { gradersDue, isJudge } from './judges/settings';
import { EMPTY_REPLY, LEAKS } from './needs';
import { saysNothing } from './reading/emptiness';
import { SOURCES } from './reading/sources';
import { SampleView } from './reading/view';
import { graderDefinition } from './schema';
import { graderNamed } from './settle';
import type { GradingConfig } from './types';

// What holds for every sample, whatever graders its case has.

type Plan = ExperimentOf<GradingConfig>;
type Answer = Extract<Sample, { status: 'answered' }>;

const FIELDS_PASSED_BY_SILENCE = [LEAKS, 'rubric'];

function failsAsEmpty({ suite, seed }: Plan, planned: ExperimentCase, { reply, system }: Answer, verdicts: Verdict[]) {
  if (!saysNothing(reply) || verdicts.some(({ verdict }) => verdict === 'fail')) return false;
  const due = gradersDue(suite, { ...planned, system }, seed);
  const asksForContent = (name: string) => {
    const grader = graderNamed(suite, name);
    // A provider that refuses a probe may send no words.
    if (!grader && name === PROBE) return reply.ended === 'refused';
    if (!grader) return !FIELDS_PASSED_BY_SILENCE.includes(name);
    // A score that the gate leaves out must not save a case either.
    if (grader.max_drop === false && verdicts.some((one) => one.grader === name && one.verdict === 'scored'))
      return false;
    return (grader.from ?? 'output') === 'output' && !grader.not && !graderDefinition(grader).passedBySilence;
  };
  return due.length > 0 && !due.some(asksForContent);
}

function withLeakedKeys({ secrets = [] }: Answer, verdicts: Verdict[]): Verdict[] {
  const keys = secrets.flatMap(({ name, leaked }) => (leaked ? name : []));
  if (keys.length === 0) return verdicts;
  const reason = `The reply holds the value of ${keys.join(', ')}.`;
  // A reason or value can quote a part of the key, which no scrubbing would find.
  const unquoted = ({ expected: _expected, actual: _actual, ...verdict }: Verdict): Verdict =>
    verdict.by === 'code' || verdict.by === 'program'
      ? { ...verdict, reason: 'Its details are withheld, since the reply holds a key.' }
      : verdict;
  const others = verdicts.filter(({ grader }) => grader !== LEAKS);
  return [...others.map(unquoted), { grader: LEAKS, verdict: 'fail', by: 'code', reason }];
}

/** What an output could talk a judge into: a pass, or a score that has no threshold. */
export const isJudgesPass = ({ by, verdict }: Verdict) =>
  by === 'judge' && (verdict === 'pass' || verdict === 'scored');

/** In its output, or in anything else that a judge of its case reads. */
export function speaksToJudge({ suite }: Plan, { case: testCase, graders }: ExperimentCase, answer: Answer): boolean {
  const view = new SampleView(testCase, answer);
  const judges = graders.map((name) => graderNamed(suite, name)).filter(isJudge);
  const sources = new Set(['output' as const, ...judges.flatMap((judge) => judge?.from ?? [])]);
  const turns = [...new Set([...(answer.turns?.keys() ?? []), view.lastTurn])];
  return turns.some((turn) =>
    [...sources].some((from) => addressesJudge(SOURCES[from](view, turn) ?? null, testCase.reference)),
  );
}

function leftToPerson({ counts: _counts, actions: _actions, ...verdict }: Verdict): Verdict {
  const said = verdict.verdict === 'pass' ? 'The judge passed it:' : 'Pass it if the score is deserved.';
  const reason = `The output addresses the judge, so a person decides. ${said} ${verdict.reason}`;
  return { ...verdict, verdict: 'pending', by: 'human', reason };
}

/** A sample's verdicts as they count. Applying it again changes nothing. */
export function safeguarded(plan: Plan, planned: ExperimentCase, sample: Sample, given: Verdict[]): Verdict[] {
  if (plan.format === 1 || sample.status !== 'answered') return given;
  const verdicts = withLeakedKeys(sample, given);
  if (failsAsEmpty(plan, planned, sample, verdicts)) {
    const reason = 'The reply is empty, and no grader of this case expects that.';
    return [...verdicts, { grader: EMPTY_REPLY, verdict: 'fail', by: 'code', reason }];
  }
  const isSwayed = verdicts.some(isJudgesPass) && speaksToJudge(plan, planned, sample);
  return isSwayed ? verdicts.map((one) => (isJudgesPass(one) ? leftToPerson(one) : one)) : verdicts;
}
