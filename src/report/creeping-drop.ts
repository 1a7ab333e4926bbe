import { count, percent } from '../common/words';
import type { RoleResult } from '../compare/types';
import type { CaseResult, Warning } from '../gate/types';
import { BEYOND_DOUBT, cappedLossP, type LossUnit } from '../stats/net-loss';
import { lastDecision } from '../store/decisions';
import { readReleases } from '../store/records';
import { type Results, readResults } from '../store/results';
import { findRun, type StoredRun } from '../store/runs';
import type { Db } from '../store/store';

const RELEASES_SEARCHED = 10;

const frequency = ({ passed, graded }: RoleResult) => passed / graded;
const keyOf = ({ id, content }: CaseResult) => `${content} ${id}`;

/** Of the last releases before the run, the one with the highest pass rate; the oldest of equals. */
async function bestRelease(db: Db, { plan }: StoredRun) {
  const releases = await readReleases(db, plan.suite.name, plan.created_at);
  let best: { run: StoredRun; number: number; rate: number } | undefined;
  for (const { run: id } of releases.slice(-RELEASES_SEARCHED)) {
    const run = await findRun(db, id as string);
    const head = run && (await lastDecision(db, run));
    const rate = head?.pass_rate.candidate ?? 0;
    if (run && head && rate > (best?.rate ?? 0)) best = { run, number: head.number, rate };
  }
  return best;
}

/** Each release can lose too little to be blocked, and all of them together a lot. */
export async function creepingDrop(db: Db, run: StoredRun, results: Results): Promise<Warning[]> {
  const { metrics, max_drop } = results.evaluation;
  const best = run.plan.release && max_drop?.status !== 'fired' ? await bestRelease(db, run) : undefined;
  if (!best || (metrics.pass_rate?.candidate.value ?? 1) >= best.rate) return [];

  const before = new Map<string, number>();
  for await (const result of (await readResults(db, best.run, best.number))?.cases() ?? []) {
    if (result.candidate.graded > 0) before.set(keyOf(result), frequency(result.candidate));
  }
  const losses: LossUnit[] = [];
  let [was, is] = [0, 0];
  for await (const result of results.cases()) {
    const then = before.get(keyOf(result));
    if (then === undefined || result.candidate.graded === 0) continue;
    [was, is] = [was + then, is + frequency(result.candidate)];
    losses.push({ sum: then - frequency(result.candidate), cases: 1 });
  }
  if (cappedLossP(losses, 0) > BEYOND_DOUBT) return [];
  const [from, to] = [was, is].map((sum) => percent(sum / losses.length));
  const message = `The pass rate has crept down since the release ${best.run.id}: from ${from} to ${to} on the same ${count(losses.length)} cases.`;
  return [{ code: 'creeping_drop', message }];
}
