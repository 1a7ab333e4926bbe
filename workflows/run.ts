import { continueAsNew, workflowInfo } from '@temporalio/workflow';
import { Inbox } from './inbox';
import type { RunInput } from './messages';
import { despiteLostWorkers, gate } from './steps';
import { doWork } from './work';

/** A review whose signal was lost is found by looking again: soon at first, then once in a while. */
const FIRST_LOOK_MS = 10_000;
const LONGEST_LOOK_MS = 300_000;

/** prepare fixtures → sample → grade → statistics → decide → seal, and again after each answer that people give. */
export async function docketRun({ run, progress }: RunInput): Promise<void> {
  const inbox = new Inbox();
  let look = FIRST_LOOK_MS;

  while (!workflowInfo().continueAsNewSuggested) {
    inbox.clear();
    const work = await gate.openWork(run);
    if (work) {
      const { request } = work;
      const end = await doWork(work, progress?.request === request ? progress.from : 0, inbox);
      if (!end) continue;
      if ('from' in end) return continueAsNew<typeof docketRun>({ run, progress: { request, from: end.from } });
      await gate.endWork(run, request, end.halt);
      // If the store still has the request open, some case was passed over.
      progress = undefined;
    }

    await despiteLostWorkers(() => gate.statistics(run));
    const sealed = await despiteLostWorkers(() => gate.decideAndSeal(run));
    if (!sealed || inbox.woken) continue;
    if (sealed.decision !== 'awaiting_review') return;

    await inbox.wait(Math.min(look, sealed.changes_in_ms ?? look));
    look = inbox.woken ? FIRST_LOOK_MS : Math.min(2 * look, LONGEST_LOOK_MS);
  }
  return continueAsNew<typeof docketRun>({ run });
}
