import { changelogStatus, readChangelog } from '../cases/changelog';
import { applySideSplits } from '../cases/side-splits';
import { unifySlices } from '../cases/slices';
import { caseHash, contentHash, inputHash, setVersion } from '../cases/version';
import type { SettingProblem } from '../common/errors';
import { mapInTurns } from '../common/event-loop';
import { secretsIn } from '../common/secrets';
import { Problems } from '../files/problems';
import { caseWarnings, checkGraders, describeGraders, graderWarnings } from '../graders/describe';
import type { LoadedCase } from '../model/case';
import { agentWarnings, playedWith } from './agents';
import { batchProblems } from './batch-checks';
import { readSuiteCases } from './case-files';
import { assignGraders, exemptionProblems, systemProblems } from './checks';
import { readSuiteFile, type SuiteFile, type SuitePlace } from './file';
import { hashFixtures } from './fixtures';
import { checkGate } from './gate-checks';
import { hashNamedFiles, inlineFiles } from './named-files';
import { makePins } from './pins';
import { noticeProgramSecrets } from './program-secrets';
import { checkoutReader } from './revision';
import { scopeProblems, scopeWarnings } from './scopes';
import { describeSystemCode } from './system-code';
import type { LoadedSuite } from './types';

export interface LoadOptions extends Partial<SuitePlace> {
  /** Default: git's commit and uncommitted changes. */
  revision?: string;
}

/** The suite file alone, with its JSON Schemas inlined, for commands that need no cases and no candidate. */
export async function readSuiteConfig(
  path?: string,
  { cwd = process.cwd(), nameFor }: Partial<SuitePlace> = {},
): Promise<Pick<SuiteFile, 'path' | 'dir' | 'config'>> {
  const problems = new Problems();
  const suite = await readSuiteFile(path, { cwd, nameFor, needsCandidate: false }, problems);
  await inlineFiles(suite, cwd, problems);
  for (const problem of checkGraders(suite.config)) problems.add(suite.locate(problem));
  problems.throwIfAny();
  return { path: suite.path, dir: suite.dir, config: suite.config };
}

/**
 * Reads and checks a suite, its cases and the files that they name. It calls nothing and needs no key. Of the user's
 * code only a suite in code runs, in a child process. Throws one `InputError` with all that is wrong.
 */
export async function loadSuite(path?: string, options: LoadOptions = {}): Promise<LoadedSuite> {
  const { cwd = process.cwd(), env, nameFor, needsCandidate } = options;
  const problems = new Problems();
  const suite = await readSuiteFile(path, { cwd, env, nameFor, needsCandidate }, problems, { withCases: true });
  const { config, dir } = suite;
  const report = (faults: SettingProblem[]) => {
    for (const problem of faults) problems.add(suite.locate(problem));
  };
  const checkoutOf = checkoutReader();
  // Git works while the cases are read.
  const checkout = checkoutOf(dir);

  const beforeGraders = problems.count;
  await inlineFiles(suite, cwd, problems);
  report(checkGraders(config));
  const gradersAreSound = problems.count === beforeGraders;
  const named = await hashNamedFiles(suite, cwd, problems);
  await suite.code?.pin(config, named);

  const beforeCases = problems.count;
  const placed = await readSuiteCases(suite, cwd, problems);
  const setIsWhole = problems.count === beforeCases;
  const cases = placed.map((one) => one.case);
  unifySlices(cases);
  await applySideSplits(suite.path, cwd, cases).catch((error) => problems.absorb(error));
  const fixtures = await hashFixtures(suite, placed, problems);
  report(await systemProblems(config, cases));
  report(batchProblems(config));
  // These would blame the suite for what only a case that failed to load, or a broken grader, has caused.
  if (setIsWhole) report(scopeProblems(config, cases));
  const gradersOf = gradersAreSound ? await assignGraders(config, placed, problems) : [];
  const graderNames = new Set([...new Set(gradersOf)].flat());
  if (setIsWhole && gradersAreSound) {
    report([...checkGate(config, cases, graderNames), ...exemptionProblems(config, cases, graderNames)]);
  }
  const entries = await readChangelog(suite.path, cwd).catch((error) => problems.absorb(error));
  problems.throwIfAny();

  noticeProgramSecrets(config, dir, cwd);
  const hashes: string[] = [];
  const loaded = await mapInTurns(cases, (testCase, position): LoadedCase => {
    const hash = caseHash(testCase);
    const own = fixtures.ofCase[position];
    const secrets = secretsIn([testCase]);
    const played_with = playedWith(named, testCase);
    hashes.push(hash);
    return {
      case: testCase,
      content: contentHash(hash, own),
      input_hash: inputHash(testCase, own, played_with),
      ...(played_with && { played_with }),
      ...(own && { fixtures: own }),
      ...(secrets.length > 0 && { secrets }),
      graders: gradersOf[position] ?? [],
    };
  });
  const files = { ...named.hashes, ...fixtures.ofFile };
  const revision = options.revision ?? (await checkout)?.revision ?? null;
  return {
    path: suite.path,
    dir,
    origin: suite.origin,
    config,
    cases: loaded,
    graders: describeGraders(config, graderNames, named.graderFiles, cases),
    pins: makePins(suite, { cases: await setVersion(hashes), files, revision }),
    system_versions: named.system_versions,
    system_code: await describeSystemCode(suite, named, checkoutOf, options.revision),
    prepare_version: named.prepare_version,
    agents: named.agents,
    warnings: [
      ...graderWarnings(config),
      ...(await caseWarnings(config, loaded)),
      ...agentWarnings(config, cases),
      ...fixtures.warnings,
      ...scopeWarnings(config, cases),
    ],
    changelog: await changelogStatus(entries ?? [], loaded),
    placed,
  };
}
