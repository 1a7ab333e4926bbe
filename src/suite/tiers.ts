import { InputError } from '../common/errors';
import { matchesWhere, scopeFields } from '../common/where';
import { quoted } from '../files/problems';
import type { LoadedCase } from '../model/case';
import type { LoadedSuite } from './types';

export const BUILT_IN_TIERS = ['pr', 'full'];

function isGradedByCode(loaded: LoadedCase, { graders }: LoadedSuite): boolean {
  return !loaded.case.helpers && loaded.graders.every((name) => ['code', 'program'].includes(graders[name]?.by ?? ''));
}

/** The cases of a tier, in the order of their files. */
export function selectTier(suite: LoadedSuite, tier: string | undefined, recentlyRegressed: Set<string>): LoadedCase[] {
  if (tier === undefined || tier === 'full') return suite.cases;
  const { tiers } = suite.config;
  if (tier !== 'pr' && !Object.hasOwn(tiers, tier)) {
    throw new InputError(
      `There is no tier ${quoted(tier)}. The tiers are ${[...BUILT_IN_TIERS, ...Object.keys(tiers)].join(', ')}.`,
    );
  }
  const selected = suite.cases.filter((loaded) =>
    tier === 'pr'
      ? loaded.case.critical || recentlyRegressed.has(loaded.case.id) || isGradedByCode(loaded, suite)
      : matchesWhere(scopeFields(loaded.case), tiers[tier]?.where),
  );
  if (selected.length > 0) return selected;
  const why = tier === 'pr' ? ': none is graded by code alone, is critical or regressed recently' : '';
  throw new InputError(`The tier ${quoted(tier)} holds no cases${why}.`);
}
