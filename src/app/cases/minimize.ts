import { isHeldOut } from '../../cases/splits';
import { InputError } from '../../common/errors';
import { type Json, mapLeaves } from '../../common/json';
import { valueAt } from '../../common/path';
import { scrub } from '../../common/secrets';
import { leavesOf } from '../../datasets/duplicates';
import { shrink } from '../../datasets/shrink';
import { casesUnderBlindVote } from '../../decisions/blind-guard';
import { quoted } from '../../files/problems';
import type { Case, LoadedCase } from '../../model/case';
import type { Person } from '../../model/records';
import { createMask } from '../../privacy/mask';
import { maskValues } from '../../privacy/mask-json';
import { readPerson } from '../../review/fields';
import { namedBaseline } from '../../suite/schema';
import type { LoadedSuite } from '../../suite/types';
import { storedResultsOf } from '../../systems/schema';
import { NotFoundError, type Workspace } from '../workspace';
import { type AddedCases, joinSet } from './add';
import { changeCaseSet, openCaseSet } from './set';
import { type Trials, withTrials } from './trials';

export interface MinimizeOptions {
  suite?: string;
  /** Default: the first that fails. */
  grader?: string;
  /** The most calls to systems and judges together. Default: 100. */
  calls?: number;
  /** The text to shrink in an input that is JSON or a conversation. Default: the longest. */
  path?: string;
  /** Texts that must stay. */
  keep?: string[];
  /** With a person, the result joins the set beside the original. */
  by?: Person;
  /** Its id. Default: the original's with `-min`. */
  id?: string;
}

export interface Minimized {
  case: string;
  grader: string;
  /** Masked, as is `reason`. */
  input: Json;
  reason: string;
  length: { before: number; after: number };
  /** No single word can go. Otherwise the budget ran out, or some trials ended in errors. */
  minimal: boolean;
  /** It failed again when it was tried once more. */
  confirmed: boolean;
  /** The baseline passes the shorter input too, so that still asks what the case asks. */
  baseline_passes: boolean;
  calls: number;
  errors: number;
  added: AddedCases | null;
}

function caseToShrink({ cases, config }: LoadedSuite, id: string, { grader }: MinimizeOptions): LoadedCase {
  const original = cases.find((one) => one.case.id === id);
  if (!original) throw new NotFoundError(`The suite has no case ${quoted(id)}.`);
  if (isHeldOut(original.case)) {
    throw new InputError(
      `Case ${quoted(id)} is held out, and this would show it. Move it to dev with \`docket cases rotate\`.`,
    );
  }
  if (storedResultsOf(config.systems[config.candidate])) {
    throw new InputError(`The candidate ${config.candidate} is recorded, so it cannot answer a shorter input.`);
  }
  if (grader !== undefined && !original.graders.includes(grader)) {
    throw new InputError(`The graders of ${quoted(id)} are ${original.graders.join(', ')}.`);
  }
  return original;
}

function textToShrink({ input }: Case, { path, keep = [] }: MinimizeOptions): string {
  const [longest] = leavesOf(input).sort((a, b) => b.length - a.length);
  const text = path === undefined ? longest : valueAt(input, path);
  if (typeof text !== 'string' || /^\s*(fixture:\/\/\S+)?\s*$/.test(text)) {
    throw new InputError(
      `The input has no text to shrink${path === undefined ? '' : ` at ${quoted(path)}`}. Fixtures are not shrunk.`,
    );
  }
  const absent = keep.find((kept) => !text.includes(kept));
  if (absent !== undefined) throw new InputError(`The text does not hold ${quoted(absent)}, so that cannot be kept.`);
  return text;
}

async function search(
  { spent, costOf, run }: Trials,
  { config }: LoadedSuite,
  original: LoadedCase,
  options: MinimizeOptions,
) {
  const { calls = 100, keep = [] } = options;
  const whole = textToShrink(original.case, options);
  const asked = options.grader === undefined ? original.graders : [options.grader];
  const least = 6 * costOf(asked);
  if (calls < least) throw new InputError(`This case needs a budget of at least ${least} calls.`);
  const first = await run('candidate', original.case, asked);
  if (typeof first === 'string') throw new InputError(`The candidate gave no answer to the original: ${first}`);
  const failure = first.find(({ verdict }) => verdict === 'fail');
  if (!failure)
    throw new InputError(`Case ${quoted(original.case.id)} does not fail now, so there is no failure to keep.`);

  const { grader } = failure;
  const withText = (text: string): Case => ({
    ...original.case,
    input: mapLeaves(original.case.input, (leaf) => (leaf === whole ? text : leaf)) as Json,
  });
  const verdictOn = async (role: 'baseline' | 'candidate', text: string) => {
    const verdicts = await run(role, withText(text), [grader]);
    return typeof verdicts === 'string' ? undefined : verdicts[0];
  };
  // Any nonsense fails most graders. A baseline that still passes shows that the question is still there.
  const baseline = config.systems[namedBaseline(config) ?? ''];
  const baseline_passes = Boolean(
    baseline && !storedResultsOf(baseline) && (await verdictOn('baseline', whole))?.verdict === 'pass',
  );
  const kept = [...keep, ...(whole.match(/fixture:\/\/\S+/g) ?? [])];
  let { reason } = failure;
  const { text, minimal } = await shrink(whole, {
    allows: (shorter) => kept.every((one) => shorter.includes(one)),
    async stillFails(shorter) {
      // One trial is left over, to confirm the result.
      if (spent.calls + (baseline_passes ? 3 : 2) * costOf([grader]) > calls) return undefined;
      const verdict = await verdictOn('candidate', shorter);
      if (verdict?.verdict !== 'fail') return false;
      if (baseline_passes && (await verdictOn('baseline', shorter))?.verdict !== 'pass') return false;
      reason = verdict.reason;
      return true;
    },
  });
  const confirmed = (await verdictOn('candidate', text))?.verdict === 'fail';
  const length = { before: whole.length, after: text.length };
  return {
    shrunk: withText(text),
    grader,
    reason,
    length,
    minimal: minimal && spent.errors === 0,
    confirmed,
    baseline_passes,
    ...spent,
  };
}

/** Shrinks a failing case's text while the same grader still fails. The original is never changed. */
export async function minimizeCase(
  workspace: Workspace,
  caseId: string,
  options: MinimizeOptions = {},
): Promise<Minimized> {
  const { by, id = `${caseId}-min` } = options;
  const { suite } = await openCaseSet(workspace, options.suite, { needsCandidate: true });
  const original = caseToShrink(suite, caseId, options);
  if (by) readPerson(by);
  const db = (await workspace.existingStore())?.db;
  if (db && (await casesUnderBlindVote(db, suite.config.name, by)).has(caseId)) {
    throw new InputError(`Case ${quoted(caseId)} is under a blind vote, and this would tell its outcome.`);
  }
  if (by && suite.cases.some((one) => one.case.id === id)) {
    throw new InputError(`The set already has a case ${quoted(id)}. Give the new one another with --id.`);
  }
  const { shrunk, ...found } = await withTrials(workspace, suite, original, (trials) =>
    search(trials, suite, original, options),
  );
  const joining = { ...shrunk, id, metadata: { ...shrunk.metadata, derived_from: `case ${caseId}` } };
  const reason = `Minimized from ${caseId}; ${found.grader} still fails.`;
  const joins = by && found.confirmed && found.length.after < found.length.before;
  const added = joins
    ? await changeCaseSet(workspace, suite.path, (set) => joinSet(workspace, set, [joining], { by, reason }))
    : null;
  const shown = maskValues({ input: shrunk.input, reason: scrub(found.reason) }, createMask(suite.config.patterns));
  return { case: caseId, ...found, ...shown, added };
}
