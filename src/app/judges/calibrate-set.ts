import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../../common/errors';
import { plural } from '../../common/words';
import { withoutOutputs } from '../../datasets/labels/report';
import type { Person } from '../../model/records';
import { saveResult } from '../../store/labelling';
import { labelLines, tellsOpenVote } from '../views/labelling';
import { labelledOutputs } from '../views/labelling-outcome';
import type { Workspace } from '../workspace';
import { calibrateInFull } from './calibrate';

/** Measures the judge against a closed set, and keeps the result with the set. `scratch` is a folder for the labels' file. */
export async function calibrateSet(
  workspace: Workspace,
  me: Person,
  id: string,
  { suite, scratch }: { suite: string; scratch: string },
) {
  const store = await workspace.store();
  const { set, lines } = await labelLines(workspace, id);
  // Ties are the hard cases: without them the judge would be measured on the easy ones alone.
  const ties = (await labelledOutputs(store.db, set)).outputs.filter(({ tied, settled }) => tied && !settled);
  if (ties.length > 0)
    throw new InputError(`The labellers are tied on ${plural(ties.length, 'output')}. Settle each first.`);
  const labels = join(scratch, 'labels.jsonl');
  await writeFile(labels, lines);
  const { report } = await calibrateInFull(workspace, set.grader, { suite, labels });
  await store.exclusive((tx) => saveResult(tx, set.number, report));
  return (await tellsOpenVote(workspace, me, set)) ? withoutOutputs(report) : report;
}
