import { percentEncoded } from '../../common/printable';
import type { Plan } from '../../suite/plan';

/** The name of a run's commit status. The bare one is kept for the whole set, so a part can never turn it green. */
export function checkName({ suite, dataset, ci, schedule }: Plan): string {
  const tier = ci?.auto_tier ? 'auto' : dataset.tier;
  // GitHub refuses characters of four bytes, and no suite's own name may read as another's tier.
  const plain = (name: string) => name.replace(/[\p{Cc}()%\u{10000}-\u{10ffff}]/gu, percentEncoded);
  if (schedule !== undefined) return `docket/${plain(suite.name)} (schedule ${schedule})`;
  return `docket/${plain(suite.name)}${tier === null ? '' : ` (tier ${plain(tier)})`}`;
}
