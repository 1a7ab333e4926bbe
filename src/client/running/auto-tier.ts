import type { Db } from '../../store/store';
import { pinChanges } from '../../suite/pins';
import type { LoadedSuite } from '../../suite/types';
import { releasedRun } from './last-release';

export const AUTO_TIER = 'auto';

/** `full` when a prompt, model, schema, case or watched file differs from the released run's, and otherwise `pr`. */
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
  return { tier: 'pr', why: `no system, grader, case or pinned file changed since the release ${released.id}` };
}
