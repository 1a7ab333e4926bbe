import type { WorkActivities } from '../workflows/messages';
import { asActivities } from './as-activity';
import type { WorkDependencies } from './dependencies';
import { grade } from './grade';
import { guardWork } from './guards';
import { inShift } from './in-shift';
import { prepareFixtures } from './prepare-fixtures';
import { sample } from './sample';

export function createWorkActivities(dependencies: WorkDependencies): WorkActivities {
  const steps: WorkActivities = {
    prepareFixtures: (batch) => inShift(dependencies, batch, prepareFixtures),
    sample: (batch) => inShift(dependencies, batch, sample),
    grade: (batch) => inShift(dependencies, batch, grade),
  };
  return asActivities(dependencies.guard ? guardWork(dependencies.guard, steps) : steps);
}
