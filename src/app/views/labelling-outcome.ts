import { groupBy } from '../../common/collections';
import { InputError } from '../../common/errors';
import { labelReaderFor } from '../../datasets/labels/label';
import { type CalibrationReport, withoutOutputs } from '../../datasets/labels/report';
import { labellersOf, majority } from '../../graders/judges/calibration';
import { labellersOf as scorersOf } from '../../graders/judges/score-calibration';
import { scaleOfJudge } from '../../graders/judges/settings';
import { graderNamed } from '../../graders/settle';
import type { Person } from '../../model/records';
import { readBlindLabels, readResult, readSettlements, type StoredSet } from '../../store/labelling';
import { findRun } from '../../store/runs';
import type { Db } from '../../store/store';
import type { Workspace } from '../workspace';
import { setNamed, shownItem, tellsOpenVote } from './labelling';

/** What people said of each output of a closed set. An output that is `tied` has no label until it is settled. */
export async function labelledOutputs(db: Db, set: StoredSet) {
  if (!set.closed) throw new InputError('The labels are blind until the set is closed.');
  const suite = (await findRun(db, set.run))?.plan.suite;
  const grader = suite && graderNamed(suite, set.grader);
  const read = labelReaderFor(grader);
  const settlements = new Map((await readSettlements(db, set.number)).map((one) => [one.item, one]));
  const outputs = [...groupBy(await readBlindLabels(db, set.number), ({ item }) => item)].map(([item, given]) => {
    // Each was checked when it was given.
    const said = given.map(({ by, label }) => ({ name: by.name, ...read(label, () => undefined) }));
    const labels = new Map(said.flatMap(({ name, label }) => (label ? [[name, label] as const] : [])));
    const people = new Map(said.flatMap(({ name, score }) => (score === undefined ? [] : [[name, score] as const])));
    const tied = labels.size > 0 && majority(labels) === null;
    return { item, given, labels, people, tied, settled: settlements.get(item) ?? null };
  });
  return { outputs, scale: scaleOfJudge(grader) };
}

/** How far the people of a closed set agree, where they differ, and the judge's last result against them. */
export async function labellingOutcome(workspace: Workspace, me: Person, id: string) {
  const { db } = await workspace.store();
  const set = await setNamed(db, id);
  const { outputs, scale } = await labelledOutputs(db, set);
  const withheld = await tellsOpenVote(workspace, me, set);
  const differing = withheld ? [] : outputs.filter(({ given }) => new Set(given.map(({ label }) => label)).size > 1);
  const disagreements = [];
  for (const { item, given, tied, settled } of differing) {
    disagreements.push({ ...(await shownItem(db, set, item)), labels: given, tied, settled });
  }
  const report = await readResult<CalibrationReport>(db, set.number);
  return {
    labelled: outputs.length,
    verdicts: labellersOf(outputs).map(({ names, items, agreement, kappa }) => ({
      names,
      items,
      agreement: agreement.value,
      kappa: kappa.value,
    })),
    scores: scale ? scorersOf(outputs, scale) : [],
    disagreements,
    unsettled: outputs.filter(({ tied, settled }) => tied && !settled).length,
    withheld,
    calibration: report && withheld ? withoutOutputs(report) : report,
  };
}

export type LabellingOutcome = Awaited<ReturnType<typeof labellingOutcome>>;
