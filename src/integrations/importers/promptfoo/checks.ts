import { sum } from '../../../common/collections';
import { asText } from '../../../common/json';
import { clipText } from '../../../privacy/clip';
import { type Assertion, builtInCheck, generatedCheck, vet } from '../checks/plan';
import { type Check, Unconvertible, whyUnconvertible } from '../conversion';
import type { Located } from '../located';
import { numberIn, readAssertion, type Subject, transformsOf, typeOf, withTransforms } from './assertion';
import { CODE_TYPES, JUDGED_TYPES, OVERLAP_TYPES, SIMILAR_TYPES, VALID_CALL_TYPES } from './assertion-types';
import { isScoringRubric, judgedCheck } from './judged';
import { pickedBy } from './paths';
import { setting } from './tests';
import { validCalls } from './tools';
import { ABOUT_TRACKED, asTracked, PASSED_AT_ZERO } from './tracked';

const ASKED_TYPES = [...JUDGED_TYPES, ...SIMILAR_TYPES];
const MOST_NESTED = 20;

const isSet = (item: Located) => typeOf(item) === 'assert-set';
const weightOf = (item: Located) => item.at('weight').number() ?? 1;

function validCallCheck(name: string, { not }: Assertion, { outputs }: Subject): Check {
  if (outputs.tools.length === 0) throw new Unconvertible('no provider offers a function to check the call against');
  if (not) throw new Unconvertible('a reply without a call would fail it here');
  if (new Set(outputs.tools.map((tool) => tool.name)).size < outputs.tools.length)
    throw new Unconvertible('the providers give one function different parameters');
  const grader = { type: 'json_schema', from: 'tool_calls', schema: validCalls(outputs.tools) };
  vet(grader, undefined);
  return { name, grader };
}

async function checkOf(item: Located, subject: Subject): Promise<Check> {
  const assertion = await readAssertion(item, subject);
  const name = [item.at('metric').text(), typeOf(item)].join(' ');
  if (ASKED_TYPES.includes(assertion.type)) return judgedCheck(name, assertion, item, subject);
  if (VALID_CALL_TYPES.includes(assertion.type)) return validCallCheck(name, assertion, subject);
  const transforms = transformsOf(item, subject);
  const picked = pickedBy(transforms);
  const builtIn =
    transforms.length === 0 || picked?.parses
      ? builtInCheck(name, assertion, picked?.parses ? picked.path : undefined)
      : undefined;
  return builtIn ?? generatedCheck(name, withTransforms(assertion, transforms, subject), subject.project.to);
}

/** An assertion that cannot fail its test, as the score that promptfoo reports for it. */
async function scoreOf(item: Located, subject: Subject): Promise<Check> {
  const assertion = await readAssertion(item, subject, true);
  const { type } = assertion;
  const name = `${item.at('metric').text() ?? typeOf(item)} score`;
  if (ASKED_TYPES.includes(type)) return asTracked(await judgedCheck(name, assertion, item, subject));
  if (VALID_CALL_TYPES.includes(type)) throw new Unconvertible('it gives no score here');
  const transformed = withTransforms(assertion, transformsOf(item, subject), subject);
  const check = generatedCheck(name, transformed, subject.project.to);
  const isUnbounded = [...CODE_TYPES, 'spend', 'sentence-similarity'].includes(type);
  const keys = { ...(!isUnbounded && { scale: [0, 1] }), ...(type === 'spend' && { better: 'lower' }) };
  return asTracked({ ...check, grader: { ...check.grader, ...keys } });
}

const membersOf = (item: Located, { project }: Subject) => project.listed(item.at('assert'));

/** The assertions under these, without their sets. */
async function leavesOf(items: Located[], subject: Subject, depth = 0): Promise<Located[]> {
  if (depth > MOST_NESTED) items[0]?.complain(`sets of assertions are nested more than ${MOST_NESTED} deep`);
  const leaves = async (item: Located) =>
    isSet(item) ? leavesOf(await membersOf(item, subject), subject, depth + 1) : item;
  return (await Promise.all(items.map(leaves))).flat();
}

/** A group that passes by its weighted mean. One function must score all of it. */
async function weighted(items: Located[], threshold: number | undefined, subject: Subject): Promise<Assertion> {
  const assert: Assertion[] = [];
  for (const item of items) {
    const member = isSet(item)
      ? await weighted(await membersOf(item, subject), numberIn(item.at('threshold')), subject)
      : withTransforms(await readAssertion(item, subject), transformsOf(item, subject), subject);
    if ([...ASKED_TYPES, ...VALID_CALL_TYPES].includes(member.type))
      throw new Unconvertible(`${member.type} gives no score to it`);
    assert.push(weightOf(item) === 1 ? member : { ...member, weight: weightOf(item) });
  }
  return { type: 'assert-set', ...(threshold !== undefined && { threshold }), assert };
}

/** Whether assertions that score 0 or 1 reach a threshold only if all of them pass. */
function needsAll(items: Located[], threshold: number): boolean {
  const weights = items.map(weightOf).filter((weight) => weight > 0);
  const total = sum(weights);
  const isScored = (item: Located) =>
    isSet(item) ||
    [
      ...CODE_TYPES,
      ...ASKED_TYPES.filter((type) => !/factuality|closedqa/.test(type)),
      ...OVERLAP_TYPES,
      'classifier',
    ].includes(typeOf(item).replace(/^not-/, ''));
  return !items.some(isScored) && threshold <= 1 && weights.every((weight) => (total - weight) / total < threshold);
}

const inWeightedGroup = (error: unknown) => `it counts towards a weighted threshold, and ${whyUnconvertible(error)}`;

function lose(item: Located, why: string, { id, project }: Subject): void {
  const [type, { value = '' }] = [typeOf(item), item.at('value')];
  const shown = type === 'webhook' || value === null ? '' : clipText(asText(value), 200);
  project.to.tally(item, false);
  project.to.lose(type, why, { ...item.place, test: id }, shown);
}

/** Nobody is asked in place of an assertion that could not fail its test. */
async function trackedChecks(items: Located[], subject: Subject): Promise<Check[]> {
  const { to } = subject.project;
  const checks: Check[] = [];
  for (const item of items) {
    try {
      checks.push(await scoreOf(item, subject));
      to.tally(item, true);
      to.notes.add(ABOUT_TRACKED);
    } catch (error) {
      const why = `it never decided anything, and ${whyUnconvertible(error)}`;
      to.tally(item, false);
      to.list('assertion', typeOf(item), why, { ...item.place, test: subject.id });
    }
  }
  return checks;
}

async function cannotFail(item: Located, subject: Subject): Promise<boolean> {
  if (PASSED_AT_ZERO.test(typeOf(item)) && numberIn(item.at('threshold')) === 0) return true;
  return isScoringRubric(item, subject);
}

/** Those of a group that count towards its verdict. */
async function decidingChecks(items: Located[], limit: number | undefined, subject: Subject): Promise<Check[]> {
  const { to } = subject.project;
  if (limit && !needsAll(items, limit)) {
    const leaves = await leavesOf(items, subject);
    try {
      const check = generatedCheck('weighted', await weighted(items, limit, subject), to);
      for (const leaf of leaves) to.tally(leaf, true);
      return [check];
    } catch (error) {
      for (const leaf of leaves) lose(leaf, inWeightedGroup(error), subject);
      return [];
    }
  }
  const checks: Check[] = [];
  for (const item of items) {
    if (isSet(item)) {
      checks.push(...(await groupChecks(await membersOf(item, subject), item.at('threshold'), subject)));
      continue;
    }
    try {
      if (await cannotFail(item, subject)) checks.push(...(await trackedChecks([item], subject)));
      else {
        checks.push(await checkOf(item, subject));
        to.tally(item, true);
      }
    } catch (error) {
      lose(item, whyUnconvertible(error), subject);
    }
  }
  return checks;
}

async function groupChecks(items: Located[], threshold: Located, subject: Subject, refusal?: string): Promise<Check[]> {
  const leaves = await leavesOf(items, subject);
  if (leaves.length === 0) return [];
  let limit: number | undefined;
  try {
    if (refusal) throw new Unconvertible(refusal);
    limit = numberIn(threshold);
  } catch (error) {
    for (const leaf of leaves) lose(leaf, refusal ?? inWeightedGroup(error), subject);
    return [];
  }
  if (limit !== undefined && limit <= 0) return trackedChecks(leaves, subject);
  const isWeightless = (item: Located) => !isSet(item) && weightOf(item) === 0;
  const deciding = items.filter((item) => !isWeightless(item));
  return [
    ...(await decidingChecks(deciding, limit, subject)),
    ...(await trackedChecks(items.filter(isWeightless), subject)),
  ];
}

/** The checks of one case. Each assertion is counted as converted, or listed. */
export async function checksOf(subject: Subject): Promise<Check[]> {
  const { test, project } = subject;
  const items = (await Promise.all(test.layers.map((layer) => project.listed(layer.at('assert'))))).flat();
  const isScored = setting(test, 'assertScoringFunction').isSet;
  // With no assertion to list, nothing else would say so.
  if (subject.altered && (await leavesOf(items, subject)).length === 0)
    project.to.list('setting', 'test', subject.altered, { ...test.own.place, test: subject.id });
  const refusal = subject.altered ?? (isScored ? "the test's assertScoringFunction decides" : undefined);
  return groupChecks(items, setting(test, 'threshold'), subject, refusal);
}
