import { nearMiss } from '../../cases/near-miss';
import { groupBy } from '../../common/collections';
import { asText, type Json, type JsonObject, jsonLines, toPlain } from '../../common/json';
import { keyword, looseName } from '../../files/names';
import { readYesNo } from '../../files/yes-no';
import {
  ANTHROPIC_JUDGE,
  DEFAULT_GATE,
  DEFAULT_JUDGE,
  section,
  slug,
  suiteText,
  unusedName,
} from '../templates/suite-text';
import { type Files, SUITE_FILE } from '../templates/write';
import { JAVASCRIPT_FILE, javascriptChecks } from './checks/javascript-file';
import { PYTHON_CHECKS, PYTHON_FILE } from './checks/python-file';
import type { Check, Conversion, ImportedCase } from './conversion';
import { CHECKS_FIELD, gatherGraders } from './gather-graders';
import { NOT_CONVERTED_FILE } from './not-converted';

const CASES_FILE = 'cases.jsonl';
const ASK_A_PERSON: Check = { name: 'human', grader: { type: 'human', rubric: 'Is this a good reply?' } };

/** So that no case passes on fewer checks than it had. */
const inPlaceOf = (lost: string[]): Check => ({
  name: 'not_converted',
  grader: { type: 'human', rubric: "Does the reply pass the checks in the case's metadata.not_converted?" },
  fixed: { type: 'human', rubric: `Does the reply pass what was not converted? ${lost.join('; ')}` },
});

/** Another tool's metadata, with a new name for each field that would mean something else here. */
function foreignMetadata(metadata: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(metadata).map(([key, value]) => {
      const isUnclear =
        looseName(key) === 'critical' ? readYesNo(value) === undefined : nearMiss(key, ['critical']) !== undefined;
      const isSlip = (level: Json) => keyword(asText(level)) !== 'critical' && nearMiss(asText(level), ['critical']);
      const isOddRisk = looseName(key) === 'risk' && [value].flat().some(isSlip);
      const isOurs = [CHECKS_FIELD, 'prompts', 'notconverted'].includes(looseName(key));
      return [isUnclear || isOddRisk || isOurs ? `original_${key}` : key, value];
    }),
  );
}

const isJavascript = (script: string) => /\.[cm]?[jt]s$/i.test(script);

/** The files that hold the checks which no built-in grader can express. */
function checkFiles(graders: JsonObject[], { scripts, generatedTypes }: Conversion): Files {
  const files: Files = {};
  if (graders.some(({ file }) => file === JAVASCRIPT_FILE))
    files[JAVASCRIPT_FILE] = javascriptChecks([...scripts].filter(isJavascript), [...generatedTypes]);
  if (graders.some(({ file }) => file === PYTHON_FILE)) files[PYTHON_FILE] = PYTHON_CHECKS;
  return files;
}

/** A suite file and its cases. */
interface Part {
  suiteFile: string;
  casesFile: string;
  name: string;
  cases: ImportedCase[];
  systems: string[];
}

/** In a suite every system gets every case, so cases that are for only some systems get a suite of their own. */
function partsOf({ cases, systems }: Conversion, name: string): Part[] {
  const groups = groupBy(cases, (one) => one.systems?.join(' ') ?? '');
  const forAllFirst = [...groups].sort(([a], [b]) => Number(b === '') - Number(a === ''));
  const taken = new Set<string>();
  return forAllFirst.map(([key, own], index) => {
    const part = { cases: own, systems: own[0]?.systems ?? [...systems.keys()] };
    if (index === 0) return { ...part, suiteFile: SUITE_FILE, casesFile: CASES_FILE, name };
    const label = unusedName(slug(key, 'part'), taken);
    return {
      ...part,
      suiteFile: `${label}.${SUITE_FILE}`,
      casesFile: `${label}.${CASES_FILE}`,
      name: `${name}-${label}`,
    };
  });
}

function partFiles({ suiteFile, casesFile, name, cases, systems }: Part, conversion: Conversion, heading: string[]) {
  const { graders, namesOf, referenceOf } = gatherGraders(cases);
  const rows = cases.map((one) => ({
    id: one.id,
    input: one.input,
    scenario: one.scenario,
    reference: referenceOf.get(one) ?? one.reference,
    metadata: {
      ...foreignMetadata(one.metadata),
      [CHECKS_FIELD]: namesOf.get(one),
      not_converted: conversion.lost.get(one.id),
      prompts: one.prompts,
    },
  }));
  const needsJudge = Object.values(graders).some(
    ({ type, judge }) => ['judge', 'pairwise'].includes(String(type)) && !judge,
  );
  const isAnthropic = [...conversion.systems.values()].every(({ type }) => type === 'anthropic');
  const judge = isAnthropic ? ANTHROPIC_JUDGE : DEFAULT_JUDGE;
  if (needsJudge) conversion.notes.add(`The files name no judge, so it is ${judge.model}: see judge in docket.yaml.`);
  const watch = [...[...conversion.scripts].filter((script) => !isJavascript(script)), ...conversion.watched];
  const [first, second] = systems;
  const suite = suiteText(
    section(heading, { name, ...(toPlain(conversion.settings) as object), cases: casesFile }),
    watch.length > 0 ? section(['Further files that are called, so that a run pins them.'], { watch }) : '',
    section([], {
      systems: toPlain(Object.fromEntries([...conversion.systems].filter(([system]) => systems.includes(system)))),
    }),
    section(['A run decides on the candidate, against the baseline if there is one. Each can be any system above.'], {
      baseline: second && first,
      candidate: second ?? first,
    }),
    section([], { judge: needsJudge ? judge : undefined }),
    section(
      namesOf.size + referenceOf.size > 0
        ? [`A case lists its graders in metadata.${CHECKS_FIELD}, and keeps what each expects in its reference.`]
        : [],
      { graders: toPlain(graders) },
    ),
    DEFAULT_GATE,
  );
  return { files: { [suiteFile]: suite, [casesFile]: jsonLines(rows) }, graders };
}

/** The suites, cases and graders that a conversion comes to. `graders` are the names in the first suite. */
export function suiteFiles(conversion: Conversion, name: string, origin: string) {
  const { cases, notConverted, lost } = conversion;
  for (const { id, checks } of cases) if (lost.has(id)) checks.push(inPlaceOf(lost.get(id) ?? []));
  const unchecked = cases.filter(({ checks }) => checks.every(({ isTracked }) => isTracked));
  for (const { checks } of unchecked) checks.push(ASK_A_PERSON);
  const parts = partsOf(conversion, name);
  const suites = parts.map(({ suiteFile }) => suiteFile);
  const split = `Some tests are for only some systems, so there are ${suites.length} suites. Run each: ${suites.join(', ')}.`;
  if (suites.length > 1) conversion.notes.add(split);
  const heading = [
    `Imported from ${origin}`,
    ...(suites.length > 1 ? [split] : []),
    ...(notConverted.length > 0 ? [`Not complete: ${NOT_CONVERTED_FILE} lists what was not converted.`] : []),
  ];
  const made = parts.map((part) => partFiles(part, conversion, heading));
  const graders = made.flatMap((part) => Object.values(part.graders));
  const files: Files = Object.assign(
    {},
    ...made.map((part) => part.files),
    checkFiles(graders, conversion),
    conversion.files,
  );
  return {
    files,
    otherSuites: suites.slice(1),
    graders: Object.keys(made[0]?.graders ?? {}),
    unchecked: unchecked.map(({ id }) => id),
  };
}
