import { fingerprint } from '../common/hash';
import { programOfGrader } from '../graders/schema';
import { statedUrlOf } from '../systems/providers/endpoint';
import { isModel, type SystemConfig, systemDefinition } from '../systems/schema';
import type { SuiteFile } from './file';
import type { NamedFiles } from './named-files';
import { type Checkout, likelyTop, readCheckout } from './revision';
import type { SystemCode } from './types';

/** A model at another address than its provider's may be served by the repository's own code. */
function mayBeOwnServer(system: SystemConfig): boolean {
  return isModel(system) && Boolean(statedUrlOf(system));
}

/** Says for each system whose code it is. `stated` is `--revision`, which speaks for the suite's checkout and the candidate. */
export async function describeSystemCode(
  { config, dir }: SuiteFile,
  named: NamedFiles,
  stated?: string,
): Promise<Record<string, SystemCode>> {
  const checkouts = new Map<string, Promise<Checkout | null>>();
  async function checkoutOf(path: string): Promise<Checkout | null> {
    // So that git is asked once for a checkout, and not for each of its folders.
    const folder = await likelyTop(path);
    if (!checkouts.has(folder)) checkouts.set(folder, readCheckout(folder));
    return checkouts.get(folder) ?? null;
  }
  const here = await checkoutOf(dir);
  const gradedByOwnCode = Object.values(config.graders).some(programOfGrader) || config.fixtures?.prepare !== undefined;

  async function describe(name: string, system: SystemConfig): Promise<SystemCode> {
    const found = await Promise.all((named.systemCode[name] ?? []).map(checkoutOf));
    const [entry = here] = found;
    // A wrapper in this checkout may only hand on to another worktree.
    const own = found.find((one) => one?.repository === here?.repository && one?.top !== here?.top) ?? entry;
    const isStated = stated !== undefined && (name === config.candidate || own?.top === here?.top);
    const readsFiles = systemDefinition(system).isOwnCode || gradedByOwnCode;
    const trees = readsFiles || mayBeOwnServer(system) ? [here, ...found].map((checkout) => checkout?.tree) : [];
    const isKnown = isStated || !readsFiles || own !== null;
    return {
      revision: isStated ? stated : (own?.revision ?? null),
      content: isKnown ? fingerprint([named.system_versions[name], stated ?? null, trees.filter(Boolean)]) : null,
    };
  }

  const described = Object.entries(config.systems).map(async ([name, system]) => [name, await describe(name, system)]);
  return Object.fromEntries(await Promise.all(described));
}
