import { groupBy, ownOf } from '../../common/collections';
import { InputError } from '../../common/errors';
import { canonicalJson, stringifyJson } from '../../common/json';
import { editedBytes } from '../../datasets/edit/rewrite';
import { nameTier } from '../../datasets/edit/yaml';
import { hasMixedVersions } from '../../datasets/history';
import { type Findings, findInHistory } from '../../datasets/quality/findings';
import { systemsOf } from '../../datasets/quality/systems';
import { fitTier, type RegressionTier } from '../../datasets/quality/tier';
import { casesUnderBlindVote } from '../../decisions/blind-guard';
import { quoted } from '../../files/problems';
import { readRecords } from '../../store/records';
import { listExperiments, listRuns, type StoredExperiment } from '../../store/runs';
import { isCodeSuite } from '../../suite/places';
import { noiseSuiteName } from '../../suite/plan';
import { BUILT_IN_TIERS } from '../../suite/tiers';
import type { LoadedSuite } from '../../suite/types';
import { AUTO_TIER } from '../runs/planning/auto-tier';
import { Masking } from '../views/masking';
import type { Workspace } from '../workspace';
import { applyWrites, changeCaseSet } from './set';

const RUNS_READ = 50;
const LONGEST_ANSWER = 80;

export interface HistoryOptions {
  /** How many of the newest runs to read, and as many tries and rankings. Default: 50. */
  runs?: number;
}

export interface SetQuality extends Findings {
  read: { runs: number; tries: number; rankings: number };
  tier: RegressionTier;
}

/** What stored results say of the set. `null`: none are stored, or none were asked for. */
export async function readQuality(
  workspace: Workspace,
  suite: LoadedSuite,
  { runs: limit = RUNS_READ }: HistoryOptions,
): Promise<SetQuality | null> {
  if (!Number.isSafeInteger(limit) || limit < 0) throw new InputError('`runs` must be a whole number, 0 or more.');
  const db = (await workspace.existingStore())?.db;
  if (!db) return null;
  const { name } = suite.config;
  const gated = await listRuns(db, { suite: name, limit });
  const runs = [...gated, ...(await listRuns(db, { suite: noiseSuiteName(name), limit }))];
  const tries = await listExperiments(db, { suite: name, limit, purpose: 'try' });
  const rankings = await listExperiments(db, { suite: name, limit, purpose: 'rank' });
  const all = [...runs, ...tries, ...rankings].sort((a, b) => b.number - a.number);
  if (all.length === 0) return null;
  const ofOneVersion: StoredExperiment[] = [];
  for (const run of all) if (!(await hasMixedVersions(db, run))) ofOneVersion.push(run);

  // That all systems fail a case would tell the judge's verdict.
  const withheld = await casesUnderBlindVote(db, name, null, gated);
  const labels = groupBy(await readRecords(db, { suite: name }, ['label', 'withdrawal']), ({ case_id }) => case_id);
  // A pattern that has since left the suite still covers the outputs of its time.
  const patterns = [suite.config, ...all.map(({ plan }) => plan.suite)].flatMap((one) => Object.entries(one.patterns));
  const masking = new Masking({ plan: { suite: { patterns: Object.fromEntries(patterns.toReversed()) } } });
  const findings = await findInHistory(
    { db, suite, systems: systemsOf(ofOneVersion), labels },
    suite.cases.filter((one) => !withheld.has(one.case.id)),
    // A slice of a text would keep all of it in memory.
    (value) => Buffer.from(masking.preview(value, LONGEST_ANSWER)).toString(),
  );
  return {
    read: { runs: runs.length, tries: tries.length, rankings: rankings.length },
    ...findings,
    tier: await fitTier(db, suite, gated, findings, withheld),
  };
}

function checkTierName({ config }: LoadedSuite, name: string): void {
  if ([...BUILT_IN_TIERS, AUTO_TIER].includes(name))
    throw new InputError(`The tier ${quoted(name)} is built in. Choose another name.`);
  const old = ownOf(config.tiers, name);
  if (old && Object.keys(old.where).join() !== 'id')
    throw new InputError(`The suite's tier ${quoted(name)} is more than a list of ids. Choose another name.`);
}

/** Writes the smallest tier that shows the past regressions into the suite file. */
export function saveTier(workspace: Workspace, path: string | undefined, options: HistoryOptions & { name?: string }) {
  const { name = 'regressions' } = options;
  return changeCaseSet(workspace, path, async (set) => {
    const { suite } = set;
    checkTierName(suite, name);
    const tier = (await readQuality(workspace, suite, options))?.tier;
    if (!tier?.cases.length) {
      throw new InputError(
        tier?.uncovered_runs.length
          ? 'Each case that regressed is now held out, edited or gone, so there is no tier to fit.'
          : 'No stored run of this suite has a regression, so there is no tier to fit.',
      );
    }
    const ids = tier.passing_case === null ? tier.cases : [...tier.cases, tier.passing_case];
    const written = { [name]: { where: { id: ids } } };
    const byHand = `Give it these \`tiers\`: ${stringifyJson(written)}`;
    const bytes = !isCodeSuite(suite.path) && (await editedBytes(suite, (text) => nameTier(text, name, ids)));
    if (!bytes) throw new InputError(`Docket cannot rewrite this suite. ${byHand}`);
    const meant = { ...suite.config, tiers: { ...suite.config.tiers, ...written } };
    const { files } = await applyWrites(workspace, set, new Map([[suite.path, bytes]]), ({ config }) => {
      if (canonicalJson(config) !== canonicalJson(meant))
        throw new InputError(`The suite would not read as it is meant to. ${byHand}`);
    });
    return { name, files, ...tier };
  });
}
