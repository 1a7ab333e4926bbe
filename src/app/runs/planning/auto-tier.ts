import type { Db } from '../../../store/store';
import { pinChanges } from '../../../suite/pins';
import type { LoadedSuite } from '../../../suite/types';
import { releasedRun } from './last-release';

export const AUTO_TIER = 'auto';

/** `pr` only when nothing that could change a result differs from the released run's, and otherwise `full`. */
export async function chooseTier(db: Db, suite: LoadedSuite): Promise<{ tier: 'pr' | 'full'; why: string }> {
  const { name, candidate } = suite.config;
  const released = await releasedRun(db, name);
  if (!released) return { tier: 'full', why: 'nothing has been released yet' };

  const { pins, systems, graders } = released.plan;
  const changes = [
    ...pinChanges(pins, { ...pins, cases: suite.pins.cases, files: suite.pins.files }),
    ...(systems.candidate.version === suite.system_versions[candidate] ? [] : [`the system ${candidate} changed`]),
    ...Object.entries(suite.graders)
      .filter(([grader, { version }]) => graders[grader]?.version !== version)
      .map(([grader]) => `the grader ${grader} changed`),
  ];
  if (changes.length > 0) return { tier: 'full', why: `since the release ${released.id}, ${changes.join('; ')}` };
  const content = suite.system_code[candidate]?.content;
  if (!content) return { tier: 'full', why: `without git or --revision, nothing shows that ${candidate} is unchanged` };
  if (content !== systems.candidate.content) {
    return {
      tier: 'full',
      why: `the code or files that ${candidate} may use are not those of the release ${released.id}`,
    };
  }
  return { tier: 'pr', why: `nothing that the systems and graders can read changed since the release ${released.id}` };
}
